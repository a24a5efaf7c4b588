"""The reader's place survives Back and other views, and the keyboard reaches it."""

from page import PageTest, line_of
from reading_sources import DEPTH
from selenium.webdriver import Keys

NAMES = "tbody td:first-child a"
DEEPEST = f'.frame[title^="level{DEPTH}("]'


class Places(PageTest):
    def route(self):
        return self.driver.execute_script("return location.hash.slice(1)")

    def test_back_undoes_one_zoom_and_another_figure_keeps_it(self):
        self.open("app.html", "view=flame&metric=alloc_bytes")
        self.click(".frame", "level0")
        self.click(".frame", "level2")
        self.back()
        self.assertEqual(self.texts(".frame.above"), ["All", "main"])
        self.back(-1)
        self.click(".picker a", "Allocs")
        self.assertEqual(self.texts(".frame.above"), ["All", "main", "level0", "level1"])

    def test_link_to_a_deep_zoom_shows_its_frame(self):
        self.open("app.html", "view=flame&metric=alloc_bytes")
        self.click(DEEPEST)
        route = self.route()
        self.reload()
        self.assertTrue(self.on_screen(DEEPEST))
        self.open("app.html", "view=flame&metric=alloc_bytes")
        self.go(route)
        self.assertTrue(self.on_screen(DEEPEST))

    def test_back_from_a_line_returns_to_the_row_that_led_there(self):
        for page, route, scroller, table in [("app.html", "view=functions&sort=allocs", ".table", ".table"),
                                             ("diff.html", "view=functions&filter=stage", ".table", ".table"),
                                             ("app.html", "metric=count", "main", '[aria-label="Hottest lines"]'),
                                             ("app.html", "view=search&q=stage", "main", '[aria-label="Lines"]')]:
            self.open(page, route)
            self.click(f"{table} .more")
            last = f"{table} tbody tr:last-child a"
            self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", self.find(last))
            before = (self.scroll(scroller), self.texts(last))
            self.assertGreater(before[0], 0)
            self.click(last)
            self.back()
            self.assertEqual((self.scroll(scroller), self.texts(last)), before, route)
            self.assertEqual(self.texts("a:focus"), before[1][:1])

    def test_each_view_is_as_it_was_left(self):
        self.open("app.html", "view=functions")
        self.click("th button", "Allocs")
        self.find(".tools input").send_keys("stage")
        self.scroll(".table", 900)
        names = self.texts(NAMES)
        self.click("#tabs a", "Source")
        self.click(".picker a", "Memory")
        self.click(".fold")
        folds = self.texts(".fold")
        top = self.scroll(".listing", 400)
        self.press("4")
        self.click(".picker a", "Allocated")
        self.click(".frame", "level3")
        self.press(Keys.DOWN, "3")
        self.assertEqual((self.texts(NAMES), self.scroll(".table")), (names, 900))
        self.click("#tabs a", "Source")
        self.assertEqual((self.texts(".picker [aria-current]"), self.texts(".fold"), self.scroll(".listing")),
                         (["Memory"], folds, top))
        self.press("4")
        self.assertEqual((self.texts(".frame.above")[-1], self.text(".details h2")), ("level2", "level4()"))

    def test_other_columns_keep_the_listing_where_it_is(self):
        self.open("app.html", "view=source&all=1")
        self.scroll(".listing", 3000)
        self.click(".picker a", "Memory")
        self.assertEqual(self.scroll(".listing"), 3000)

    def test_sorting_shows_the_top_row_and_ties_are_in_the_order_of_a_link(self):
        for page, first, second in [("app.html", "Function", "Calls"), ("diff.html", "Function", "Status")]:
            self.open(page, "view=functions")
            self.click("th button", first)
            self.scroll(".table", 2000)
            self.driver.execute_script("arguments[0].click()", self.driver.find_elements(
                "css selector", "th button")[self.texts("th button").index(second)])
            self.assertTrue(self.on_screen("tbody tr"))
            names = self.texts(NAMES)
            self.reload()
            self.assertEqual(self.texts(NAMES), names)


class Keyboard(PageTest):
    def assert_scrolls(self, scroller, key):
        self.scroll(scroller, 0)
        self.press(key)
        self.wait_for(lambda: self.scroll(scroller) > 0)

    def test_keys_scroll_every_view_after_loading(self):
        for page, route, scroller in [("app.html", "view=overview&metric=count", "main"),
                                      ("app.html", "view=source&all=1", ".listing"),
                                      ("app.html", "view=functions", ".table"),
                                      ("app.html", "view=flame&metric=alloc_bytes", ".flame-scroll"),
                                      ("app.html", "view=search&q=stage", "main"),
                                      ("diff.html", "view=source&all=1", ".listing")]:
            self.open(page, route)
            for key in [Keys.PAGE_DOWN, Keys.END, Keys.SPACE]:
                with self.subTest(page=page, route=route, key=key):
                    self.assert_scrolls(scroller, key)

    def test_keys_scroll_after_a_tab_a_choice_or_a_filter(self):
        self.open("app.html")
        self.click("#tabs a", "Functions")
        self.assert_scrolls(".table", Keys.SPACE)
        self.find(".tools input").send_keys("stage")
        self.assert_scrolls(".table", Keys.PAGE_DOWN)
        self.click("#tabs a", "Flame")
        self.click(".picker a", "Allocated")
        self.assert_scrolls(".flame-scroll", Keys.END)
        self.go("view=source&all=1")
        self.driver.execute_script("document.querySelector('select').focus()")
        self.assert_scrolls(".listing", Keys.PAGE_DOWN)

    def test_one_key_leads_to_the_main_caller_and_few_to_another(self):
        leak, most, little = (line_of("old/json.cpp", f"// {text}") for text in ["leaks", "keeps most", "keeps little"])
        self.open("app.html", f"view=source&line={leak}")
        self.press("c")
        self.assertEqual(self.selected_line(), most)
        self.back()
        self.assertEqual(self.selected_line(), leak)
        self.press(Keys.ENTER, Keys.DOWN, Keys.ENTER)
        self.assertEqual(self.selected_line(), little)
