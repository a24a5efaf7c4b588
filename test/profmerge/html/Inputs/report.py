"""Uses report.html, the report of shop.c."""

import unittest

from page import PageTest, csv_rows, line_of
from selenium.webdriver import Keys

HOT, COLD, LEAK, COPY, WAIT = (line_of("shop.c", f"/* {word} */") for word in ["hot", "cold", "leak", "copy", "wait"])
HOTTEST = '[aria-label="Hottest lines"]'
NAMES = "tbody td:first-child"


def row(line):
    return f'.row[data-index="{line - 1}"]'


class Report(PageTest):
    def open_view(self, view):
        self.open("report.html", f"view={view}")

    def test_first_screen_has_totals_ending_advice_lines_and_timeline(self):
        self.open_view("overview")
        for part in [".tiles", ".badge.failed", ".advice li", f"{HOTTEST} tbody tr", ".chart-plot"]:
            self.assertTrue(self.on_screen(part), part)
        self.assertIn("status 3", self.text(".headline .badge"))
        self.assertIn("Allocated12.5 MiBin 200 blocks", self.texts(".tile"))
        self.assertIn(f"shop.c:{LEAK}", self.texts(".advice .place"))
        self.assertEqual(len(self.texts(".chart .series-resident .stroke, .chart .series-heap .stroke")), 2)

    def test_hottest_lines_follow_the_chosen_figure_and_lead_to_source(self):
        self.open_view("overview")
        self.assertIn(self.texts(f"{HOTTEST} .place")[0], [f"shop.c:{HOT}", f"shop.c:{HOT - 1}"])
        self.click(".picker a", "Allocated")
        self.assertEqual(self.texts(f"{HOTTEST} .place"), [f"shop.c:{LEAK}"])
        self.click(f"{HOTTEST} .place")
        self.assertEqual(self.selected_line(), LEAK)
        self.back()
        self.assertEqual(self.text(".picker [aria-current]"), "Allocated")

    def test_every_figure_in_the_listing_is_that_of_the_csv_export(self):
        self.open_view("source&all=1&figures=all")
        shown = self.driver.execute_script("""
            return [...document.querySelectorAll('[data-metric][title]')].map(cell =>
                [cell.parentNode.querySelector('.number').textContent, cell.dataset.metric, cell.title]);
        """)
        columns = ["count", "total_ns", "allocs", "alloc_bytes", "peak_bytes", "live_bytes", "copy_bytes",
                   "instructions", "at_peak_bytes"]
        self.assertEqual({(line, column): title.split()[0].replace(",", "") for line, column, title in shown},
                         {(line["line"], column): line[column] for line in csv_rows() for column in columns
                          if line[column] and (line[column] != "0" or column == "count")})

    def test_listing_has_bars_sparkline_rate_regions_and_colours(self):
        self.open_view("source&all=1&figures=all")
        self.assertEqual(len(self.texts(f"{row(HOT)} .part-own, {row(WAIT)} .part-wait")), 2)
        self.assertEqual(len(self.texts(f"{row(LEAK)} .sparkline")), 1)
        self.assertRegex(self.text(f'{row(COPY)} [data-metric="copy_bytes"]'), r"^[\d.]+ [KM]iB/s$")
        self.assertRegex(self.texts(".caption-loop")[1], "^Loop200 passes1 entry.*allocated 12.5 MiB$")
        self.assertIn("auditnever called", self.texts(".caption-function"))
        self.assertEqual(len(self.texts(f"{row(LEAK)} .bracket-function, {row(LEAK)} .bracket-loop")), 2)
        self.assertIn("never-ran", self.find(row(COLD)).get_attribute("class"))
        self.assertEqual(self.texts(f"{row(HOT - 1)} .token-keyword"), ["for", "int"])
        self.assertIn("return", self.text(f"{row(line_of('shop.c', 'only a word'))} .token-comment"))

    def test_cold_code_is_folded_until_asked_for(self):
        self.open_view("source")
        self.assertEqual((len(self.texts(row(HOT))), self.texts(row(COLD))), (1, []))
        while self.texts(".fold"):
            self.click(".fold")
        with open("shop.c") as source:
            self.assertEqual(self.texts(".row code"), source.read().splitlines())

    def test_link_to_a_folded_line_survives_a_reload(self):
        self.open_view("source")
        self.click(".toolbar button", "Unfold all")
        self.click(f"{row(COLD)} .number")
        self.click(".toolbar button", "Fold cold code")
        self.reload()
        self.assertEqual(self.selected_line(), COLD)

    def test_selected_line_names_its_caller(self):
        self.open_view("source")
        self.click(row(HOT))
        self.assertIn("Count60,000,000", self.texts(".figure-list div"))
        self.click(".neighbours a")
        self.assertEqual(self.selected_line(), line_of("shop.c", "    churn();"))

    def test_functions_sort_filter_and_lead_to_source(self):
        self.open_view("functions")
        self.assertEqual(self.texts(NAMES)[0], "churn")
        self.click("th button", "Allocated")
        self.assertEqual(self.texts(NAMES)[0], "stock")
        self.click("th button", "Function")
        self.assertEqual(self.texts(NAMES), ["audit", "churn", "main", "stock", "work"])
        self.press(Keys.ENTER)
        self.reload()
        self.assertEqual(self.texts(NAMES), ["work", "stock", "main", "churn", "audit"])
        self.find(".tools input").send_keys("AU")
        self.assertEqual(self.texts(NAMES), ["audit"])
        self.click(f"{NAMES} a")
        self.assertEqual(self.selected_line(), line_of("shop.c", "void audit"))

    def test_flame_graph_zooms_and_leads_to_source(self):
        self.open_view("flame")
        self.click(".frame", "churn")
        self.reload()
        self.assertEqual(self.texts(".frame.above"), ["All", "main", "work"])
        self.click(".details button", "Reset zoom")
        self.assertEqual(self.texts(".frame.above"), [])
        self.click(".picker a", "Allocated")
        self.assertEqual(self.texts(".frame")[:3], ["All", "main", "stock"])
        self.click(".frame", "stock")
        self.assertIn("12.5 MiB (100%)", self.text(".details-main"))
        self.click(".details .place")
        self.assertEqual(self.selected_line(), LEAK)

    def test_search_finds_functions_text_and_places(self):
        self.open_view("overview")
        self.press("/", "CHURN")
        self.wait_for(lambda: self.texts('[aria-label="Functions"] td:first-child') == ["churn"])
        self.reload()
        self.assertEqual(len(self.texts('[aria-label="Lines"] tbody tr')), 2)
        self.press("/", "(.*")
        self.wait_for(lambda: self.texts("main .empty") == ["Nothing matches “(.*”."])
        self.press(Keys.ESCAPE, "/", f"shop.c:{COLD}", Keys.ENTER, Keys.ENTER)
        self.assertEqual(self.selected_line(), COLD)

    def test_keyboard_alone_goes_from_the_flame_graph_through_the_source(self):
        self.open_view("overview")
        self.click(".brand")
        self.press("4", Keys.DOWN, Keys.DOWN, Keys.DOWN, Keys.ENTER)
        self.assertEqual(self.texts(".frame.above"), ["All", "main", "work"])
        self.press(Keys.ESCAPE)
        self.assertEqual(self.texts(".frame.above"), ["All", "main"])
        self.press("s")
        call = line_of("shop.c", "    churn();")
        self.assertEqual(self.selected_line(), call)
        self.press("j", "j", Keys.UP)
        self.assertEqual(self.selected_line(), call + 1)
        self.press("p")
        self.assertEqual(self.selected_line(), call)
        self.press("n")
        self.assertEqual(self.selected_line(), line_of("shop.c", "    work();"))
        self.press("?")
        self.assertTrue(self.find("#help").is_displayed())
        self.press(Keys.ESCAPE)
        self.assertFalse(self.find("#help").is_displayed())

    def test_theme_follows_the_system_until_it_is_chosen(self):
        def is_dark():
            return int(self.find("body").value_of_css_property("background-color").split("(")[1].split(",")[0]) < 128

        self.open_view("overview")
        for scheme in ["light", "dark"]:
            self.driver.prefer_scheme(scheme)
            self.wait_for(lambda: is_dark() == (scheme == "dark"))
        self.click("#theme")
        self.reload()
        self.assertFalse(is_dark())

    def test_stale_address_still_gives_a_page(self):
        self.open_view("source&file=gone.c&line=3")
        self.assertIn("This report has no file gone.c.", self.text("main"))
        self.click("main a")
        self.assertEqual(len(self.texts(row(HOT))), 1)
        self.open_view("flame&zoom=99999&metric=nothing")
        self.assertEqual(self.texts(".frame")[0], "All")
        self.open_view("%zz")
        self.assertTrue(self.on_screen(".tiles"))


unittest.main()
