"""Every page of the book, as a reader of the published site meets it."""

from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from stewart_widgets.classroom import catalogue
from tests.browser import exercise_checks, page_checks
from tests.browser.book import chapter_names, open_page, page_names, settle
from tests.browser.chromium import DESKTOP, offline_page
from tests.browser.widget_view import WidgetView
from tests.kernels import count_widgets

PAGES = page_names()
# The glyphs are two thirds of a chapter's elements, and only slow the later checks.
# Each formula keeps its size, its text for screen readers and any link.
EMPTY_THE_FORMULAS = """() => {
    const drawn = [...document.querySelectorAll("mjx-math:not(:has(a))")];
    drawn.map(each => each.getBoundingClientRect()).forEach(({ width, height }, k) => {
        Object.assign(drawn[k].style, { width: `${width}px`, height: `${height}px` });
        drawn[k].replaceChildren();
    });
    for (const spoken of document.querySelectorAll("mjx-assistive-mml > math")) {
        spoken.replaceChildren(spoken.textContent);
    }
}"""


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(path):
    return {tag["id"] for tag in parsed(path).find_all(id=True)}


def link_works(address, page, book):
    parts = urlsplit(address)
    if parts.scheme in ("http", "https", "mailto", "data"):
        return True
    target = (page.parent / unquote(parts.path)).resolve() if parts.path else page
    if not (target.is_file() and target.is_relative_to(book)):
        return False
    return not parts.fragment or unquote(parts.fragment) in anchors(target)


@pytest.fixture(scope="module")
def tab(browser):
    """One for all the pages, which then share the theme's scripts, as they do for a reader."""
    with offline_page(browser) as page:
        yield page


def change_theme(page, theme):
    page.emulate_media(color_scheme=theme)
    expect(page.locator("html")).to_have_attribute("data-theme", theme)
    settle(page)


@pytest.mark.parametrize("name", PAGES)
def test_page_is_accessible_and_works_and_fits_a_phone(tab, book_url, built_book, name):
    """Loading a page costs more than most checks of it, so they share one visit."""
    tab.goto("about:blank")
    tab.problems.clear()
    tab.set_viewport_size(page_checks.PHONE)
    tab.emulate_media(color_scheme="dark")
    open_page(tab, f"{book_url}{name}.html")
    assert tab.locator("html").get_attribute("data-theme") == "dark"
    assert page_checks.unrendered_mathematics(tab) == []
    assert page_checks.overflowing(tab) == []
    assert page_checks.formulas_cut_off(tab) == []

    tab.evaluate(EMPTY_THE_FORMULAS)
    tab.set_viewport_size(DESKTOP)
    tab.locator(".stewart-widget details").evaluate_all("all => all.forEach(e => e.open = true)")
    settle(tab)
    assert page_checks.accessibility_faults(tab, colours_only=True) == []
    change_theme(tab, "light")
    assert page_checks.accessibility_faults(tab) == []

    if name in chapter_names():
        executed = nbformat.read(built_book.parent / "jupyter_execute" / f"{name}.ipynb", 4)
        live = tab.locator(".stewart-widget").filter(has=tab.locator("input[type=range]"))
        assert live.count() >= count_widgets(executed)
    assert page_checks.dead_sliders(tab) == []
    assert page_checks.dead_setting_links(tab) == []
    if name in catalogue.CHAPTERS:
        exercise_checks.assert_predictions_can_be_tried(tab)
        exercise_checks.assert_exercises_can_be_done(tab, name)
    assert tab.problems.console_errors == tab.problems.outside_requests == []


def test_every_chapter_with_exercises_is_a_page():
    assert set(catalogue.CHAPTERS) <= set(PAGES)


def test_positions_are_found_in_moves_and_in_guesses():
    text = "How large a λ will do: 0.1 or\n0.001? Is k²(λ) then: 2 or 20? Drag ρ from 0 to\n0.99."
    assert exercise_checks.positions(text) == ["0.1", "0.001", "0", "0.99"]


def test_the_first_screen_holds_a_whole_live_picture(new_page, book_url):
    page = new_page(viewport={"width": 1366, "height": 768})
    page.goto(f"{book_url}index.html")
    assert page.locator("html").get_attribute("data-theme") == "light"
    view = WidgetView(page)
    expect(view.root).to_be_in_viewport(ratio=1)
    before = view.paths()
    view.press("mean", "End")
    assert [old != new for old, new in zip(before, view.paths(), strict=True)] == [
        True,
        False,
        True,
    ]
    view.shows("VIF is 10.3; k², which also sees the mean, is 267.")  # 1/(1 − 0.95²), times 1 + 5²


@pytest.mark.parametrize("name", PAGES)
def test_internal_links_and_anchors_exist(built_book, name):
    path = built_book / f"{name}.html"
    addresses = {tag.get("href", tag.get("src")) for tag in parsed(path).find_all()} - {None}
    assert [address for address in addresses if not link_works(address, path, built_book)] == []


@pytest.mark.parametrize("name", PAGES)
def test_page_is_under_two_megabytes(built_book, name):
    assert (built_book / f"{name}.html").stat().st_size < 2_000_000
