"""The base of the browser tests. Each test also fails on a console message, or in Chromium on a request for anything
but the page."""

import atexit
import contextlib
import copy
import csv
import functools
import subprocess
import unittest
from pathlib import Path

from browser import chromium, firefox
from selenium.common import WebDriverException
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE_S = 60


def line_of(path, marker):
    """The number of the one line that holds the marker."""
    [number] = [at for at, text in enumerate(Path(path).read_text().split("\n"), 1) if marker in text]
    return number


def profmerge(*arguments):
    return subprocess.run(["profmerge", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def csv_rows(*inputs):
    return list(csv.DictReader(profmerge("export", "--format", "csv", *inputs).splitlines()))


@functools.cache
def browsers():
    """They start once for all the tests of a script."""
    stack = contextlib.ExitStack()
    atexit.register(stack.close)
    return [stack.enter_context(chromium(logs=True)), stack.enter_context(firefox())]


class PageTest(unittest.TestCase):
    driver = None

    def run(self, result=None):
        """Each test runs in each browser."""
        for driver in browsers():
            test = copy.copy(self)
            test.driver = driver
            unittest.TestCase.run(test, result)

    def __str__(self):
        return f"{super().__str__()} in {type(self.driver).__name__}"

    def tearDown(self):
        self.assertEqual(self.driver.take_complaints(), [])

    def open(self, name, route=""):
        """Loads the page afresh."""
        self.load(f"{Path(name).resolve().as_uri()}#{route}")

    def reload(self):
        self.load(None)

    def load(self, address):
        """Firefox's driver returns before the load is done. Until then it shows the old page, which gets a mark here,
        and for a moment about:blank, which is complete but holds no report."""
        reloads = self.driver.execute_script("""
            const [address] = arguments;
            document.documentElement.dataset.old = true;
            if (address && address.split('#')[0] !== location.href.split('#')[0])
                return false;
            history.replaceState(null, '', address || location.href);
            setTimeout(() => location.reload());
            return true;
        """, address)
        if not reloads:
            self.driver.get(address)
        wait = WebDriverWait(self.driver, PATIENCE_S, 0.02, [WebDriverException])
        wait.until(lambda _: self.driver.execute_script("""
            return document.readyState === 'complete' && Boolean(document.getElementById('report')) &&
                !document.documentElement.dataset.old;
        """))
        self.settle()

    def go(self, route):
        """Changes the address of the open page, as a pasted link does."""
        self.driver.execute_script("location.hash = arguments[0]", route)
        self.settle()

    def back(self, steps=1):
        """Negative steps go forward."""
        self.driver.execute_script("""
            history.go(-arguments[0]);
            return new Promise(done => addEventListener('popstate', () => done(), {once: true}));
        """, steps)
        self.settle()

    def settle(self):
        """Lets the page handle the events that are queued, such as a change of address."""
        self.driver.execute_script("return new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def wait_for(self, condition):
        WebDriverWait(self.driver, PATIENCE_S, poll_frequency=0.1).until(lambda _: condition())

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

    def rows(self, title):
        """The rows of a card's table, each as a dictionary by the headings."""
        headings = self.texts(f'[aria-label="{title}"] th')
        cells = self.texts(f'[aria-label="{title}"] td')
        return [dict(zip(headings, cells[at:])) for at in range(0, len(cells), len(headings))]

    def scroll(self, selector, top=None):
        """How far down the element is scrolled, after scrolling it if `top` is given."""
        return self.driver.execute_script("""
            const [selector, top] = arguments;
            const element = document.querySelector(selector);
            if (top !== null)
                element.scrollTop = top;
            return Math.round(element.scrollTop);
        """, selector, top)

    def resize(self, width):
        self.driver.resize(width)
        self.wait_for(lambda: self.driver.execute_script("return innerWidth") == width)
        self.settle()

    def on_screen(self, selector):
        """Whether the element's top is in the window, and not covered."""
        return self.driver.execute_script("""
            const box = arguments[0].getBoundingClientRect();
            const x = box.left + Math.min(20, box.width / 2);
            return arguments[0].contains(document.elementFromPoint(x, box.top + 8));
        """, self.find(selector))

    def selected_line(self):
        self.assertTrue(self.on_screen(".row[aria-current]"))
        return int(self.texts(".row[aria-current] .number")[-1])
