"""A class's marks, and the files that hold them."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pandas as pd

from stewart_widgets.classroom.code_pages import UNDECLARED
from stewart_widgets.classroom.edits import Edits, name_to_keep
from stewart_widgets.classroom.key import Key
from stewart_widgets.classroom.platforms.importing import ImportFile
from stewart_widgets.classroom.questions import WRONG
from stewart_widgets.classroom.results import Result, marks_given
from stewart_widgets.classroom.sheets import find_sheets
from stewart_widgets.classroom.written import PaperPlace, SheetRow, read_rows, written_sheet
from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.display import Displayed
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import counted, listed
from stewart_widgets.formatting.tables import Summary
from stewart_widgets.saving import refuse_existing, write_files
from stewart_widgets.views.exports.spreadsheets import csv_bytes, xlsx_bytes

PROSE_COLUMNS = ("answer", "comment", "model_answer", "prompt", "note")


def _sheet(table: pd.DataFrame, ending: str) -> bytes:
    cells = table.astype(object).where(table.notna(), "")
    rows = [list(table.columns), *cells.to_numpy().tolist()]
    return csv_bytes(rows) if ending == ".csv" else xlsx_bytes(rows, wrapped=PROSE_COLUMNS)


def _marked(rows: Iterable[SheetRow]) -> set[tuple[PaperPlace, str]]:
    return {(row.paper_place, row.stamp) for row in rows if row.mark or row.comment}


def _refuse_to_lose_marks(path: Path, counted: Iterable[SheetRow]) -> None:
    """Unless all its marked answers are marked in `counted`. An unreadable sheet may hold some."""
    state = "has been edited, and may hold your marks"
    with suppress(StewartError):
        if _marked(read_rows(path, UNDECLARED)) <= _marked(counted):
            return
        state = "holds your marks"
    raise StewartError(
        f"{path} {state}, which would not be counted. Pass it as written (--written on the "
        "command line), or move it away. Nothing was written."
    )


def _written_beside(marks: Path) -> list[Path]:
    """The sheets of written answers from earlier runs, in whichever form they were saved."""
    name = re.compile(rf"{re.escape(marks.stem)}-written(-\d+)?\.(?i:csv|xlsx?|ods)")
    return sorted(each for each in marks.parent.glob("*") if name.fullmatch(each.name))


def _scored(marks: Path) -> set[str]:
    """The ids that have a score in an earlier file of marks."""
    sheets = []
    with suppress(StewartError):
        sheets = find_sheets(marks, lambda row: row[:4] == ["id", "name", "status", "score"])
    return {row[0].removeprefix("'") for sheet in sheets for row in sheet.body if row[3]}


def _is_among(path: Path, files: Sequence[Path]) -> bool:
    return path.exists() and any(each.exists() and path.samefile(each) for each in files)


@documented
@dataclass(frozen=True, eq=False, repr=False)
class Gradebook(Displayed):
    """A class's marks, and what became of each file.

    `grade` returns it. It displays the mean score, the cases to look at, and the usual mistakes.

    Attributes
    ----------
    results : list
        One for each student, in the roster's order, with `status`, `score`, `checks` and `notes`.
    unmatched : dict
        Why each remaining file could be given to nobody.
    marked_sheets : list of Path
        Where the marks for written answers came from.

    Methods
    -------
    save
    to_frame
    written_answers
    mistakes

    See Also
    --------
    grade : Makes it.

    Examples
    --------
    $marked_course
    >>> [(result.status, result.score) for result in marks.results]
    [('marked', 0)]
    """

    key: Key
    results: list[Result]
    unmatched: dict[str, str]
    marked_sheets: Sequence[Path] = ()
    in_sheets: Collection[PaperPlace] = ()
    for_import: ImportFile | None = None
    sheet_rows: Sequence[SheetRow] = ()

    def _row(self, result: Result) -> dict[str, object]:
        paper, notes = result.paper, [*result.notes, *(each.text for each in result.remarks)]
        row = {"id": paper.student.id, "name": paper.student.name, "status": result.status}
        written = {"written": result.written_score, "total": result.total}
        scores = {"score": result.score, **result.scores, **written} if result.answers else {}
        return {
            **row,
            **scores,
            "out_of": paper.out_of,
            "file": result.file,
            "note": " ".join(notes),
        }

    @documented
    def to_frame(self) -> pd.DataFrame:
        """Give the table of marks.

        Returns
        -------
        DataFrame
            A row for each student, then for each unmatched file: ``id``, ``name``, ``status``,
            ``score``, ``out_of``, each exercise's score, ``file`` and ``note``. With marks for
            written answers, also ``written`` and ``total``. Only marked rows have scores.

        Examples
        --------
        $marked_course
        >>> list(marks.to_frame())
        ['id', 'name', 'status', 'score', 'out_of', 'nudge', 'file', 'note']
        """
        strays = [
            {"id": "", "name": "", "status": "unmatched", "file": file, "note": note}
            for file, note in self.unmatched.items()
        ]
        totals = ["written", "total"] if self.marked_sheets else []
        columns = ["id", "name", "status", "score", "out_of", *totals, *self.key.exercises]
        table = pd.DataFrame([*map(self._row, self.results), *strays])
        table = table.reindex(columns=[*columns, "file", "note"])
        return table.astype(dict.fromkeys(["score", "out_of", *self.key.exercises], "Int64"))

    @documented
    def written_answers(self) -> pd.DataFrame:
        """Gather the written answers, which you mark yourself.

        Returns
        -------
        DataFrame
            Every written answer beside its model, with columns for a mark and a comment.

        Examples
        --------
        $marked_course
        >>> len(marks.written_answers())
        0
        """
        return written_sheet(self.key, self.results)

    @documented
    def mistakes(self) -> list[tuple[str, int]]:
        """Count the mistakes that the exercises recognise.

        Returns
        -------
        list of tuple
            Each mistake in words and how many students made it, commonest first.

        Examples
        --------
        $marked_course
        >>> marks.mistakes()  # a blank is no mistake
        []
        """
        made = Counter(
            f"{exercise}, {name}: {check.message}"
            for result in self.results
            for exercise, checks in result.checks.items()
            for name, check in checks.items()
            if check.outcome == "wrong" and check.message != WRONG
        )
        return made.most_common()

    def summary(self, *, full: bool = False) -> Summary:
        marked = [result for result in self.results if result.answers]
        opening = f"Marked {len(marked):,} of {counted(len(self.results), 'student')}."
        if marked:
            mean = sum(result.score for result in marked) / len(marked)
            opening += f" The mean score is {mean:.1f} out of {marked[0].paper.out_of}."
        cases: dict[str, list[str]] = {}
        for result in self.results:
            if result.status != "marked":
                cases.setdefault(result.status, []).append(result.paper.student.id)
            for trouble in dict.fromkeys(remark.trouble for remark in result.remarks):
                cases.setdefault(trouble, []).append(result.paper.student.id)
        cases["unmatched"] = list(self.unmatched)
        notes = [
            f"{case.capitalize()}: {listed(names, len(names) if full else 8)}."
            for case, names in cases.items()
            if names
        ]
        notes += [
            f"Your marks for {', '.join(place)} run from {min(marks):g} to {max(marks):g}."
            for place, marks in marks_given(self.results).items()
        ]
        notes += self.for_import.notes if self.for_import else []
        usual = [f"{many} students, in {what}" for what, many in self.mistakes() if many > 1]
        return Summary(
            self.key.title, paragraphs=(opening, *notes), notes=tuple(usual if full else usual[:3])
        )

    def _sheet_to_mark(self, marks: Path) -> tuple[Path, pd.DataFrame]:
        """A sheet that was handed back is never written to. Answers that it lacks go in another."""
        for number in count(1):
            path = marks.with_stem(f"{marks.stem}-written{f'-{number}' * (number > 1)}")
            if not _is_among(path, self.marked_sheets):
                break
        return path, written_sheet(self.key, self.results, self.in_sheets if number > 1 else ())

    def _to_keep(
        self, marks: Path, sheets: Mapping[Path, bytes], edits: Edits
    ) -> Iterator[tuple[Path, str]]:
        """Each sheet that holds something which its new content lacks, and what."""
        for sheet, content in sheets.items():
            if edits.would_lose(sheet, content):
                yield sheet, "which may hold your edits"
            elif sheet == marks:
                now = {each.paper.student.id for each in self.results if each.answers}
                if gone := sorted(_scored(marks) - now):
                    yield sheet, f"which alone has marks for {listed(gone, 3)}"

    @documented
    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> dict[str, Path]:
        """Write the marks to a file, and the feedback and written answers beside it.

        For grades.csv those are the folder grades-feedback and the sheet grades-written.csv. The
        copy of a platform's gradebook is grades-gradebook.csv.

        Parameters
        ----------
        path : str or path
            Ends in ``.csv`` or ``.xlsx``.
        overwrite : bool, default False
            Whether to replace an earlier run's files. Even then, a copy is kept of one that a
            person has edited, or that has marks for students who now have none.

        Returns
        -------
        dict
            The path of each thing written, under a few words for it.

        Raises
        ------
        StewartError
            If the ending is unknown, a file is there and `overwrite` is false, or marks that you
            gave would be lost.

        Examples
        --------
        $marked_course
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     marks.save(f"{folder}/grades.csv")["feedback"].name
        'grades-feedback'
        """
        marks = Path(path).expanduser()
        if (ending := marks.suffix.lower()) not in (".csv", ".xlsx"):
            raise StewartError(f"The file of marks must end in .csv or .xlsx, not {marks.name!r}.")
        feedback, edits = marks.with_name(f"{marks.stem}-feedback"), Edits(marks)
        saved, inputs = {"marks": marks, "feedback": feedback}, list(self.marked_sheets)
        sheets = {marks: _sheet(self.to_frame(), ending)}
        sheet, written = self._sheet_to_mark(marks)
        if len(written):
            saved["written answers"], sheets[sheet] = sheet, _sheet(written, ending)
        if copy := self.for_import:
            target = marks.with_name(f"{marks.stem}-gradebook{copy.ending}")
            saved["gradebook to import"], sheets[target] = target, copy.content
            inputs.append(copy.export)
        for target in (each for each in sheets if _is_among(each, inputs)):
            raise StewartError(f"Marking reads {target}. Choose another name for the marks.")
        letters = {
            feedback / f"{result.paper.student.stem}.txt": result.feedback(self.key).encode()
            for result in self.results
        }
        files = sheets | letters
        for target in files:
            refuse_existing(target, overwrite=overwrite)
        for left_out in (each for each in _written_beside(marks) if not _is_among(each, inputs)):
            if edits.touched(left_out) or not self.marked_sheets:
                _refuse_to_lose_marks(left_out, () if left_out == sheet else self.sheet_rows)
        copies = {}
        for target, why in self._to_keep(marks, sheets, edits):
            saved[f"earlier {target.name}, {why},"] = kept = name_to_keep(target)
            copies[kept] = target.read_bytes()
        if edited := [each for each in letters if edits.would_lose(each, letters[each])]:
            saved["earlier feedback, which may hold your edits,"] = kept = name_to_keep(feedback)
            copies |= {kept / each.name: each.read_bytes() for each in edited}
        write_files(Path(), {**files, **copies, edits.path: edits.updated(files)}, overwrite=True)
        return saved
