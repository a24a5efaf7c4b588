"""Uses the reports that odd-profiles.test wrote."""

import unittest

from browser import Chromium
from odd_sources import LONG_COMMENT_LINES, MARKUP, MARKUP_PATH
from page import PageTest

VIEWS = ["overview", "source&all=1", "functions", "flame", "search&q=<"]
MARKUP_AS_SHOWN = MARKUP.replace("\x1b", r"\x1b").replace("\u202e", r"\u202e").splitlines()


class OddProfiles(PageTest):
    def test_every_view_draws_and_no_text_becomes_an_element(self):
        for page in ["markup", "markup-diff", "long", "missing", "plain"]:
            for view in VIEWS:
                with self.subTest(page=page, view=view):
                    self.open(f"{page}.html", f"view={view}")
                    self.assertNotIn("were blocked", self.text("main"))
                    self.assertNotRegex(self.text("main"), "NaN|undefined|null|Infinity")
                    self.assertEqual(self.texts("img, main script"), [])

    def test_errors_and_requests_are_noticed(self):
        """Every other test relies on that, since it ends by asking for them."""
        self.open("plain.html")
        requests = [("new Image().src = 'x.png'", "x.png")] if isinstance(self.driver, Chromium) else []
        for code, complaint in [("throw new Error('planted')", "planted"), *requests]:
            self.driver.execute_script(
                "document.body.appendChild(document.createElement('script')).append(arguments[0])", code)
            complaints = []
            self.wait_for(lambda: complaints.extend(self.driver.take_complaints()) or complaint in str(complaints))
        self.reload()
        self.driver.take_complaints()

    def test_markup_in_source_names_and_command_is_shown_as_typed(self):
        self.open("markup.html", "view=source&all=1")
        self.assertEqual(self.texts(".row code"), MARKUP_AS_SHOWN)
        self.assertEqual(self.text(".path"), str(MARKUP_PATH.resolve()))
        self.assertIn("</title><script>alert(1)</script>", self.driver.title)
        self.open("markup-diff.html", "view=source&all=1")
        self.assertEqual(self.texts(".half-old code"), MARKUP_AS_SHOWN)

    def test_link_into_an_odd_path_survives_a_reload(self):
        self.open("markup.html", "view=search&q=operator<")
        self.assertEqual(self.text('[aria-label="Functions"] td:first-child a'), "Box::operator<")
        self.assertRegex(self.text('[aria-label="Functions"] .aside'), r"^Box<.*>::operator<\(.*\) const$")
        self.click('[aria-label="Functions"] a')
        self.reload()
        self.assertEqual(self.selected_line(), 4)

    def test_long_listing_is_drawn_and_coloured_as_it_is_scrolled(self):
        self.open("long.html", "view=source&all=1")
        self.assertLess(len(self.texts(".row code")), LONG_COMMENT_LINES / 2)
        self.assertEqual(self.texts('[data-index="150"] .token-keyword'), ["extern", "int"])
        self.driver.execute_script("document.querySelector('.listing').scrollTop = 2000 * 20")
        self.wait_for(lambda: self.texts('[data-index="2010"] .token-comment') == ["return in a comment;"])
        self.assertTrue(self.on_screen('[data-index="2010"]'))

    def test_line_far_past_the_end_of_the_text_is_listed(self):
        for page in ["long.html", "long-diff.html"]:
            self.open(page, "view=search&q=far.y:2000000000")
            self.click("main a")
            self.assertEqual(self.selected_line(), 2000000000)

    def test_what_was_not_measured_is_absent_and_not_zero(self):
        self.open("long.html", "view=overview")
        self.assertNotIn("Allocated", self.texts(".tile dt"))
        self.assertEqual(self.texts(".picker a"), ["Count"])
        self.open("long.html", "view=source")
        self.assertEqual(self.texts(".heading span"), ["Count", "Line"])
        self.open("long.html", "view=flame")
        self.assertIn("mode=full", self.text("main"))

    def test_killed_run_says_so_and_where_it_was(self):
        self.open("missing.html", "view=overview")
        self.assertIn("SIGKILL", self.text(".headline .failed"))
        self.assertIn("ended early", self.text(".notes"))
        self.assertEqual(self.text('[aria-label="Where each thread was"] li .place'), "killed.c:4")

    def test_missing_or_edited_source_keeps_its_figures(self):
        self.open("missing.html", "view=source&all=1")
        self.assertIn("--source-map", self.text(".notes"))
        self.assertEqual(self.text('[data-index="3"] [data-metric="count"]'), "1")
        self.open("edited.html", "view=source&all=1")
        self.assertIn("has changed", self.text(".notes"))
        self.assertEqual(self.texts(".row code")[1:4], ["", "int main(void) {", "    raise(SIGKILL);"])


unittest.main()
