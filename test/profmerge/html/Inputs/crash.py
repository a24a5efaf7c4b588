"""Uses the reports of crash.cpp."""

import unittest
from pathlib import Path

from browser import WIDTH
from cut_off import WIDTHS, cut_off_content
from page import PageTest, line_of

SOURCE = Path(__file__).with_name("crash.cpp")
CARD = '[aria-label="Where each thread was"]'
FIRST = f"{CARD} tbody tr:first-child"


def place(marker):
    return f"crash.cpp:{line_of(SOURCE, marker)}"


class Crash(PageTest):
    def test_thread_that_faulted_is_first_and_marked_with_its_stack(self):
        self.open("fault.html")
        self.assertTrue(self.on_screen(f"{FIRST} li"))
        self.assertEqual(self.texts(f"{CARD} .badge"), ["probably died here"])
        self.assertRegex(self.text(f"{FIRST} summary"), r"^probably died here Thread \d+ \(culprit\) in store")
        self.assertEqual(self.texts(f"{FIRST} li .place"), [place("// calls store"), place("// calls handle")])
        self.assertEqual(self.texts(f"{FIRST} li .aside"), ["in handle", "in culprit"])
        self.assertIn("inferred", self.text(f"{CARD} .footnote"))

    def test_like_threads_are_grouped_under_their_call(self):
        self.open("fault.html")
        self.assertEqual(len(self.texts(f"{CARD} tbody tr")), 4)
        self.assertRegex(self.texts(f"{CARD} summary")[-1],
                         rf"12 threads \(sleeper\): .* and 8 more in sleep, from {place('// sleeps')}")

    def test_mark_is_only_as_sure_as_the_evidence(self):
        for page, marks, call in [("abort", ["died here"], "in abort"), ("throw", ["probably died here"], "throw"),
                                  ("unwatched", ["died here, if it was a crash"], "in store"),
                                  ("busy", ["may have died here"] * 2, "in "), ("killed", [], "in ")]:
            self.open(f"{page}.html")
            self.assertEqual(self.texts(f"{CARD} .badge"), marks, page)
            self.assertIn(call, self.text(FIRST))

    def test_nothing_is_cut_off(self):
        self.addCleanup(self.resize, WIDTH)
        self.open("killed.html")
        for width in WIDTHS:
            self.resize(width)
            self.assertEqual(cut_off_content(self.driver), [])


unittest.main()
