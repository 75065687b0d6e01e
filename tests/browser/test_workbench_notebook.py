"""The workbench in JupyterLab, under either version of ipywidgets."""

import pandas as pd
from playwright.sync_api import expect

import stewart_widgets as sw
from tests.browser.test_workbench import PATIENCE, answered, choose_file, opened, press


def test_a_large_upload_arrives_and_the_model_goes_back_to_python(lab_page, jupyterlab, tmp_path):
    pd.concat([sw.load("bodyfat")] * 30_000).to_csv(path := tmp_path / "large.csv", index=False)
    assert path.stat().st_size > 11 * 2**20  # Jupyter's server drops a message above 10 MB
    jupyterlab.run(lab_page, ["import stewart_widgets as sw\nbench = sw.Workbench()\nbench"])
    opened(lab_page)
    choose_file(lab_page, path)
    expect(lab_page.get_by_text("large.csv: 600,000 rows")).to_be_visible(**PATIENCE)
    # Typed in a cell's output, these keys could be taken as shortcuts that delete the cell.
    lab_page.get_by_label("Missing values").press_sequentially("dd")
    lab_page.keyboard.press("Enter")
    expect(lab_page.get_by_role("button", name="Remove dd")).to_be_visible(**PATIENCE)
    press(lab_page, "Model")
    lab_page.get_by_label("Role of bodyfat").select_option(label="response")
    answered(lab_page)
    press(lab_page, "Remedies")
    press(lab_page, "Drop thigh")
    said = jupyterlab.execute(lab_page, "print(bench.design.formula, bench.design.n)")
    assert said == "bodyfat ~ triceps + midarm 600000"
    press(lab_page, "Take away")
    with lab_page.expect_download() as download:
        press(lab_page, "Python script")
    assert "'bodyfat ~ triceps + midarm'" in download.value.path().read_text(encoding="utf-8")

    jupyterlab.stop_kernels()
    expect(lab_page.locator(".stopped")).to_contain_text("Run the cell again", **PATIENCE)
