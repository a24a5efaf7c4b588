"""Uses the report of callers/wrappers.c."""

import re
import unittest

from page import PageTest


class Wrappers(PageTest):
    def callers(self, metric, card="Hottest lines"):
        self.open("app.html", f"metric={metric}")
        return [re.sub(r":\d+", "", text) for text in self.texts(f'[aria-label="{card}"] .wrapper-callers li')]

    def test_callers_follow_the_chosen_figure(self):
        self.assertEqual(self.callers("alloc_bytes"), ["60.0% from wrappers.c in parse, through xcalloc",
                                                       "30.0% from wrappers.c in load, through xmalloc",
                                                       "9.0% from wrappers.c in load, through xcalloc"])
        self.assertEqual(self.callers("copy_bytes")[0], "75.0% of its calls from wrappers.c in parse")

    def test_the_holders_at_the_peak_have_them_too(self):
        callers = self.callers("at_peak_bytes")
        self.assertTrue(callers)
        self.assertEqual(self.callers("alloc_bytes", "Largest holders at the heap's peak"), callers)

    def test_a_caller_links_to_its_line(self):
        self.open("app.html", "metric=alloc_bytes")
        self.click(".wrapper-callers a")
        self.assertIn("xcalloc(20000);", self.text(".row[aria-current]"))


unittest.main()
