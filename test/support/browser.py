"""Starts headless Chromium, for the HTML report's tests and its benchmark. It needs Debian's own python3."""

import contextlib
import os
import shutil
import sys
import tempfile
from typing import Iterator

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync"]


def find_program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} is not on PATH; install Debian's chromium and chromium-driver")


@contextlib.contextmanager
def chromium(width: int = 1280, height: int = 800, logs: bool = False) -> Iterator[webdriver.Chrome]:
    """A browser with a fresh profile. With `logs`, get_log gives the console ("browser") and the requests
    ("performance")."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = webdriver.ChromeOptions()
        options.binary_location = find_program("chromium")
        for flag in [*FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
            options.add_argument(flag)
        if logs:
            options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        with webdriver.Chrome(service=Service(find_program("chromedriver")), options=options) as driver:
            driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                   {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
            yield driver
