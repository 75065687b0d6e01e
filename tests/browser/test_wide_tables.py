"""A table fits where it can, and shows that it goes on where it cannot."""

import io

import matplotlib.image
import pytest

import stewart_widgets as sw
from stewart_widgets import classroom
from stewart_widgets.formatting.page import page_html
from tests.browser.page_checks import PHONE

NARROWEST_BOOK_COLUMN = 624  # in a window of 1,200 pixels, between the theme's two side bars


@pytest.fixture(scope="module")
def estimates():
    people = sw.load("davis").query("height > weight")
    return sw.ols(people, "weight ~ height + repht + sex")._repr_html_()


def shaded_sides(box):
    """Whether the left and right edges stand out, along the top, where no letter reaches."""
    box.page.evaluate(
        "() => new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))"
    )
    line = matplotlib.image.imread(io.BytesIO(box.screenshot()))[3, :, :3].mean(axis=1)
    return [abs(edge - line[len(line) // 2]) > 0.04 for edge in (line[2], line[-3])]


def test_the_estimates_and_their_marks_fit_the_books_column(page, estimates):
    page.set_content(
        page_html("", f'<div style="width:{NARROWEST_BOOK_COLUMN}px">{estimates}</div>')
    )
    box = page.locator(".sw-scroll")
    assert box.evaluate("box => box.scrollWidth") == NARROWEST_BOOK_COLUMN
    assert shaded_sides(box) == [False, False]


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("kind", ["result", "exercise"])
def test_a_shadow_marks_each_side_that_hides_columns(new_page, tmp_path, estimates, kind, theme):
    file = tmp_path / "page.html"
    if kind == "result":
        file.write_text(page_html("", estimates), encoding="utf-8")
    else:
        classroom.write_practice(file, exercises="from-the-table")
    page = new_page(viewport=PHONE, color_scheme=theme)
    page.goto(file.as_uri())
    box = page.locator(".sw-scroll").first
    seen = []
    for share in (0, 0.5, 1):
        box.evaluate("(box, k) => box.scrollTo(k * (box.scrollWidth - box.clientWidth), 0)", share)
        seen.append(shaded_sides(box))
    assert seen == [[False, True], [True, True], [True, False]]
