"""The app as a user meets it. One server serves every test, and the last one stops it."""

import re
import socket
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pandas as pd
import pytest
import requests
import statsmodels.formula.api as smf
from playwright.sync_api import expect

import stewart_widgets as sw
from stewart_widgets import limits
from tests.browser.page_checks import ANY_IMPACT, accessibility_faults
from tests.workbench import untidy
from tests.workbench.driving import run_script

PATIENCE = {"timeout": 90_000}
# What sticks out of the window. Only the data and the full tables may scroll sideways.
TOO_WIDE = """bench => [...bench.querySelectorAll("*:not(.preview *, .sw-scroll *, .unseen)")]
    .filter(each => !each.matches(".preview, option"))
    .filter(each => each.getBoundingClientRect().right > innerWidth)
    .map(each => each.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """The process of `stewart app`, and the address that it prints."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [sys.executable, "-m", "stewart_widgets", "app", "--no-browser", "--port", str(port)]
    folder = tmp_path_factory.mktemp("app")
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http\S+", process.stdout.readline())[0]
            yield SimpleNamespace(process=process, address=address)
        finally:
            process.terminate()


def answered(page):
    expect(page.locator(".bench.waiting")).to_have_count(0, **PATIENCE)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()
    answered(page)


def opened(page):
    expect(page.get_by_text("Severe collinearity harms triceps")).to_be_visible(**PATIENCE)


def choose_file(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(path)


def assert_it_looks_sound(page):
    for scheme, width in (("dark", 683), ("light", 1366)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 1600})
        # Voilà resizes its own frame in script, a moment after the window.
        page.wait_for_function(
            "document.querySelector('#rendered_cells').offsetWidth <= innerWidth"
        )
        assert page.locator(".bench").evaluate(TOO_WIDE) == []
        assert accessibility_faults(page, "#rendered_cells", impacts=ANY_IMPACT) == []


def test_the_app_is_local_and_asks_for_its_token(app):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=\w{48}", app.address)
    for address in (app.address.partition("?")[0], app.address[:-1]):
        reply = requests.get(address, allow_redirects=False, timeout=60)
        assert reply.status_code == 302
        assert reply.headers["Location"].startswith("/login")


def test_from_an_untidy_workbook_to_each_download(page, app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "houses.xlsx").write_bytes(content := untidy.workbook())
    page.goto(app.address)
    opened(page)
    dropped = page.evaluate_handle(
        """bytes => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "houses.xlsx"));
            return transfer;
        }""",
        list(content),
    )
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.get_by_role("alert")).to_contain_text("Choose one under “Sheet”", **PATIENCE)
    page.get_by_label("Sheet").select_option(label="2024")
    answered(page)
    page.get_by_label("Missing values").fill("-99")
    page.keyboard.press("Enter")
    answered(page)
    press(page, "Put back: row 348")
    expect(page.get_by_role("heading", name="houses.xlsx: 345 rows")).to_be_visible()
    press(page, "Leave out: row 348")
    assert_it_looks_sound(page)

    press(page, "Next: Model")
    page.get_by_label("Role of district").select_option(label="factor")
    page.get_by_label("Role of Price ($)").select_option(label="response")
    expect(page.locator(".standing")).to_contain_text("344 rows to 44. survey", **PATIENCE)
    assert_it_looks_sound(page)

    press(page, "Leave out survey")
    press(page, "Next: Remedies")
    for name in ("area", "rooms"):
        page.get_by_role("checkbox", name=name).check()
    press(page, "Make an index: ticked")
    expect(page.locator(".gone")).to_have_count(3)
    press(page, "Undo")
    press(page, "Drop rooms")
    expect(page.locator(".standing")).to_contain_text("No worrying collinearity")
    clean = untidy.clean().rename(columns={"Price ($)": "price"})
    model = "price ~ area + plot + age + C(district)"
    expected = smf.ols(model, clean).fit()
    area, error = expected.params["area"], expected.bse["area"]
    expect(page.get_by_role("row", name="area").locator(".slope .after")).to_contain_text(
        f"{area:.2f}"
    )
    assert_it_looks_sound(page)

    press(page, "Ridge")
    page.get_by_role("spinbutton").fill("0.0345")
    page.get_by_role("spinbutton").press("Enter")
    press(page, "Take away")
    expect(page.locator("pre").first).to_contain_text("--lam 0.0345")
    assert_it_looks_sound(page)
    for name in ("Word table", "Excel tables", "Report page", "Python script"):
        with page.expect_download(**PATIENCE) as download:
            press(page, name)
        download.value.save_as(tmp_path / download.value.suggested_filename)

    ridge = sw.ridge(clean, model).at(0.0345).coef["area"]
    word = zipfile.ZipFile("houses-table.docx").read("word/document.xml").decode()
    assert all(f"{each:.3f}" in word for each in (area, error, ridge))
    sheets = pd.read_excel("houses-tables.xlsx", None, header=None, engine="calamine").values()
    cells = [cell for sheet in sheets for cell in sheet.to_numpy().flat if isinstance(cell, float)]
    assert all(pytest.approx(each, rel=1e-9) in cells for each in (area, error, ridge))
    report = (tmp_path / "houses-report.html").read_text(encoding="utf-8")
    assert all(f">{each:.3f}" in report for each in (area, ridge))
    _, printed = run_script((tmp_path / "houses-model.py").read_text(encoding="utf-8"))
    assert all(f"{each:.3f}" in printed for each in (area, ridge))


def test_a_reload_the_upload_limit_and_a_stopped_server(page, app, tmp_path):
    page.goto(app.address)
    opened(page)
    kernel = page.evaluate(
        "JSON.parse(document.querySelector('#jupyter-config-data').text).kernelId"
    )
    state = app.address.replace("?", f"api/kernels/{kernel}?")
    assert requests.get(state, timeout=60).status_code == 200
    page.reload()
    opened(page)
    assert requests.get(state, timeout=60).status_code == 404

    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.UPLOAD.most + 1)
    choose_file(page, tmp_path / "huge.csv")
    expect(page.get_by_role("alert")).to_contain_text("200,000,001 bytes", **PATIENCE)
    expect(page.get_by_role("alert")).to_contain_text("stewart app FILE")
    press(page, "Model")
    opened(page)

    app.process.terminate()
    expect(page.get_by_role("alert")).to_contain_text("The workbench has stopped", **PATIENCE)
    expect(page.locator(".content")).to_have_attribute("inert", "")
