"""Starts headless Chromium or Firefox, for the HTML report's tests and its benchmark. It needs Debian's own python3."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Iterator

from marionette import Marionette
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

WIDTH, HEIGHT = 1280, 800

CHROMIUM_FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                  "--disable-component-update", "--disable-sync", "--disable-smooth-scrolling"]

FIREFOX_FLAGS = ["--headless", "--no-remote", "--marionette", "--remote-allow-system-access"]
FIREFOX_SETTINGS = {
    "marionette.port": 0,  # any that is free, so that tests can run side by side
    "network.dns.disabled": True,  # keeps Firefox's own services off the network
    "network.proxy.type": 0,
    "network.connectivity-service.enabled": False,
    "network.captive-portal-service.enabled": False,
    "general.smoothScroll": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.startup.page": 0,
}
FIREFOX_START_S = 300


def find_program(name: str, package: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} is not on PATH; install Debian's {package}")


class Chromium(webdriver.Chrome):  # type: ignore[misc]
    def resize(self, width: int, height: int = HEIGHT) -> None:
        """Sets the size of the page, without the browser's own bars."""
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                             {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def prefer_scheme(self, scheme: str) -> None:
        """Acts as if the system's theme were "light" or "dark"."""
        self.execute_cdp_cmd("Emulation.setEmulatedMedia",
                             {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def take_complaints(self) -> list[str]:
        """What local pages did wrong since the last call: console messages, and requests for anything else."""
        events = [json.loads(entry["message"])["message"] for entry in self.get_log("performance")]
        requests = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
        return [entry["message"] for entry in self.get_log("browser")] + [
            f"a request for {request['request']['url']}" for request in requests
            if request["documentURL"].startswith("file:") and
            request["request"]["url"] != request["documentURL"].split("#")[0]]


class Firefox(webdriver.Remote):  # type: ignore[misc]
    """It has the methods of Chromium above."""

    def resize(self, width: int, height: int = HEIGHT) -> None:
        bars = self.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.set_window_size(width + bars[0], height + bars[1])

    def prefer_scheme(self, scheme: str) -> None:
        self.command_executor.run_as_browser(
            f"Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', {int(scheme == 'light')})")

    def take_complaints(self) -> list[str]:
        """Only console messages: Firefox does not tell of requests here."""
        return list(self.command_executor.run_as_browser("""
            const messages = Services.console.getMessageArray();
            Services.console.reset();
            return messages.filter(message => message instanceof Ci.nsIScriptError &&
                message.sourceName.startsWith('file:')).map(message => message.message);
        """))


@contextlib.contextmanager
def chromium(logs: bool = False) -> Iterator[Chromium]:
    """A browser with a fresh profile. take_complaints needs `logs`, which slow it down."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = webdriver.ChromeOptions()
        options.binary_location = find_program("chromium", "chromium")
        for flag in [*CHROMIUM_FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
            options.add_argument(flag)
        if logs:
            options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        with Chromium(service=Service(find_program("chromedriver", "chromium-driver")), options=options) as driver:
            driver.resize(WIDTH)
            yield driver


def marionette_port(profile: Path, process: subprocess.Popen[bytes]) -> int:
    """Firefox writes it into its profile once it listens."""
    announcement = profile / "MarionetteActivePort"
    deadline = time.monotonic() + FIREFOX_START_S
    while not (announcement.exists() and announcement.read_text()):
        if process.poll() is not None or time.monotonic() > deadline:
            sys.exit(f"Firefox did not start:\n{(profile / 'log').read_text()}")
        time.sleep(0.05)
    return int(announcement.read_text())


@contextlib.contextmanager
def firefox() -> Iterator[Firefox]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, open(Path(name) / "log", "w") as log:
        settings = [f"user_pref({json.dumps(key)}, {json.dumps(value)});\n" for key, value in FIREFOX_SETTINGS.items()]
        (Path(name) / "user.js").write_text("".join(settings))
        command = [find_program("firefox-esr", "firefox-esr"), *FIREFOX_FLAGS, "--profile", name]
        with subprocess.Popen(command, env={**os.environ, "HOME": name}, stdout=log, stderr=log) as process:
            try:
                with Firefox(Marionette(marionette_port(Path(name), process))) as driver:
                    driver.resize(WIDTH)
                    yield driver
            finally:
                process.kill()
