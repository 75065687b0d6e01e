"""A student's notebook, run and saved by JupyterLab itself, is marked."""

import shutil

import nbformat
from playwright.sync_api import expect

from stewart_widgets import classroom


def test_answers_saved_by_jupyterlab_are_marked(lab_page, jupyterlab, tmp_path):
    student = classroom.Student("007", "<b>Zoë</b> $x$")
    (path,) = classroom.make([student], tmp_path / "hw", exercises="mystery-dependency", seed="s")
    working = "largest_vif=np.linalg.inv(data.corr()).diagonal().max()"
    text = path.read_text(encoding="utf-8").replace("largest_vif=None", working)
    name = jupyterlab.run(lab_page, nbformat.reads(text, as_version=4))
    notebook = lab_page.locator(".jp-Notebook")
    expect(notebook).to_contain_text("For <b>Zoë</b> $x$ (007)")
    jupyterlab.command(lab_page, "docmanager:save")

    (tmp_path / "returned").mkdir()
    shutil.copy(jupyterlab.root / name, tmp_path / "returned" / "007.ipynb")
    (result,) = classroom.grade(tmp_path / "hw", tmp_path / "returned").results
    assert (result.status, result.score) == ("marked", 1)
