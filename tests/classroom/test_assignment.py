import json
import re
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import stewart_widgets as sw
from stewart_widgets import classroom
from stewart_widgets.classroom.key import read_key
from stewart_widgets.classroom.questions import Number, Written


def contents(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_students_notebook_gives_nothing_away(tmp_path):
    (path,) = classroom.make(["007"], tmp_path, exercises="all", seed="open sesame")
    notebook = nbformat.read(path, as_version=nbformat.NO_CONVERT)
    nbformat.validate(notebook)
    assert not re.search(r"sesame|\.check\(|practice\(|seed", path.read_text(encoding="utf-8"))
    assert not any(cell.get("outputs") for cell in notebook.cells)
    text = "\n".join(cell.source for cell in notebook.cells if "TABLES" not in cell.source)
    sections = text.split("## Exercise ")[1:]
    for section, questions in zip(
        sections, read_key(tmp_path).papers[0].questions.values(), strict=True
    ):
        for question in questions:
            if isinstance(question, Number | Written):
                assert question.answer[:40] not in section


def test_a_paper_does_not_depend_on_the_rest_of_the_class(tmp_path):
    (alone,) = classroom.make(["b"], tmp_path / "one", seed=1)
    first, among = classroom.make(["a", "b"], tmp_path / "two", seed="1")
    assert alone.read_bytes() == among.read_bytes() != first.read_bytes()


def test_the_seed_is_random_unless_given(tmp_path):
    made = [classroom.make(["a"], tmp_path / name, exercises="nudge")[0] for name in "xy"]
    assert made[0].read_bytes() != made[1].read_bytes()


def test_no_id_writes_outside_the_folder(tmp_path):
    ids = ["../../x", str(tmp_path / "y"), "..", "C:\\z", "a/b", "NUL", "é" * 300]
    classroom.make(ids, tmp_path / "deep" / "out", exercises="nudge")
    parents = [Path(name).parent.as_posix() for name in contents(tmp_path)]
    assert parents.count("deep/out/students") == parents.count("deep/out/teacher/solutions") == 7
    assert len(parents) == 15


def test_names_and_titles_stay_text(tmp_path):
    awkward = "<img src=x> *a* [b](c) `d` $e$ \\(f\\) &amp;"
    student = classroom.Student("1", awkward)
    (path,) = classroom.make([student], tmp_path, exercises="nudge", title=f"{awkward}\n# x")
    source = json.loads(path.read_bytes())["cells"][0]["source"]
    page = BeautifulSoup(MarkdownIt().render(source), "html.parser")
    assert page.h1.text == f"{awkward} # x"
    assert page.p.text.startswith(f"For {awkward} (1).")
    assert "$" not in source


@pytest.mark.parametrize("kept", ["teacher/key.json", "students/008.ipynb"])
def test_nothing_is_written_if_any_file_exists(tmp_path, kept):
    (tmp_path / kept).parent.mkdir()
    (tmp_path / kept).write_text("mine")
    with pytest.raises(sw.StewartError, match="already exists"):
        classroom.make(["007", "008"], tmp_path, exercises="nudge")
    assert contents(tmp_path) == {kept: b"mine"}


def test_a_full_disk_leaves_the_old_assignment_whole(course, monkeypatch):
    before, write = contents(course.folder), Path.write_bytes

    def fail_on_the_third(path, content):
        if path.name == "2":
            raise OSError(28, "No space left on device")
        write(path, content)

    monkeypatch.setattr(Path, "write_bytes", fail_on_the_third)
    with pytest.raises(sw.StewartError, match="No space"):
        classroom.make(["007", "008"], course.folder, exercises="nudge", overwrite=True)
    assert contents(course.folder) == before


@pytest.mark.parametrize("fault", [KeyboardInterrupt, PermissionError])
def test_an_interruption_never_leaves_a_key_beside_other_papers(course, monkeypatch, fault):
    before, replace, moves = contents(course.folder), Path.replace, []

    def interrupted(path, target):
        moves.append(path)
        if len(moves) == stop:
            raise fault
        replace(path, target)
        now = {
            name: each for name, each in contents(course.folder).items() if ".stewart" not in name
        }
        assert "teacher/key.json" not in now or now == before  # as a power cut would leave it

    monkeypatch.setattr(Path, "replace", interrupted)
    for stop in range(1, 13):  # noqa: B007  # seven files go, and five come
        moves.clear()
        with pytest.raises((KeyboardInterrupt, sw.StewartError)):
            classroom.make(["007", "008"], course.folder, exercises="nudge", overwrite=True)
        assert contents(course.folder) == before


@pytest.mark.parametrize(
    ("spec", "line"),
    [("stewart-widgets", "stewart-widgets"), ("!pip install a b==1", 'a b==1'),
     ("a[lab] >= 0.2", '"a[lab] >= 0.2"'), ("-U 'a>=1'", '-U "a>=1"'),
     ("a @ git+https://example.org/a.git#egg=a", '"a @ git+https://example.org/a.git#egg=a"')],
)  # fmt: skip
def test_the_install_line_comes_first_for_latecomers_too(tmp_path, spec, line):
    made = classroom.make(["a"], tmp_path, exercises="nudge", install=spec)
    made += classroom.add_students(["b"], tmp_path)
    made.append(classroom.write_practice(tmp_path / "p.ipynb", exercises="nudge", install=spec))
    for path in made:
        first = next(cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
        assert first.source.endswith(f"\n%pip install -q {line}")


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_a_private_key_stays_private(course):
    key = course.folder / "teacher/key.json"
    key.chmod(0o600)
    classroom.add_students(["010"], course.folder)
    assert '"010"' in key.read_text(encoding="utf-8")
    assert key.stat().st_mode & 0o777 == 0o600


def test_overwriting_keeps_the_seed_and_drops_only_leavers_notebooks(course):
    (course.folder / "students/notes.txt").write_text("mine")
    before = course.blank("008")
    classroom.make(["008"], course.folder, exercises="two-predictors, nudge", overwrite=True)
    assert course.blank("008") == before
    assert sorted(contents(course.folder / "students")) == ["008.ipynb", "notes.txt"]


def test_latecomers_are_added_without_touching_the_rest(course):
    before = contents(course.folder / "students")
    assert [path.name for path in classroom.add_students(["007", "010"], course.folder)] == [
        "010.ipynb"
    ]
    assert contents(course.folder / "students").items() > before.items()
    assert classroom.add_students(["010"], course.folder) == []
    gradebook = classroom.grade(course.folder, course.folder / "teacher/solutions")
    assert [result.score for result in gradebook.results] == [5] * 4


@pytest.mark.parametrize(
    ("students", "options", "message"),
    [([], {}, "no students"), ("roster.csv", {}, "read_roster"), ([7], {}, "as text"),
     (["a"], {"seed": " "}, "seed is empty"), (["a"], {"exercises": "ridg"}, "Did you mean"),
     (["a"], {"format": "pdf"}, "no format"), (["a"], {"install": "a\nb"}, "one line"),
     (["a"], {"format": "html", "install": "a"}, "needs nothing installed")],
)  # fmt: skip
def test_refusals_write_nothing(tmp_path, students, options, message):
    with pytest.raises(sw.StewartError, match=message):
        classroom.make(students, tmp_path / "out", **options)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("handout", ["ipynb", "html"])
def test_several_processes_write_the_same_files_as_one(tmp_path, monkeypatch, handout):
    def made(name):
        folder = tmp_path / name
        chosen = {"exercises": "nudge,mystery-dependency", "seed": "shared", "format": handout}
        classroom.make(["a", "b", "c"], folder, **chosen)
        return contents(folder)

    alone = made("alone")
    monkeypatch.setattr("stewart_widgets.classroom.assignment.PROBLEMS_FOR_A_PROCESS", 1)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    monkeypatch.setattr("stewart_widgets.classroom.problem.MOST_DRAWS", 0)  # so none is set here
    assert made("shared") == alone
    assert len(alone) == 7
