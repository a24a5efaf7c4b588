"""Pages of the profiles that modes/Inputs/profiles.py writes."""

import unittest

from page import PageTest

VIEWS = ["overview", "source", "functions", "flame"]
CHANGED = '[aria-label="Lines that changed most"] tbody tr'


class Modes(PageTest):
    def lines_matching(self, selector):
        return [int(number) for number in self.texts(f".row{selector} .number")]

    def test_cost_shows_no_counts(self):
        for name in ["cost.html", "unsampled.html"]:
            for view in VIEWS:
                self.open(name, f"view={view}")
                self.assertNotRegex(self.find("body").text, r"\b(never|Count|pass|passes|entry|\d+ calls?|Per call)\b")
                self.assertEqual(self.texts(".mark, .never-ran"), [])

    def test_instructions_rank_without_samples(self):
        self.open("unsampled.html")
        self.assertEqual(self.texts('[aria-label="Hottest lines"] [aria-current]'), ["Instructions"])
        self.open("unsampled.html", "view=source")
        self.assertEqual(self.texts('[data-metric="instructions"]')[:3], ["4000", "4", "3000"])

    def test_library_functions_have_rows(self):
        self.open("cost.html", "view=functions")
        self.assertRegex(self.texts("tbody tr")[-1], r"std::sort.*\(library\)912$")
        self.open("library.html", "view=overview")
        self.assertEqual(self.texts(f"{CHANGED} td"), ["1000", "9000", "+8000 (+800%)", "(library)", "std::sort"])
        self.open("library.html", "view=functions")
        self.assertEqual(self.texts("tbody tr:first-child td")[:2], ["std::sort", "(library)"])

    def test_instructions_are_called_an_estimate_once(self):
        for name, address in [("unsampled.html", "view=overview"), ("cost.html", "view=source"),
                              ("cost.html", "view=functions"), ("library.html", "view=overview"),
                              ("library.html", "view=overview&metric=count"), ("library.html", "view=source")]:
            self.open(name, address)
            self.assertEqual(self.find("body").text.count("cache misses"), 1, (name, address))

    def test_line_without_a_count_shows_none(self):
        self.open("library.html", "view=overview&metric=count")
        self.assertEqual(self.texts(f"{CHANGED}:last-child td")[:4], ["5", "", "−5 (−100%)", "app.c:2"])
        self.click(f"{CHANGED} .place", "app.c:2")
        self.assertEqual(self.text(".row[aria-current] .half-new > :first-child"), "")
        self.assertIn("5 → none", self.text(".figure-list"))

    def test_slowed_time_is_marked_and_explained(self):
        for name in ["full.html", "diff.html"]:
            for view in VIEWS:
                self.open(name, f"view={view}")
                self.assertEqual(set(self.texts(".mark")), {"*"}, (name, view))
                self.assertEqual(self.find("body").text.count("mode=cost"), 1, (name, view))
        self.open("full.html", "view=source")
        self.assertEqual(self.lines_matching(":has(.mark)"), [2, 6])
        self.assertEqual(len(self.texts(".caption-loop .mark")), 1)
        self.open("full.html", "view=overview&metric=alloc_bytes")
        self.assertNotIn("mode=cost", self.find("body").text)

    def test_line_that_may_have_run_is_not_struck_out(self):
        self.open("killed.html", "view=source")
        self.assertEqual(self.lines_matching(".never-ran"), [13, 14])
        self.assertEqual(self.lines_matching(":has(.mark)"), [1, 2, 6, 7])
        self.assertIn("may be too low", self.text(".notes"))
        self.assertNotIn("never called", self.find("body").text)


unittest.main()
