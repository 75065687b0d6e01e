"""Making an assignment: a paper for each student, and the teacher's solutions and key."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import get_args

import joblib

from stewart_widgets.classroom import pages
from stewart_widgets.classroom.answer_values import encodable
from stewart_widgets.classroom.catalogue import select
from stewart_widgets.classroom.key import KEY_FILE, Handout, Key, Paper, read_key
from stewart_widgets.classroom.notebooks import paper_notebook, practice_notebook, setup_code
from stewart_widgets.classroom.problem import Problems
from stewart_widgets.classroom.students import Student, as_class, recognised
from stewart_widgets.errors import StewartError, unknown_name
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.saving import refuse_existing, write_file, write_files

TITLE, PRACTICE_TITLE = "Collinearity: assignment", "Collinearity: practice"
HANDOUTS = get_args(Handout)
PROBLEMS_FOR_A_PROCESS = 3000  # fewer would not repay the seconds that it takes to start

Files = dict[Path, str | bytes]


def _check_handout(handout: str, install: str | None = None) -> None:
    if handout not in HANDOUTS:
        raise unknown_name("format", handout, HANDOUTS)
    if install and handout == "html":
        raise StewartError(
            "A page needs nothing installed. Give an install line only for notebooks."
        )


def _names(student: Student, handout: Handout) -> tuple[Path, Path]:
    """Of the student's paper, and of its solution."""
    name = f"{student.stem}.{handout}"
    return Path("students", name), Path("teacher", "solutions", name)


def _paper(student: Student, problems: Problems) -> Paper:
    """The code is a hash of what the student sees, so it reveals nothing and fits no other key."""
    shown = json.dumps([student.id, setup_code(problems), *map(repr, problems.values())])
    questions = {exercise.name: list(problem.questions) for exercise, problem in problems.items()}
    return Paper(student, f"paper-{hashlib.sha256(shown.encode()).hexdigest()[:12]}", questions)


def _set_in_turn(key: Key, students: list[Student], handout: Handout) -> tuple[list[Paper], Files]:
    exercises, papers, files = select(key.exercises), [], Files()
    write = pages.paper_page if handout == "html" else paper_notebook
    for student in students:
        problems = {exercise: exercise.version(key.seed, student.id) for exercise in exercises}
        papers.append(paper := _paper(student, problems))
        for name, solved in zip(_names(student, handout), (False, True), strict=True):
            files[name] = write(key, paper, problems, solved=solved)
    return papers, files


def _set_papers(key: Key, students: list[Student], handout: Handout) -> tuple[list[Paper], Files]:
    """A paper depends on no other, so a large class is shared among the cores."""
    worth = len(students) * len(key.exercises) // PROBLEMS_FOR_A_PROCESS
    count = max(min(worth, joblib.cpu_count()), 1)
    cuts = pairwise(len(students) * k // count for k in range(count + 1))
    shares = joblib.Parallel(count)(
        joblib.delayed(_set_in_turn)(key, students[start:end], handout) for start, end in cuts
    )
    papers = [paper for own, _ in shares for paper in own]
    return papers, {name: own[name] for _, own in shares for name in own}


@documented
def make(
    students: Iterable[Student | str],
    folder: str | os.PathLike[str],
    *,
    exercises: str | Iterable[str] = (),
    seed: str | int | None = None,
    title: str | None = None,
    format: Handout | None = None,
    install: str | None = None,
    overwrite: bool = False,
) -> list[Path]:
    """Set an assignment, with a different paper for each student.

    It writes ``students/ID.ipynb``, ``teacher/solutions/ID.ipynb`` and ``teacher/key.json``, as
    ``stewart class make`` does. Hand out only the first.

    Parameters
    ----------
    students : list of Student or of str
        From `read_roster`, or a list of ids.
    folder : str or path
        Where to write. It is created if need be.
    $exercises
    seed : str or int, optional
        A secret phrase. With a student's id it fixes their data. By default it is random, and
        is kept in the key.
    title : str, optional
        The heading of each paper.
    format : {"ipynb", "html"}, optional
        Notebooks, which is the default, or pages that need only a browser.
    $install
    overwrite : bool, default False
        Replace the assignment in `folder`, and delete the papers that no longer fit its key. Its
        seed, title, format and install line stay unless you give others.

    Returns
    -------
    list of pathlib.Path
        The papers to hand out.

    Raises
    ------
    StewartError
        If an id is repeated, an exercise is unknown, or `folder` already has an assignment and
        `overwrite` is false.

    See Also
    --------
    add_students : Papers for those who join later.
    grade : Marks what comes back.

    Examples
    --------
    >>> import tempfile
    >>> from stewart_widgets import classroom
    >>> with tempfile.TemporaryDirectory() as course:
    ...     papers = classroom.make(["007", "008"], course, exercises="nudge")
    >>> [paper.name for paper in papers]
    ['007.ipynb', '008.ipynb']
    """
    members, chosen, target = as_class(students), select(exercises), Path(folder).expanduser()
    if seed is not None and not str(seed).strip():
        raise StewartError("The seed is empty. Give a phrase, or leave it out for a random one.")
    refuse_existing(target / KEY_FILE, overwrite=overwrite)
    old = Key(TITLE, secrets.token_hex(16), {}, [])
    with suppress(StewartError):
        old = read_key(target)
    handout = format or old.handout
    _check_handout(handout, install)
    key = Key(
        encodable(title or old.title),
        old.seed if seed is None else encodable(str(seed)),
        {exercise.name: exercise.title for exercise in chosen},
        [],
        handout,
        encodable(old.install if install is None else install),
    )
    papers, files = _set_papers(key, members, handout)
    codes = {paper.code for paper in papers}
    lapsed = (paper.student for paper in old.papers if paper.code not in codes)
    stale = {name for each in lapsed for kind in HANDOUTS for name in _names(each, kind)}
    files = {KEY_FILE: replace(key, papers=papers).to_json(), **files}
    write_files(target, files, overwrite=overwrite, remove=sorted(stale - files.keys()))
    return [target / _names(student, handout)[0] for student in members]


@documented
def add_students(
    students: Iterable[Student | str],
    folder: str | os.PathLike[str],
    *,
    format: Handout | None = None,
) -> list[Path]:
    """Give papers to those students who have none yet.

    Other papers stay as they are, and one key marks them all.

    Parameters
    ----------
    students : list of Student or of str
        The newcomers, or the whole new roster.
    folder : str or path
        The folder that `make` wrote.
    format : {"ipynb", "html"}, optional
        By default the assignment's own. If you name one, each of `students` who lacks their paper
        in that format gets it too, so one class can have both notebooks and pages.

    Returns
    -------
    list of pathlib.Path
        The new papers to hand out.

    Raises
    ------
    StewartError
        If `folder` has no key, or a new paper would replace a file that the key does not list.

    See Also
    --------
    make : Sets the assignment.

    Examples
    --------
    >>> import tempfile
    >>> from stewart_widgets import classroom
    >>> with tempfile.TemporaryDirectory() as course:
    ...     papers = classroom.make(["007"], course, exercises="nudge")
    ...     [paper.name for paper in classroom.add_students(["007", "008"], course)]
    ['008.ipynb']
    """
    key, target, members = read_key(folder), Path(folder).expanduser(), as_class(students)
    _check_handout(handout := format or key.handout)
    codes = {paper.student: paper.code for paper in key.papers}
    known = recognised(members, list(codes))
    newcomers = [each for each, old in zip(members, known, strict=True) if not old]
    as_class([*codes, *newcomers])
    for name in (target / name for each in newcomers for name in _names(each, handout)):
        if os.path.lexists(name):
            raise StewartError(f"{name} exists but is not in the key. Move it away.")
    lacking = [
        each
        for each in dict.fromkeys(filter(None, known if format else ()))
        if not os.path.lexists(target / _names(each, handout)[0])
    ]
    papers, files = _set_papers(key, lacking + newcomers, handout)
    for paper in papers[: len(lacking)]:
        if paper.code != codes[paper.student]:
            raise StewartError(
                f"This version of the package sets {paper.student} another paper than the key's. "
                "Make a new assignment in this format."
            )
    if newcomers:
        everyone = [*key.papers, *papers[len(lacking) :]]
        files = {KEY_FILE: replace(key, papers=everyone).to_json(), **files}
    write_files(target, files, overwrite=True)
    return [target / _names(paper.student, handout)[0] for paper in papers]


@documented
def write_practice(
    path: str | os.PathLike[str],
    *,
    exercises: str | Iterable[str] = (),
    format: Handout | None = None,
    install: str | None = None,
    overwrite: bool = False,
) -> Path:
    """Write the book's versions of the exercises, for practice.

    They are not marked, and have self-checks and folded solutions.

    Parameters
    ----------
    path : str or path
        Ends in ``.ipynb`` for a notebook, or ``.html`` for a page.
    $exercises
    format : {"ipynb", "html"}, optional
        If given, the ending must agree with it.
    $install
    $overwrite

    Returns
    -------
    pathlib.Path
        The file that was written.

    Raises
    ------
    StewartError
        If the ending or an exercise is unknown, or the file is there and `overwrite` is false.

    See Also
    --------
    make : A marked version for each student.
    practice : One exercise, at the prompt.

    Examples
    --------
    >>> import tempfile
    >>> from stewart_widgets import classroom
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     classroom.write_practice(f"{folder}/week1.ipynb", exercises="nudge").name
    'week1.ipynb'
    """
    name, endings = Path(path).name, [format] if format else HANDOUTS
    handout = format or Path(path).suffix.lower()[1:]
    if not name.lower().endswith(tuple(f".{each}" for each in endings)):
        raise StewartError(f"The name must end in .{' or .'.join(endings)}, unlike {name!r}.")
    _check_handout(handout, install)
    problems = {exercise: exercise.practice() for exercise in select(exercises)}
    if handout == "html":
        return write_file(path, pages.practice_page(PRACTICE_TITLE, problems), overwrite=overwrite)
    notebook = practice_notebook(PRACTICE_TITLE, problems, install or "")
    return write_file(path, notebook, overwrite=overwrite)
