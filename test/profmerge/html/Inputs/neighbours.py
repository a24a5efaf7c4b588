"""Uses the report of the sample profile, in which line 5 calls its own function."""

from page import PageTest, main


class Neighbours(PageTest):
    def test_recursion_counts_once_in_callers_and_callees(self):
        self.open("sample.html", "view=source&file=src/tree.c&line=5")
        self.assertEqual(self.texts(".neighbours:nth-child(2) li"), ["360 mstree.c:9", "300 mstree.c:5"])
        self.assertEqual(self.texts(".neighbours:nth-child(3) li"), ["300 msgrow"])


main()
