"""Names and places are found as the page or a compiler prints them."""

from page import PageTest

FOUND = '[aria-label^="Functions"] td:first-child a'
FILES = '[aria-label^="Files"] td'


class Search(PageTest):
    def search(self, query):
        self.go(f"view=search&q={query}")

    def files(self):
        return [text.rsplit("/", 1)[1] for text in self.texts(f"{FILES} a")]

    def test_method_of_a_template_is_found_however_it_is_written(self):
        for page, builds in [("app.html", 1), ("diff.html", 2)]:
            self.open(page)
            for query, found in [("lexer::get", ["lexer::get", "lexer::get_string"]),
                                 ("lib::detail::lexer<...>::get(", ["lexer::get"]),
                                 ("detail::Lexer<char>::get_s", ["lexer::get_string"]), ("lexer::put", [])]:
                self.search(query)
                self.assertEqual(self.texts(FOUND), found * builds, query)

    def test_filter_takes_the_same_names(self):
        for page in ["app.html", "diff.html"]:
            self.open(page, "view=functions")
            self.find(".tools input").send_keys("lexer::get")
            self.assertCountEqual(self.texts(FOUND), ["lexer::get", "lexer::get_string"])

    def test_library_function_of_the_flame_graph_leads_to_its_callers(self):
        self.open("app.html", "view=search&q=operator new[]")
        self.assertEqual(self.rows("Library calls")[0]["Function"][:14], "operator new[]")

    def test_named_file_is_first_in_each_form_of_a_place(self):
        self.open("app.html")
        for query in ["json.hpp:3", "json.hpp:3:5", "./json.hpp:3:5: warning: unused", "/elsewhere/json.hpp:3:"]:
            self.search(query)
            self.assertEqual(self.files()[:1], ["json.hpp:3"], query)
        self.click("main a")
        self.assertEqual(self.selected_line(), 3)

    def test_line_past_the_end_is_not_offered(self):
        self.open("app.html", "view=search&q=json.hpp:100")
        self.assertEqual(self.files(), ["json.hpp", "to_json.hpp:100"])
        self.assertIn("has no line 100, only 78 lines", self.texts(FILES)[0])
        self.search("json.hpp:0")
        self.assertEqual(self.files(), ["json.hpp"])
        self.go("view=source&line=99999")
        self.assertIn("This file has no line 99999.", self.text(".notes"))
