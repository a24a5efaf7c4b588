"""Uses the reports that sample.test wrote."""

import unittest

from page import PageTest


class NoLine(PageTest):
    """9 s with no line were added in `grow`."""

    def assert_shown(self, selector, pattern):
        self.assertRegex("\n".join(self.texts(selector)), pattern)

    def test_it_ranks_among_the_hottest_lines(self):
        self.open("with.html", "")
        self.assert_shown("tr", r"9\.00 s.*tree\.c \(no line\).*in grow")
        self.assert_shown(".footnote", r"9\.00 s is in optimized code")

    def test_its_function_has_it(self):
        self.open("with.html", "view=source&file=src/tree.c&line=2")
        self.assert_shown(".caption-text", r"grow.*CPU 9\.38 s.*9\.00 s of CPU on no line")

    def test_it_ranks_among_the_changes(self):
        self.open("diff.html", "")
        self.assert_shown("tr", r"9\.00 s.*tree\.c \(no line\).*in grow")


class Brace(PageTest):
    def test_hot_closing_brace_says_what_it_ends(self):
        self.open("sample.html", "")
        self.assertEqual(self.texts(".brace-remark"), ["(end of grow)"])


class Recursion(PageTest):
    def test_it_counts_once_in_callers_and_callees(self):
        self.open("sample.html", "view=source&file=src/tree.c&line=5")
        self.assertEqual(self.texts(".callers b, .callers .place"), ["360 ms", "tree.c:9", "300 ms", "tree.c:5"])
        self.assertIn("It calls itself", self.text(".callers"))
        self.assertEqual(self.texts(".callees b, .callees a"), ["300 ms", "grow"])


class Explanations(PageTest):
    def test_overview_says_why_its_figures_differ(self):
        self.open("slower.html")
        self.assertIn("CPU time400 ms", "".join(self.texts(".tile")))
        self.assertIn("The kernel measured 430 ms, with 8.00 ms in lineprof's own runtime", self.text(".tiles + p"))
        self.assertTrue(self.on_screen(".tiles + p"))
        self.assertIn("A peak is that of the largest process", self.text(".tiles + p"))
        self.assertIn("CPU times are the kernel's", self.text('[aria-label="Processes"]'))
        self.assertIn("The heap is what the program asked for", self.text('[aria-label="Memory over time"]'))
        self.go("view=functions")
        self.assertIn("totals overlap", self.text(".card"))


unittest.main()
