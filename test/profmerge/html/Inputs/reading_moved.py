"""`scale` moved and was edited, and no count changed. `shift` only moved."""

from page import PageTest, line_of

SELECTED = ".row[aria-current]"
TEXTS = ["    int more = doubled + 3;", "    int more = doubled + 4;"]


class MovedAndEdited(PageTest):
    def test_edit_is_in_view_at_both_ends_and_reached_by_key(self):
        self.open("diff.html", "view=source&metric=count")
        self.assertIn("json.hpp · edited", self.texts("option:checked"))
        self.assertEqual(self.texts(".status-edited code"), TEXTS * 2)
        for line in [3, line_of("new/json.hpp", "doubled + 4")]:
            self.press("n")
            self.assertEqual(self.selected_line(), line)
            self.assertEqual(self.texts(f"{SELECTED} code"), TEXTS)
            self.assertIn("~", self.texts(f"{SELECTED} .sign"))
            self.assertEqual(self.texts(".details code"), TEXTS)
            self.assertEqual(self.texts(".details .tag"), ["edited", "moved"])

    def test_functions_say_what_became_of_each(self):
        self.open("diff.html", "view=functions&sort=status&order=up")
        statuses = {row["Function"].split("(")[0]: row["Status"] for row in self.rows("Functions") if row["Status"]}
        self.assertEqual(statuses, {"scalescale": "editedmoved", "shiftshift": "moved"})
