"""Pages of the profiles that modes/Inputs/profiles.py writes."""

import unittest

from page import PageTest

VIEWS = ["overview", "source", "functions", "flame"]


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
