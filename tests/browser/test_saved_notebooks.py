"""What is saved is what was seen: reopened, exported, and with a kernel that is busy or gone."""

import json
import time

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from playwright.sync_api import expect

import stewart_widgets as sw
from tests.browser.chromium import offline_page
from tests.browser.jupyter import PANEL
from tests.browser.widget_view import WidgetView

SLOW = {"timeout": 30_000}
CELLS = [
    "import ipywidgets, stewart_widgets as sw",
    'w = sw.RidgeExplorer(sw.load("bodyfat"), response="bodyfat")\nw',
    'boxed = sw.AngleLab()\nipywidgets.VBox([ipywidgets.Label("In a box"), boxed])',
]
# As from a distant server. A second save meanwhile would find the file changed, and ask the user.
SAVES_ANSWER_LATE = """{
    const send = window.fetch;
    window.fetch = async (request, ...rest) => {
        const response = await send(request, ...rest);
        const isSave = request.method === "PUT" && request.url.includes("/api/contents/");
        if (isSave) await new Promise((done) => setTimeout(done, 3000));
        return response;
    };
}"""


@pytest.fixture(scope="module")
def fit():
    return sw.ridge(sw.load("bodyfat"), response="bodyfat").at(0.0777)


@pytest.fixture(scope="module")
def saved(_jupyter_server, browser):
    """The name of a notebook where λ was typed, and Ctrl+S pressed on a slider."""
    server = _jupyter_server
    with offline_page(browser) as page:
        page.add_init_script(SAVES_ANSWER_LATE)
        name = server.run(page, CELLS)
        explorer, boxed = WidgetView(page), WidgetView(page, 1)
        expect(page.locator(".jp-OutputArea img:visible")).to_have_count(0)
        expect(page.locator(".stewart-widget")).to_have_count(2)
        boxed.press("lam", "End")
        explorer.type("lam", "0,0777")
        explorer.press("lam", "ControlOrMeta+s")  # at once, before Python has rewritten any output
        deadline, file = time.monotonic() + 60, server.root / name
        while "(lam=0.0777" not in file.read_text(encoding="utf-8"):
            assert time.monotonic() < deadline
            page.wait_for_timeout(200)
    server.stop_kernels()
    return name


@pytest.fixture(scope="module")
def executed():
    """As `nbconvert --execute` leaves it, with the widgets' state."""
    sources = [*CELLS, "w.lam, boxed.lam = 0.0777, 10"]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
    return NotebookClient(notebook).execute()


def assert_sliders_as_saved(page, fit):
    explorer, boxed = WidgetView(page), WidgetView(page, 1)
    assert (explorer.value("lam"), boxed.value("lam")) == (0.0777, 10)
    explorer.assert_tables_equal(fit)
    explorer.shows("No kernel")
    explorer.press("lam", "Home")
    explorer.shows("At λ = 0 ")
    expect(page.locator(".stewart-widget:visible")).to_have_count(2)
    expect(page.locator(".jp-OutputArea img:visible")).to_have_count(0)
    expect(page.get_by_text("model not found").locator("visible=true")).to_have_count(0)


def assert_still_as_saved(page):
    pictures = page.locator(".jp-OutputArea img:visible")
    expect(pictures).to_have_count(2, **SLOW)
    assert pictures.first.evaluate("image => image.naturalWidth") > 500
    expect(page.locator(".jp-OutputArea table:visible")).to_have_count(3)
    text = " ".join(page.locator(".jp-OutputArea").all_inner_texts())
    assert "At λ = 0.0777 " in text
    assert not [junk for junk in ("<", "{", "base64") if junk in text]


def test_reopened_with_a_new_kernel(jupyterlab, page, saved, fit):
    jupyterlab.open(page, saved)
    assert_sliders_as_saved(page, fit)


def test_reopened_with_widget_state(jupyterlab, lab_page, executed, fit):
    jupyterlab.open(lab_page, jupyterlab.write(executed))
    assert_still_as_saved(lab_page)  # it is not trusted yet
    lab_page.evaluate("() => { window.jupyterapp.commands.execute('notebook:trust'); }")
    lab_page.get_by_role("button", name="Confirm Trusting").click()
    assert_sliders_as_saved(lab_page, fit)


@pytest.mark.parametrize("sanitised", [False, True])
@pytest.mark.parametrize("source", ["saved", "executed"])
def test_exported(request, _jupyter_server, browser, tmp_path, fit, source, sanitised):
    notebook = request.getfixturevalue(source)
    if source == "saved":
        notebook = nbformat.read(_jupyter_server.root / notebook, 4)
    html, _ = HTMLExporter(sanitize_html=sanitised).from_notebook_node(notebook)
    (tmp_path / "export.html").write_text(html, encoding="utf-8")
    # The export asks for scripts from outside, which an offline page refuses.
    with offline_page(browser) as page:
        page.goto((tmp_path / "export.html").as_uri())
        assert_still_as_saved(page) if sanitised else assert_sliders_as_saved(page, fit)


def test_a_widget_adds_under_a_megabyte_to_a_notebook(executed):
    assert len(json.dumps(executed)) < 1_000_000


def test_a_busy_reloaded_or_dead_kernel_is_named(jupyterlab, lab_page, tmp_path):
    name = jupyterlab.run(lab_page, CELLS[:2])
    view, release = WidgetView(lab_page), tmp_path / "release"
    status = view.root.get_by_role("status")
    # The widget's own messages are held up, as behind a long cell in a kernel with no subshells.
    jupyterlab.execute(
        lab_page,
        f"import os, time\ndef hold(_):\n    while not os.path.exists({str(release)!r}):\n"
        "        time.sleep(0.05)\nw.observe(hold, 'lam')",
    )
    view.press("lam", "ArrowRight", 30)
    expect(status).to_contain_text("Python has not answered", **SLOW)
    release.touch()
    expect(status).to_be_empty(**SLOW)
    assert float(jupyterlab.execute(lab_page, "print(w.fit.lam)")) == view.value("lam") > 1e-4

    jupyterlab.command(lab_page, "docmanager:save")
    jupyterlab.open(lab_page, name)
    view.type("lam", "0.0123")
    view.shows("At λ = 0.0123 ")
    expect(status).to_contain_text("would be saved with the earlier settings", **SLOW)
    expect(lab_page.locator(".stewart-widget")).to_have_count(1)

    lab_page.evaluate(f"() => {PANEL}.sessionContext.restartKernel()")
    expect(status).to_contain_text("No kernel", **SLOW)
    jupyterlab.command(lab_page, "notebook:run-all-cells")
    expect(status).to_be_empty(**SLOW)
    lab_page.evaluate(f"() => {PANEL}.sessionContext.shutdown()")
    view.type("lam", "0.021")
    expect(status).to_contain_text("snaps to the nearest prepared value, 0.02. No kernel", **SLOW)
