"""An ordinary Firefox, driven over WebDriver BiDi. Playwright needs a build of its own."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import websocket

HOW_TO_GET_IT = "Firefox was not found. Install it (Debian: apt install firefox-esr)."
PROGRAMS = (
    "firefox-esr",
    "firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    "C:/Program Files/Mozilla Firefox/firefox.exe",
)


def find_firefox():
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self._ask("session.new", capabilities={})
        self._id = self._ask("browsingContext.create", type="tab")["context"]

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self._socket.recv())
        if reply["type"] != "success":
            raise RuntimeError(reply)
        return reply["result"]

    def goto(self, url):
        self._ask("browsingContext.navigate", context=self._id, url=url, wait="complete")

    def evaluate(self, expression):
        reply = self._ask(
            "script.evaluate",
            expression=f"(async () => JSON.stringify((await ({expression})) ?? null))()",
            target={"context": self._id},
            awaitPromise=True,
        )
        if reply["type"] != "success":
            raise RuntimeError(reply["exceptionDetails"]["text"])
        return json.loads(reply["result"]["value"])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._ask("input.performActions", context=self._id, actions=[source])

    def press(self, keys):
        moves = ("keyDown", "keyUp")
        self._perform("key", [{"type": move, "value": key} for key in keys for move in moves])

    def point(self, x, y):
        self._perform("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}])

    def drag(self, start, end):
        self.point(*start)
        self._perform("pointer", [{"type": "pointerDown", "button": 0}])
        self.point(*end)
        self._perform("pointer", [{"type": "pointerUp", "button": 0}])


def _wait_for_address(process, profile):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError, ValueError):  # not yet written
            server = json.loads(Path(profile, "WebDriverBiDiServer.json").read_bytes())
            return f"ws://127.0.0.1:{server['ws_port']}/session"
        time.sleep(0.1)
    raise RuntimeError("Firefox did not start.")


@contextmanager
def firefox_tab():
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = ["--headless", "--offline", "--profile", profile, "--remote-debugging-port=0"]
        # On Windows the program is a launcher, which would otherwise end at once.
        options += ["--wait-for-browser"] * (sys.platform == "win32")
        with subprocess.Popen([find_firefox(), *options]) as process:
            try:
                address = _wait_for_address(process, profile)
                connection = websocket.create_connection(address, 120, suppress_origin=True)
                with closing(connection):
                    yield Tab(connection)
            finally:
                process.terminate()
