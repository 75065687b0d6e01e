import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from filelock import FileLock
from stewart_book import stamp

from tests.browser import book, chromium, jupyter


def pytest_itemcollected(item):
    if "browser" in item.fixturenames:
        item.add_marker(pytest.mark.browser)


def pytest_collection_modifyitems(items):
    """One worker builds the book while the others do without it. The short files come last."""
    need_the_book = {item.path for item in items if "built_book" in item.fixturenames}

    def turn(item):
        if item.path.name == "test_book_builds.py":
            return 0
        return 3 if item.path.parent.name != "browser" else 1 + (item.path in need_the_book)

    items.sort(key=turn)


# Playwright keeps an event loop running, which must not outlive this folder's tests.
@pytest.fixture(scope="package")
def browser(_chromium_is_installed):
    with chromium.launch() as running:
        yield running


@pytest.fixture(scope="session")
def _chromium_is_installed():
    if chromium.find_chromium() is None:
        pytest.skip(chromium.HOW_TO_GET_IT)


@pytest.fixture
def new_page(browser):
    """Open an offline page with options of its own, such as `color_scheme="dark"`."""
    with ExitStack() as stack:
        pages = []

        def open_page(**options):
            pages.append(stack.enter_context(chromium.offline_page(browser, **options)))
            return pages[-1]

        yield open_page
    assert [url for page in pages for url in page.problems.outside_requests] == []


@pytest.fixture
def page(new_page):
    """An offline page. An outside request fails the test; see also `page.problems`."""
    return new_page()


@pytest.fixture(scope="session")
def _jupyter_server(_chromium_is_installed):
    with jupyter.jupyter_server() as server:
        yield server


@pytest.fixture
def jupyterlab(_jupyter_server):
    """The session's one `JupyterServer`. Each test's kernels end with the test."""
    yield _jupyter_server
    _jupyter_server.stop_kernels()


@pytest.fixture(scope="package")
def _lab_page(browser):
    with chromium.offline_page(browser) as page:
        yield page


@pytest.fixture
def lab_page(_lab_page, jupyterlab):
    """Like `page`, but JupyterLab stays loaded in it from one test to the next."""
    _lab_page.problems.clear()
    yield _lab_page
    jupyterlab.close_notebooks(_lab_page)
    assert _lab_page.problems.outside_requests == []


@pytest.fixture(scope="session")
def built_book():
    """The folder of pages: the one that STEWART_BOOK names, or a clean build that is current."""
    if folder := os.environ.get("STEWART_BOOK"):
        return Path(folder).resolve()
    own = book.PROJECT / "_build" / "tested"
    own.parent.mkdir(exist_ok=True)
    with FileLock(own.with_suffix(".lock")):  # other workers wait for the one that builds
        for pages in (book.PROJECT / "_build" / "html", own / "_build" / "html"):
            if stamp.is_current(pages, book.SOURCE):
                return pages
        shutil.rmtree(own, ignore_errors=True)
        return book.build_book(own)


@pytest.fixture(scope="session")
def book_url(_chromium_is_installed, built_book):
    with book.serve(built_book) as url:
        yield url
