"""The base of the browser tests. Each test also fails on a console message, or on a request for anything but the page.
"""

import contextlib
import csv
import json
import subprocess
import unittest
from pathlib import Path

from browser import chromium
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait


def line_of(path, marker):
    """The number of the one line that holds the marker."""
    [number] = [at for at, text in enumerate(Path(path).read_text().split("\n"), 1) if marker in text]
    return number


def profmerge(*arguments):
    return subprocess.run(["profmerge", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def csv_rows(*inputs):
    return list(csv.DictReader(profmerge("export", "--format", "csv", *inputs).splitlines()))


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        stack = contextlib.ExitStack()
        cls.addClassCleanup(stack.close)
        cls.driver = stack.enter_context(chromium(logs=True))
        cls.driver.get("about:blank")
        cls.driver.get_log("performance")

    def tearDown(self):
        self.assertEqual([entry["message"] for entry in self.driver.get_log("browser")], [])
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        requests = {event["params"]["request"]["url"] for event in events
                    if event["method"] == "Network.requestWillBeSent"}
        self.assertLessEqual(requests, {page.as_uri() for page in Path.cwd().glob("*.html")})

    def open(self, name, route=""):
        """Loads the page, or only goes to the route if the page is already open."""
        self.driver.get(f"{Path(name).resolve().as_uri()}#{route}")
        self.settle()

    def reload(self):
        self.driver.refresh()
        self.settle()

    def settle(self):
        """Lets the page handle the events that are queued, such as a change of address."""
        self.driver.execute_script("return new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def wait_for(self, condition):
        WebDriverWait(self.driver, 30, poll_frequency=0.1).until(lambda _: condition())

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(element => element.textContent)"
        return self.driver.execute_script(script, selector)

    def text(self, selector):
        [only] = self.texts(selector)
        return only

    def click(self, selector, text=None):
        """Clicks the first match, or the first whose text starts so."""
        index = 0 if text is None else [found.startswith(text) for found in self.texts(selector)].index(True)
        self.driver.find_elements("css selector", selector)[index].click()
        self.settle()

    def press(self, *keys):
        for key in keys:
            ActionChains(self.driver).send_keys(key).perform()
            self.settle()

    def on_screen(self, selector):
        """Whether the element's top is in the window, and not covered."""
        return self.driver.execute_script("""
            const box = arguments[0].getBoundingClientRect();
            return arguments[0].contains(document.elementFromPoint(box.left + 20, box.top + 8));
        """, self.find(selector))

    def selected_line(self):
        self.assertTrue(self.on_screen(".row[aria-current]"))
        return int(self.texts(".row[aria-current] .number")[-1])
