"""Uses diff.html, which diff.test wrote."""

import unittest

from page import PageTest

CHANGED = '[aria-label="Lines that changed most"] tbody tr'
SELECTED = ".row[aria-current]"


class Diff(PageTest):
    def test_totals_are_for_one_run(self):
        self.open("diff.html", "view=overview")
        self.assertIn("Allocated100 B60 B−40 B (−40.0%)", self.texts('[aria-label="Totals for one run"] tr'))
        self.assertIn("per run", self.text(".notes"))

    def test_worst_line_is_first_and_its_link_survives_a_reload(self):
        self.open("diff.html", "view=overview")
        self.assertEqual(self.texts(f"{CHANGED} .place"), ["sum.c:9", "sum.c:10"])
        self.assertEqual(self.text(f"{CHANGED} .grew"), "+1001")
        self.click(f"{CHANGED} .place")
        self.reload()
        self.assertEqual(self.selected_line(), 9)
        self.assertEqual(self.texts(f"{SELECTED} .sign, {SELECTED} .difference"), ["+1001", "+"])

    def test_removed_line_is_found_on_the_old_side(self):
        self.open("diff.html", "view=overview")
        self.click(f"{CHANGED} .place", "sum.c:10")
        self.reload()
        self.assertEqual(self.text(f"{SELECTED} .half-old code"), "    total -= count;")
        self.assertEqual(self.texts(f"{SELECTED} .sign, {SELECTED} .difference"), ["−", "−1"])

    def test_edited_line_stands_beside_its_earlier_self_in_the_chosen_figure(self):
        self.open("diff.html", "view=overview&metric=alloc_bytes")
        self.click(f"{CHANGED} .place")
        self.assertEqual(self.texts(f"{SELECTED} code"), ["    free(malloc(100));", "    free(malloc(60));"])
        self.assertEqual(self.text(f"{SELECTED} .difference"), "−40 B")
        self.click(".picker a", "Count")
        self.assertEqual(self.text(f"{SELECTED} .difference"), "")

    def test_each_side_is_whole_and_a_moved_line_leads_to_its_other_end(self):
        self.open("diff.html", "view=source&all=1")
        self.assertEqual(self.texts(".half-old .number"), [str(line) for line in range(1, 20)])
        self.assertEqual(self.texts(".half-new .number"), [str(line) for line in range(1, 21)])
        self.click(".moved-note a")
        self.assertEqual(self.text(f"{SELECTED} .half-new code"), "int moved(int value) {")

    def test_functions_flame_graphs_and_search_cover_both_builds(self):
        self.open("diff.html", "view=functions")
        self.assertEqual(self.texts("tbody td:first-child")[0], "sum")
        self.click("th button", "Change")
        self.click("th button", "Change")
        self.assertEqual(self.texts("tbody td:first-child")[-1], "sum")
        self.open("diff.html", "view=flame&metric=alloc_bytes")
        self.assertEqual(self.texts(".details-main p:not(.muted)"), ["Allocated 100 B (100%)", "Allocated 60 B (100%)"])
        self.open("diff.html", "view=search&q=-%3D")
        self.assertEqual(self.texts(".card h2"), ["Lines in the old build"])

    def test_search_gives_figures_for_one_run_too(self):
        self.open("diff.html", "view=search&q=moved")
        self.assertEqual([self.rows(f"Functions in the {side} build")[0]["Count"] for side in ["old", "new"]],
                         ["2", "2"])


unittest.main()
