"""From a roster to marks through the command, with the notebooks run in a real kernel."""

import copy
import shutil

import nbformat
import pandas as pd
import pytest

from stewart_widgets import classroom
from tests.classroom.helpers import run


@pytest.fixture
def executed(run_notebook):
    def run_afresh(path, folder):
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        for cell in notebook.cells:
            cell.get("outputs", []).clear()
        return run_notebook(notebook, folder)

    return run_afresh


def test_solutions_score_full_marks_blanks_nothing_and_copies_fail(executed, tmp_path):
    roster, homework, returned = (tmp_path / name for name in ("roster.csv", "hw", "returned"))
    roster.write_text("Student ID,Name\n001,Zoë\n002,Blank\n003,Copier\n", encoding="utf-8")
    returned.mkdir()
    run("make", roster, "-o", homework, "-e", "all", "--seed", "a course seed")

    solved = executed(homework / "teacher/solutions/001.ipynb", returned)
    blank = executed(homework / "students/002.ipynb", returned)
    copied = nbformat.read(homework / "students/003.ipynb", as_version=4)
    copied.cells += [copy.copy(cell) for cell in solved.cells if "record(" in cell.source]
    for number, cell in enumerate(copied.cells):
        cell.id = str(number)
    for name, notebook in {"001": solved, "002": blank, "003": copied}.items():
        nbformat.write(notebook, returned / f"{name}.ipynb")
    shutil.rmtree(homework / "teacher/solutions")

    assert "Marked 3 of 3" in run("grade", homework, returned, "-o", tmp_path / "grades.csv")
    grades = pd.read_csv(tmp_path / "grades.csv", dtype={"id": str}, index_col="id")
    assert grades["status"].tolist() == ["marked"] * 3
    assert grades["note"].isna().all()
    assert grades.loc["001", "score"] == grades.loc["001", "out_of"] > 50
    assert grades.loc["002", "score"] == 0
    assert grades.loc["003", "score"] <= 3  # about one answer in fifty fits by chance
    assert "No answer" not in (tmp_path / "grades-feedback/001.txt").read_text(encoding="utf-8")
    assert "That is not the answer" in (tmp_path / "grades-feedback/003.txt").read_text("utf-8")


def test_the_practice_notebook_runs_and_checks(executed, tmp_path):
    run("practice", "-o", tmp_path / "p.ipynb", "-e", "diagnosing")
    path = tmp_path / "p.ipynb"
    attempt = "largest_vif=sw.diagnose(data).vif.max()"
    path.write_text(path.read_text("utf-8").replace("largest_vif=None", attempt), "utf-8")
    shown = str([cell.get("outputs") for cell in executed(path, tmp_path).cells])
    assert "largest_vif: Right." in shown
    assert "members: No answer yet." in shown


@pytest.mark.parametrize("kind", ["paper", "practice"])
def test_after_run_all_no_cell_sees_another_exercises_data(executed, tmp_path, kind):
    names = "mystery-dependency, nudge, fewer-women"
    if kind == "paper":
        (path,) = classroom.make(["007"], tmp_path, exercises=names)
    else:
        path = classroom.write_practice(tmp_path / "p.ipynb", exercises=names)
    notebook = nbformat.read(path, as_version=4)
    first, without, _ = (cell.source for cell in notebook.cells if "# Your working" in cell.source)
    (answering,) = (cell.source for cell in notebook.cells if "largest_vif=None" in cell.source)
    last_first = [
        first + "print(list(data))",
        without + "print(data)",
        answering + "\nprint(list(data))",
    ]
    for source in last_first:
        notebook.cells += map(nbformat.v4.new_code_cell, ["data = 'stale'", source])
    nbformat.write(notebook, path)
    cells = executed(path, tmp_path).cells[-5::2]
    shown = ["".join(each.text for each in cell.outputs).splitlines()[-1] for cell in cells]
    assert shown == [columns := str(["x1", "x2", "x3", "x4", "x5"]), "None", columns]


def test_the_list_names_what_make_takes():
    assert " * mystery-dependency " in run("list")


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [([], 1, "--no-header"), (["--no-header"], 0, "ab1.ipynb and ab2.ipynb"),
     (["--add", "--seed", "x"], 2, "--add keeps"), (["--no-header", "--add"], 1, "key.json")],
)  # fmt: skip
def test_messages_speak_of_options(tmp_path, options, status, message):
    (tmp_path / "r.txt").write_text("ab1\nab2\n")
    assert message in run(
        "make", tmp_path / "r.txt", "-o", tmp_path / "hw", *options, status=status
    )
