"""Chromium with the network closed. Free of pytest, so benchmarks and `make pdf` use it too."""

import os
import re
import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field

from playwright.sync_api import Request, sync_playwright

HOW_TO_GET_IT = (
    "Chromium was not found. Install it (Debian: apt install chromium-headless-shell), "
    "or set STEWART_CHROMIUM to the path of Chromium or Chrome."
)
# The shell is the same engine without the windows, and loads a page in half the time.
PROGRAMS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
)
DESKTOP = {"width": 1400, "height": 1000}
OUTSIDE = re.compile(r"^https?://(?!127\.0\.0\.1[:/])")
# Not Playwright's `route`, which turns off the browser's cache.
OFFLINE = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@dataclass
class Problems:
    """What went wrong while a page was open."""

    requests: list[Request] = field(default_factory=list)
    console_errors: list[str] = field(default_factory=list)

    @property
    def outside_requests(self):
        """Those that the page's own security policy did not forbid."""
        outside = (each for each in self.requests if OUTSIDE.search(each.url))
        return [each.url for each in outside if each.failure != "csp"]

    def clear(self):
        self.requests.clear()
        self.console_errors.clear()


def find_chromium():
    if setting := os.environ.get("STEWART_CHROMIUM"):
        return shutil.which(setting)
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


@contextmanager
def launch():
    """Yield a headless browser."""
    executable = find_chromium()
    if executable is None:
        raise SystemExit(HOW_TO_GET_IT)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=executable, args=["--disable-gpu", "--disable-quic", *OFFLINE]
        )
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def offline_page(browser, **options):
    """Yield a page that reaches only this machine; `page.problems` holds its `Problems`.

    `options` go to Playwright's `new_context`: `color_scheme`, `viewport` and so on.
    """
    problems = Problems()

    def note_message(message):
        if message.type == "error":
            problems.console_errors.append(f"{message.text} {message.location['url']}")

    context = browser.new_context(**{"viewport": DESKTOP, **options})
    context.set_default_timeout(60_000)
    context.on("request", lambda request: problems.requests.append(request))
    page = context.new_page()
    page.on("console", note_message)
    page.on("pageerror", lambda error: problems.console_errors.append(str(error)))
    page.problems = problems
    try:
        yield page
    finally:
        context.close()
