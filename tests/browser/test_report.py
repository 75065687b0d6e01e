import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

import stewart_widgets as sw
from tests.browser.page_checks import ANY_IMPACT, accessibility_faults

MARKUP = "<img src=x onerror=alert(1)>"
RENAMED = {"triceps": "größe $x$", "thigh": MARKUP, "midarm": "</script>50%_a&b"}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Made by the command, from the body fat data as a German spreadsheet saves it."""
    folder = tmp_path_factory.mktemp("report")
    fat = sw.load("bodyfat").rename(columns=RENAMED)
    fat.to_csv(folder / "fat.csv", sep=";", decimal=",", index=False, encoding="cp1252")
    command = ["-m", "stewart_widgets", "report", "fat.csv", "--response", "bodyfat"]
    subprocess.run([sys.executable, *command], cwd=folder, check=True)
    return (folder / "report.html").as_uri()


def opened(page, report):
    page.goto(report)
    page.get_by_role("slider").wait_for()
    return page


def test_the_slider_reaches_the_published_ridge_column(page, report):
    opened(page, report)
    table = page.locator(".stewart-widget").get_by_role("table", name="Coefficients")
    triceps = table.get_by_role("row", name="größe $x$")
    expect(triceps).to_contain_text("4.334")
    box = page.get_by_role("spinbutton").element_handle()
    page.get_by_role("slider").focus()
    for _ in range(80):
        if box.input_value() == "0.02":
            break
        page.keyboard.press("ArrowRight")
    expect(triceps).to_contain_text("0.555")
    expect(page.locator("#rules").get_by_role("row", name="Kibria")).to_contain_text("0.01245")
    assert page.problems.console_errors == []


def test_names_stay_text(page, report):
    opened(page, report)
    expect(page.locator(".verdict")).to_contain_text(MARKUP)
    for name in RENAMED.values():
        expect(page.get_by_role("rowheader", name=name, exact=True).first).to_be_visible()
    expect(page.locator("figure").first).to_contain_text("größe $x$")
    assert page.locator("figure svg").count() == 4
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_phone_and_is_accessible(new_page, report, scheme):
    page = opened(new_page(color_scheme=scheme, viewport={"width": 375, "height": 700}), report)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    ink = page.evaluate("getComputedStyle(document.body).color")
    expect(page.locator("figure text", has_text="mean squared error")).to_have_css("fill", ink)
    assert accessibility_faults(page, "html", impacts=ANY_IMPACT) == []


def test_it_prints(page, report, tmp_path):
    opened(page, report).pdf(path=tmp_path / "report.pdf")
    text = " ".join(each.extract_text() for each in PdfReader(tmp_path / "report.pdf").pages)
    assert all(piece in text for piece in ["Severe collinearity", "677.4", "Ridge trace", "Kibria"])


# A table that is wider than the box it stands in, or than the paper, would be cut off.
CUT_OFF = """tables => tables.filter(table => {
    const edge = Math.min(table.parentNode.getBoundingClientRect().right, innerWidth);
    return table.getBoundingClientRect().right > edge + 1;
}).map(table => table.caption.textContent)"""
A4_WITHIN_MARGINS = {"width": 680, "height": 1000}


@pytest.mark.parametrize("predictors", [5, 14])
def test_nothing_is_cut_off_on_a4_and_the_rules_have_a_key(new_page, tmp_path, predictors):
    values = np.random.default_rng(0).normal(50, 1, (60, predictors + 1)).cumsum(axis=1)
    frame = pd.DataFrame(values).add_prefix("household_income_in_wave_")
    path = tmp_path / "report.html"
    path.write_text(sw.report_html(frame, response=frame.columns[-1]), encoding="utf-8")
    page = opened(new_page(viewport=A4_WITHIN_MARGINS), path.as_uri())
    page.emulate_media(media="print")
    assert page.locator("table:visible").count() > 6
    assert page.locator("table:visible").evaluate_all(CUT_OFF) == []
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    text = " ".join(each.extract_text() for each in PdfReader(tmp_path / "report.pdf").pages)
    assert re.search(r"λ by rule\s*1 \w.*\d GCV", text, re.DOTALL)
