"""Building the book and serving it as a static host would. Free of pytest."""

import subprocess
import sysconfig
import threading
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from sphinx_external_toc.parsing import parse_toc_yaml

PROJECT = Path(__file__).parents[2]
SOURCE = PROJECT / "book"
SUB_PATH = "/some/project/"


def page_names():
    """Every page in the table of contents, such as `index` or `reference/api`."""
    return [name.removesuffix(".md") for name in parse_toc_yaml(SOURCE / "_toc.yml")]


@cache
def chapter_names():
    """The pages that run code."""
    texts = {name: (SOURCE / f"{name}.md").read_text(encoding="utf-8") for name in page_names()}
    return [name for name, text in texts.items() if "\nkernelspec:" in text]


def build_book(folder, *, source=SOURCE, config=PROJECT / "_config.yml"):
    """Build into `folder` with warnings as errors. Return the folder of pages."""
    program = Path(sysconfig.get_path("scripts")) / "jupyter-book"
    options = ["--config", config, "--path-output", folder, "-W", "--keep-going", "-q"]
    build = subprocess.run(
        [program, "build", source, *options],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if build.returncode:
        raise RuntimeError(f"The book did not build:\n{build.stderr}")
    return Path(folder) / "_build" / "html"


class _SubPathHandler(SimpleHTTPRequestHandler):
    def send_head(self):
        if not self.path.startswith(SUB_PATH):
            return self.send_error(404)
        self.path = self.path[len(SUB_PATH) - 1 :]
        return super().send_head()

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # a page asks for dozens of files at once


@contextmanager
def serve(folder):
    """Yield the address, ending in a slash, of `folder` served under a sub-path."""
    with _Server(("127.0.0.1", 0), partial(_SubPathHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()


def open_page(page, url):
    """Load a page with its mathematics typeset and everything folded laid open."""
    page.goto(url)
    page.evaluate(
        """async () => {
            await window.MathJax?.startup?.promise;
            document.querySelectorAll("article details").forEach(fold => { fold.open = true; });
            document.querySelectorAll(".toggle-hidden .toggle-button").forEach(b => b.click());
        }"""
    )
    settle(page)


def settle(page):
    page.evaluate(
        """async () => {
            await new Promise(requestAnimationFrame);
            await document.fonts.ready;
            const timed = document.getAnimations().filter(a => a.timeline === document.timeline);
            await Promise.allSettled(timed.map(moving => moving.finished));
        }"""
    )
