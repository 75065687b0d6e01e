"""The notebooks that a reader downloads or starts from."""

import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

from tests.browser.book import PROJECT, chapter_names
from tests.kernels import count_widgets

MYST_SYNTAX = re.compile(r"\{[\w:-]+\}`|^(```|:::)+\{|^\([\w-]+\)=$", re.MULTILINE)


@pytest.mark.parametrize("name", chapter_names())
def test_downloaded_notebook_is_plain_markdown_and_runs(run_notebook, built_book, tmp_path, name):
    path = built_book / f"{name}.html"
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    link = page.select_one("a.btn-download-notebook-button")["href"]
    notebook = nbformat.read(path.parent / link, as_version=4)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert prose.startswith("# ")
    assert MYST_SYNTAX.findall(prose) == []
    code = [cell for cell in run_notebook(notebook, tmp_path).cells if cell.cell_type == "code"]
    assert len(code) >= len(page.select("div.cell"))
    assert all(cell.execution_count for cell in code)


def test_starter_notebook_runs_and_shows_both_widgets(run_notebook, tmp_path):
    starter = nbformat.read(PROJECT / "notebooks" / "start.ipynb", as_version=4)
    assert count_widgets(run_notebook(starter, tmp_path)) == 2


def test_a_notebook_cannot_lean_on_the_one_before(run_notebook, tmp_path):
    first, second = (new_notebook(cells=[new_code_cell(code)]) for code in ("import re", "re"))
    run_notebook(first, tmp_path)
    with pytest.raises(CellExecutionError, match="NameError"):
        run_notebook(second, tmp_path)
