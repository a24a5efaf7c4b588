"""Uses the report of the sample profile, in which line 5 calls its own function."""

from page import PageTest, main


class Neighbours(PageTest):
    def test_recursion_counts_once_in_callers_and_callees(self):
        self.open("sample.html", "view=source&file=src/tree.c&line=5")
        self.assertEqual(self.texts(".callers b, .callers .place"), ["360 ms", "tree.c:9", "300 ms", "tree.c:5"])
        self.assertIn("It calls itself", self.text(".callers"))
        self.assertEqual(self.texts(".callees b, .callees a"), ["300 ms", "grow"])


main()
