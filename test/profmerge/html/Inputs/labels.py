"""Uses the reports of reports/Inputs/workers.c, which was killed at its end."""

import unittest

from page import PageTest


class Labels(PageTest):
    def test_threads(self):
        self.open("whole.html")
        rows = {row["Thread"]: row for row in self.rows("Threads")}
        self.assertEqual(set(rows), {"worker", "main", "loader", "<b>idle\\x0a"})
        self.assertEqual((rows["worker"]["Threads"], rows["loader"]["At peak"]), ("2", "3.00 MiB"))
        self.assertIn("Imbalance: one 'worker' thread", self.text('[aria-label="Threads"] .notes'))
        self.assertIn("<b>idle\\x0a", self.text('[aria-label="Where each thread was"]'))

    def test_phases(self):
        self.open("whole.html")
        self.assertEqual([self.rows("Phases")[0][key] for key in ("Phase", "Starts", "Work")], ["serve", "1", "50"])
        [per_unit] = self.rows("For each unit of work")
        self.assertEqual((per_unit["Phase"], per_unit["Allocs"]), ("serve", "1.06"))

    def test_the_peak_leads_to_its_flame_graph(self):
        self.open("whole.html")
        self.assertRegex("\n".join(self.texts(".tile")), r"Heap peak4\.00 MiB75\.0% at workers\.c")
        holders = self.rows("Largest holders at the heap's peak")
        self.assertEqual([row["At peak"] for row in holders[:2]], ["3.00 MiB", "1.00 MiB"])
        self.click(".card header > a", "By calling path")
        self.assertIn("3.00 MiB (75.0%)", self.find('.frame[title^="loader"]').get_attribute("title"))

    def test_a_narrowed_page_has_no_figure_of_the_whole(self):
        self.open("loader.html")
        tiles = self.texts(".tile dt")
        self.assertIn("Live at the peak", tiles)
        self.assertFalse({"Heap peak", "Wall time"} & set(tiles))
        self.assertNotIn("Memory over time", self.texts(".card h2"))
        self.assertIn("not checked", self.text('[aria-label="Advice"]'))


unittest.main()
