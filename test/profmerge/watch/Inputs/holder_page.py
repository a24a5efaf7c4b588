"""Uses the page of holder-reports.cpp."""

import unittest

from page import PageTest


class Holder(PageTest):
    def test_a_tile_leads_to_the_holder(self):
        self.open("page.html")
        self.assertRegex("\n".join(self.texts(".tile")), r"Waiting for mutexes.*holder-reports\.cpp")
        self.click(".tile a", "holder-reports.cpp")
        self.assertIn("usleep(600000)", self.text(".row[aria-current]"))

    def test_resident_memory_has_its_parts(self):
        self.open("page.html")
        self.assertRegex("\n".join(self.texts(".footnote")), r"Resident memory .* anonymous, .* from files, .* shared")


unittest.main()
