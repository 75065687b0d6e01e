"""Marking: each returned file against the stored key. No exercise is built again."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from stewart_widgets.classroom.gradebook import Gradebook
from stewart_widgets.classroom.key import KEY_FILE, Paper, read_key
from stewart_widgets.classroom.owners import Owners
from stewart_widgets.classroom.platforms.importing import Export
from stewart_widgets.classroom.results import Result, Status
from stewart_widgets.classroom.submissions import Submission, read_submissions
from stewart_widgets.classroom.written import apply_marks, read_rows
from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import listed

StrPath = str | os.PathLike[str]


def _unmarked(paper: Paper, broken: list[Submission], foreign: list[Submission]) -> Result:
    status: Status = "corrupt" if broken else "wrong paper" if foreign else "missing"
    return Result(paper, status, file=str((broken or foreign)[0].path) if broken or foreign else "")


def _account(file: Submission) -> str:
    return file.upload.account if file.upload else ""


def _marked(paper: Paper, sound: list[Submission], owners: Owners) -> Result:
    def score(file: Submission) -> int:
        return Result(paper, "marked", file.answers).score

    def standing(file: Submission) -> tuple[bool, bool]:
        is_sender = owners.sender(file) is paper
        return is_sender, is_sender or owners.named(file) in (None, paper)

    def precedence(file: Submission) -> tuple[object, ...]:
        return bool(file.answers and file.answers.given), file.lateness

    # A file that came through no platform, such as one sent by mail, may be the student's too.
    best = max(map(standing, sound))
    attempts = defaultdict(list)
    for each in sorted(sound, key=lambda each: (precedence(each), each.path)):
        if standing(each) == best:
            attempts[_account(each)].append(each)
    # Between users who cannot be told apart, no one's copy may lower another's mark.
    file = max((each[-1] for each in attempts.values()), key=score)
    senders = sorted(filter(None, attempts))
    others = [each for each in sound if each is not file]
    renamed = owners.sender(file) is not paper and owners.named(file) is not paper
    status: Status = "duplicated" if others else "renamed" if renamed else "marked"
    result = Result(paper, "disputed" if senders[1:] else status, file.answers, str(file.path))
    if senders[1:]:
        result.notes.append(
            f"Handed in by {listed(senders)}, and the roster does not say which is this student. "
            "The best was marked."
        )
    if renamed:
        result.notes.append(f"Handed out as {paper.student.stem}.")
    if not file.code:
        result.notes.append("It has lost its paper code, so it was matched by its name.")
    own = attempts[_account(file)]
    undated = any(each.upload and each.upload.attempt is None for each in own)
    if own[1:] and (undated or precedence(own[-2]) == precedence(file)):
        result.notes.append("It is not clear which attempt is the last.")
    result.notes += [
        f"Also found: {each.path}, which would score {score(each)}." for each in others
    ]
    return result


def _result(paper: Paper, files: list[Submission], owners: Owners) -> Result:
    own = [file for file in files if file.code in ("", paper.code)]
    foreign = [file for file in files if file.code not in ("", paper.code)]
    sound, broken = [file for file in own if file.answers], [file for file in own if file.fault]
    result = _marked(paper, sound, owners) if sound else _unmarked(paper, broken, foreign)
    result.notes += [f"{file.path} {file.fault}." for file in broken if file.is_work or not sound]
    for file in foreign:
        owner = owners.by_code.get(file.code)
        whose = f"the paper of {owner.student}" if owner else "from another assignment"
        result.notes.append(f"{file.path} is {whose}.")
    return result


def _why_unmatched(file: Submission, owners: Owners) -> str:
    if owner := owners.by_code.get(file.code):
        return f"It is the paper of {owner.student}, handed in by someone not on the roster."
    if file.code:
        return "It is from another assignment."
    return f"It {file.fault or 'has no paper code'}, and its name points to no one student."


@documented
def grade(
    assignment: StrPath,
    submissions: StrPath,
    *,
    written: StrPath | Iterable[StrPath] | None = None,
    gradebook: StrPath | None = None,
    column: str | None = None,
    encoding: str | None = None,
) -> Gradebook:
    """Mark returned notebooks and files of answers against the key. No code in them is run.

    A file belongs to the student who handed it in, where a platform's name for it says who that
    was; else to the owner of the paper code inside it; else to the student whom it is named after.
    Of several, the last attempt that holds any answer is marked. No file can stop the rest.

    Parameters
    ----------
    assignment : str or path
        The folder that `make` wrote.
    submissions : str or path
        A folder, which may have subfolders, or a ZIP file.
    written : str, path or a list of them, optional
        The sheet or sheets of written answers from earlier runs, with your marks and comments
        added. They are only read.
    gradebook : str or path, optional
        A platform's export of its gradebook. `Gradebook.save` then writes a copy with the marks.
    column : str, optional
        The assignment's name in that gradebook. By default its title.
    encoding : str, optional
        The code page of those files, where they are not Unicode, such as ``"cp1250"``.

    Returns
    -------
    Gradebook
        The marks. Nothing is written until you `save` it.

    Raises
    ------
    StewartError
        If `assignment` has no key, or `submissions` holds the key or has nothing to mark.

    See Also
    --------
    make : Sets the assignment.

    Examples
    --------
    $marked_course
    >>> marks.to_frame()[["id", "status", "score"]].to_dict("records")
    [{'id': '007', 'status': 'marked', 'score': 0}]
    """
    folder, source = Path(assignment).expanduser(), Path(submissions).expanduser()
    key = read_key(folder)
    if (folder / KEY_FILE).resolve().is_relative_to(source.resolve()):
        raise StewartError(
            f"{source} holds the key and your solutions. Put the returned files in a folder of "
            "their own."
        )
    if column is not None and gradebook is None:
        raise StewartError("A column was named, but no gradebook to put it in. Give both.")
    named = [written] if isinstance(written, str | os.PathLike) else written or ()
    sheets = list(dict.fromkeys(Path(each).expanduser() for each in named))
    rows = [row for sheet in sheets for row in read_rows(sheet, encoding)]
    export = None if gradebook is None else Export(gradebook, key, encoding)
    owners, files, unmatched = Owners(key, export.students if export else {}), defaultdict(list), {}
    passed_on = defaultdict(list)
    for file in read_submissions(source, key):
        codes = owners.concerned(file)
        for code in codes:
            files[code].append(file)
        if file.code not in codes:
            passed_on[file.code].append(f"Someone else handed in this paper, as {file.path}.")
        if not codes and (file.answers or file.path.suffix):
            unmatched[str(file.path)] = _why_unmatched(file, owners)
    if not files and not unmatched:
        raise StewartError(
            f"There are no notebooks or files of answers in {source}. Check the path."
        )
    results = [_result(paper, files[paper.code], owners) for paper in key.papers]
    for result in results:
        result.notes += passed_on[result.paper.code]
    seen = apply_marks(rows, results)
    copy = export.with_marks(results, column) if export else None
    return Gradebook(key, results, unmatched, sheets, seen, copy, rows)
