"""Uses the pages that diff-units.test wrote."""

import unittest

from page import PageTest


class DiffUnits(PageTest):
    def test_several_phases_are_listed_worst_first(self):
        self.open("several.html", "view=overview&metric=alloc_bytes")
        self.assertEqual(self.texts('[aria-label="Phases, per unit"] tbody tr'),
                         ["200 B300 B+100 B (+50.0%)1040<b>", "500 B500 B1000500a"])
        self.assertIn("Allocs510510", self.texts('[aria-label="Totals for equal work"] tr'))

    def test_one_phase_is_per_unit(self):
        self.open("one.html", "view=overview")
        self.assertIn("Allocated200 B300 B+100 B (+50.0%)", self.texts('[aria-label="Totals per unit"] tr'))
        self.assertIn("per unit of work in the phase <b>", self.text(".notes"))


if __name__ == "__main__":
    unittest.main()
