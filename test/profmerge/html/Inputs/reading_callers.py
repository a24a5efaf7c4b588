"""What is said of a selected line or frame."""

from page import PageTest, line_of
from reading_sources import NAPPERS


def main_line(marker):
    return line_of("old/json.cpp", marker)


class Callers(PageTest):
    def select(self, marker):
        self.open("app.html", f"view=source&line={main_line(marker)}")

    def callers(self):
        return [int(place.split(":")[1]) for place in self.texts(".callers .place")]

    def test_first_line_of_a_function_has_all_its_callers(self):
        self.select("void nap(")
        self.assertCountEqual(self.callers(), [main_line(f"void napper{at}") for at in range(NAPPERS)])
        self.assertIn(f"{NAPPERS} callers of nap", self.text(".callers h3"))

    def test_function_with_no_cost_has_its_callers_by_count(self):
        self.open("app.html", "view=search&q=to_json()")
        self.click("main a")
        self.assertEqual(self.callers(), [main_line("== to_json()")])
        self.assertIn("1 call", self.text(".callers li"))

    def test_line_that_waits_ranks_them_by_wait(self):
        self.select("// waits")
        self.assertIn("Wait time of this line", self.text(".callers h3"))
        self.assertEqual((self.callers()[0], len(self.callers())), (main_line("void napper3"), NAPPERS))

    def test_line_that_leaks_ranks_them_by_live_bytes_until_the_reader_chooses(self):
        most, little, frees = map(main_line, ["// keeps most", "// keeps little", "// frees"])
        self.select("// leaks")
        self.assertEqual(self.callers(), [most, little, frees])
        self.assertEqual(self.texts(".callers b"), ["244 KiB", "195 KiB", "–"])
        self.click(".details option", "Allocated")
        self.reload()
        self.assertEqual(self.callers(), [frees, most, little])

    def test_line_explains_its_count_and_its_peaks(self):
        self.select("volatile int spin")
        self.assertIn("above the loop's 30.0M passes", self.text(".details-main"))
        self.select("void stage0(")
        self.assertIn("when the whole heap was largest", self.text(".details-main"))
        self.go("view=overview&metric=peak_bytes")
        self.assertIn("do not add up to the heap's peak", self.text('[aria-label="Hottest lines"]'))


class FlameFigures(PageTest):
    def test_own_figure_is_that_of_functions(self):
        for metric, heading, name in [("alloc_bytes", "Allocated", "fetch"), ("wait_ns", "Wait time", "nap")]:
            self.open("app.html", f"view=functions&filter={name}(")
            [row] = self.rows("Functions")
            self.go(f"view=flame&metric={metric}")
            self.click(f'.frame[title^="{name}("]')
            self.assertNotRegex(self.text(".details-main"), r"\b0 (B|ns)")
            # nap is on several paths, and the watcher may have seen it wait on more than one.
            self.assertRegex(self.text(".details-main"), f"(it called: |Functions has ){row[heading]}")
