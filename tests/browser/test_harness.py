"""The other browser tests are only as good as these helpers."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import OUTSIDE


@pytest.mark.parametrize("interface", ["lab", "notebook"])
def test_a_notebook_runs(lab_page, new_page, jupyterlab, interface):
    page = lab_page if interface == "lab" else new_page()
    jupyterlab.run(page, ["x = 6", "x * 7"], interface=interface)
    expect(page.locator(".jp-OutputArea-output")).to_have_text("42")
    assert jupyterlab.execute(page, "print(x)") == "6"


def test_a_failing_cell_is_reported(lab_page, jupyterlab):
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        jupyterlab.run(lab_page, ["1 / 0"])


def test_script_errors_are_recorded(page):
    page.set_content("<script>console.error('first'); throw new Error('second')</script>")
    page.evaluate("null")
    assert [error.split()[0] for error in page.problems.console_errors] == ["first", "second"]


def test_only_this_machine_counts_as_inside():
    assert not OUTSIDE.search("http://127.0.0.1:8000/index.html")
    assert OUTSIDE.search("https://example.org/mathjax.js")
    assert OUTSIDE.search("http://127.0.0.1.example.org/")
