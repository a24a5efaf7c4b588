"""Lets Selenium drive Firefox without geckodriver, which Debian 12 lacks.

Firefox itself answers WebDriver's commands, on a local socket, in a protocol called Marionette. Each message there is
its length, a colon and JSON. A command is [0, id, name, parameters], and its answer is [1, id, error, result].
"""

import json
import socket
from typing import Any

from selenium.common import WebDriverException
from selenium.webdriver.remote.command import Command

ANSWER_TIMEOUT_S = 300

# Add a command here when a test first needs it.
COMMANDS = {
    Command.NEW_SESSION: "NewSession",
    Command.QUIT: "DeleteSession",
    Command.GET: "Navigate",
    Command.GET_TITLE: "GetTitle",
    Command.SET_WINDOW_RECT: "SetWindowRect",
    Command.W3C_EXECUTE_SCRIPT: "ExecuteScript",
    Command.W3C_ACTIONS: "PerformActions",
    Command.FIND_ELEMENT: "FindElement",
    Command.FIND_ELEMENTS: "FindElements",
    Command.CLICK_ELEMENT: "ElementClick",
    Command.SEND_KEYS_TO_ELEMENT: "ElementSendKeys",
    Command.GET_ELEMENT_TEXT: "GetElementText",
    Command.GET_ELEMENT_VALUE_OF_CSS_PROPERTY: "GetElementCSSValue",
}


class Marionette:
    """A command executor for selenium.webdriver.Remote."""

    def __init__(self, port: int) -> None:
        with socket.create_connection(("127.0.0.1", port), ANSWER_TIMEOUT_S) as connection:
            self.stream = connection.makefile("rwb")
        self.sent = 0
        self.receive()  # a greeting

    def receive(self) -> Any:
        length = b""
        while (byte := self.stream.read(1)) != b":":
            if not byte:
                raise WebDriverException("Firefox closed the connection")
            length += byte
        return json.loads(self.stream.read(int(length)))

    def send(self, name: str, parameters: dict[str, Any]) -> Any:
        self.sent += 1
        message = json.dumps([0, self.sent, name, parameters]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise WebDriverException(f"{name}: {error['error']}: {error['message']}")
        return result

    def execute(self, command: str, parameters: dict[str, Any]) -> Any:
        result = self.send(f"WebDriver:{COMMANDS[command]}", {} if command == Command.NEW_SESSION else parameters)
        return result if isinstance(result, dict) and "value" in result else {"value": result}

    def run_as_browser(self, script: str) -> Any:
        """Runs a script with the rights of Firefox's own code, and not those of the page."""
        self.send("Marionette:SetContext", {"value": "chrome"})
        try:
            return self.send("WebDriver:ExecuteScript", {"script": script, "args": []})["value"]
        finally:
            self.send("Marionette:SetContext", {"value": "content"})

    def close(self) -> None:
        self.stream.close()
