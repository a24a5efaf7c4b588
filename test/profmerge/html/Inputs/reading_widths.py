"""No view cuts off what a reader needs, in a narrow window or with long names."""

from pathlib import Path

from browser import WIDTH
from cut_off import WIDTHS, cut_off_content
from page import PageTest, line_of
from reading_sources import LONG_FILE, LONG_METHOD

LONG_LINE = f"file={Path('old', LONG_FILE).resolve()}&line=2"
EDITED_LINE = f"side=old&file={Path('old', 'json.hpp').resolve()}&line=3"
ROUTES = {
    "app.html": ["metric=alloc_bytes", f"view=source&{LONG_LINE}", f"view=source&{LONG_LINE}&figures=all",
                 f"view=source&line={line_of('old/json.cpp', '// leaks')}&figures=memory",
                 "view=functions&filter=e_&sort=at_peak_bytes", "view=functions&filter=t&sort=name",
                 "view=flame&metric=alloc_bytes", "view=search&q=long"],
    "diff.html": ["view=overview", f"view=source&side=old&{LONG_LINE}", f"view=source&metric=count&{EDITED_LINE}",
                  "view=functions&filter=l&sort=change", "view=flame&metric=alloc_bytes"],
}

# Each is a style that spoils the page, and what the check must then say.
FAULTS = [
    ("view=functions&filter=long", ".name { direction: ltr }", "the end is lost: .*" + LONG_METHOD),
    (f"view=source&{LONG_LINE}", ".row > span { overflow: hidden; width: 24px }", "a number is cut"),
    ("view=functions&filter=long", "td { position: static !important }", "out of view"),
    (f"view=source&{LONG_LINE}", ".listing { overflow: hidden }", "there is no way to read all of: .*The end"),
    (f"view=source&{LONG_LINE}", ".row > span { width: 9px }", "it runs into the next cell"),
    ("view=overview", ".card { min-width: 900px }", "wider than the window"),
    ("view=overview", ".card > header { height: 0; min-height: 0 }", "it runs into what is below"),
]


class Widths(PageTest):
    def setUp(self):
        self.addCleanup(self.resize, WIDTH)

    def test_nothing_is_cut_off(self):
        for width in WIDTHS:
            self.resize(width)
            for page, routes in ROUTES.items():
                self.open(page, "view=search")
                for route in routes:
                    with self.subTest(width=width, page=page, route=route):
                        self.go(route)
                        self.assertEqual(self.texts("main > .empty"), [])
                        self.assertEqual(cut_off_content(self.driver), [])

    def test_the_check_finds_each_kind_of_fault(self):
        self.resize(WIDTHS[0])
        for route, style, complaint in FAULTS:
            self.open("app.html", route)
            self.driver.execute_script("document.querySelector('style').append(arguments[0])", style)
            self.assertRegex("\n".join(cut_off_content(self.driver)), complaint, style)

    def test_code_keeps_half_of_the_window_when_that_narrows(self):
        self.open("app.html", f"view=source&line={line_of('old/json.cpp', '// leaks')}")
        for width in reversed(WIDTHS):
            self.resize(width)
            left = self.driver.execute_script("return arguments[0].getBoundingClientRect().left",
                                              self.find(".row[aria-current] code"))
            self.assertLessEqual(left, width / 2)

    def test_both_sides_of_a_change_scroll_sideways_to_their_end(self):
        self.open("diff.html", f"view=source&side=old&{LONG_LINE}")
        ends_in_view = """
            return [...document.querySelectorAll('.row[aria-current] .token-comment')].map(comment =>
                comment.getBoundingClientRect().right <= comment.closest('.half').getBoundingClientRect().right + 1);
        """
        self.assertEqual(self.driver.execute_script(ends_in_view), [False, False])
        self.driver.execute_script("document.querySelector('.listing').scrollLeft = 1e6")
        self.settle()
        self.assertEqual(self.driver.execute_script(ends_in_view), [True, True])
