"""The class list."""

import io
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from stewart_widgets.classroom import sheets
from stewart_widgets.classroom.code_pages import UNDECLARED, WESTERN, certain
from stewart_widgets.classroom.platforms.exports import CANVAS, Platform, bare, platform_of
from stewart_widgets.classroom.sheets import Row
from stewart_widgets.classroom.students import CANVAS_ID, STUDENTS, Student, as_class, tidy
from stewart_widgets.errors import StewartError, unknown_name
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import counted, listed
from stewart_widgets.inputs.files import read

# In order of preference, and spelt as `bare` leaves them.
ID_HEADINGS = (
    "sisuserid", "orgdefinedid", "studentid", "studentnumber", "studentno", "id", "idnumber",
    "userid", "username", "sisloginid", "login", "email", "emailaddress",
)  # fmt: skip
NAME_HEADINGS = (
    ("name", "fullname", "studentname", "student"),
    ("firstname", "givenname", "forename"),
    ("lastname", "surname", "familyname"),
)
_NOT_TEXT = (".dta", ".sav", ".zsav", ".por", ".sas7bdat", ".xpt", ".parquet", ".pq")
_HEAD_COUNT = re.compile(
    r"(?:(?:grand )?total|count|number of|no\. of)(?: [^\W\d]+)*[\s:=]+(?P<after>\d+)(?: \w+)?"
    r"|(?P<before>\d+) students?(?: \w+)*",
    re.IGNORECASE,
)
_SUMMING_UP = re.compile(r"(?:grand|class)?(?:totals?|sum|average|mean|median|count)")


class Roster(list[Student]):
    """The students. `notes` say which rows were left out, and where the ids came from."""

    notes: Sequence[str] = ()


def _find(wanted: Iterable[str], headings: Row) -> list[int]:
    return [at for name in wanted for at, each in enumerate(headings) if bare(each) == name]


def id_columns(headings: Row, chosen: str | None = None) -> list[int]:
    """The positions of the columns that may hold ids, the best first."""
    if chosen is None:
        return _find(ID_HEADINGS, headings) or _find(["student"], headings)
    if found := [headings.index(chosen)] if chosen in headings else _find([bare(chosen)], headings):
        return found[:1]
    raise unknown_name("column", chosen, headings)


@dataclass
class ClassList:
    """Reads the rows under `headings`. `text` vouches for a cell's letters."""

    headings: Row
    ids: list[int]
    text: Callable[[str], str] = str
    platform: Platform = field(init=False)

    def __post_init__(self) -> None:
        self.platform = platform_of(self.headings)
        names = (
            [at for at in _find(each, self.headings) if at not in self.ids][:1]
            for each in NAME_HEADINGS
        )
        whole, first, last = names
        self._names = first + last if first and last else (first or whole) + last
        self._aliases = {bare(self.headings[at]): at for at in _find(ID_HEADINGS, self.headings)}
        if (number := self._aliases.pop("id", None)) is not None and self.platform is CANVAS:
            self._aliases[CANVAS_ID] = number

    def _cell(self, row: Row, position: int) -> str:
        return tidy(self.text(row[position])).removeprefix(self.platform.id_prefix)

    def id_column(self, row: Row) -> int | None:
        return next((at for at in self.ids if self._cell(row, at)), None)

    def is_for_marks(self, column: int) -> bool:
        closes = re.fullmatch(self.platform.closing, self.headings[column])
        return not closes and column not in (*self.ids, *self._names)

    def is_label(self, row: Row) -> bool:
        """Whether the row describes the columns, as "Points Possible" does."""
        label = bare(next((cell for cell in row if cell.strip()), ""))
        return bool(re.fullmatch(self.platform.label_rows, label)) and self.id_column(row) is None

    def is_stand_in(self, row: Row) -> bool:
        cells = dict(zip(map(bare, self.headings), map(str.strip, row), strict=False))
        cells.setdefault("student", f"{cells.get('lastname')}, {cells.get('firstname')}")
        patterns = self.platform.stand_ins.items()
        return any(re.fullmatch(pattern, cells.get(heading, "")) for heading, pattern in patterns)

    def student(self, row: Row) -> Student | None:
        if (column := self.id_column(row)) is None:
            return None
        own = self._cell(row, column)
        aliases = {kind: self._cell(row, at) for kind, at in self._aliases.items()}
        aliases = {
            k: each for k, each in aliases.items() if each and (each != own or k == CANVAS_ID)
        }
        return Student(own, " ".join(self.text(row[at]) for at in self._names), aliases)


def _filled(row: Row) -> Row:
    return [cell.strip() for cell in row if cell.strip()]


def _is_footnote(rows: list[Row], table: ClassList) -> bool:
    """Whether the last row is a head count, or a sentence where the others have a one-word id."""
    *others, last = rows
    words = " ".join(_filled(last))
    if count := _HEAD_COUNT.fullmatch(words):
        is_phrase = not re.fullmatch(r"\w+ \d+", words)  # and not a Mr Count, whose id is 7
        return is_phrase or int(count["after"] or count["before"]) == len(others)
    is_sentence = len(_filled(last)) == 1 and (len(words.split()) > 2 or ": " in words)
    if not is_sentence or table.id_column(last) is None:
        return is_sentence and bool(re.search(r"\d|: ", words))
    ids = (row[table.id_column(row) or 0].strip() for row in others)
    return 2 * sum(" " in each for each in ids) < len(others)


def _is_total(rows: list[Row], table: ClassList) -> bool:
    """Whether the last row has "Total" for an id, and lacks the name or digit of everyone else."""
    last = table.student(rows[-1])
    if not last or last.name or last.aliases or not _SUMMING_UP.fullmatch(bare(last.id)):
        return False
    others = (each for each in map(table.student, rows[:-1]) if each)
    return all(
        each.name or re.search(r"[\d@]", each.id) or _SUMMING_UP.fullmatch(bare(each.id))
        for each in others
    )


def _students(rows: list[Row], table: ClassList) -> Roster:
    # Blank rows, ruled lines and the headings again at a page break are no one.
    rows = [row for row in rows if bare("".join(row)) not in ("", bare("".join(table.headings)))]
    STUDENTS.check(len(rows), "This roster")
    left_out = [row for row in rows if table.is_label(row) or table.is_stand_in(row)]
    rows = [row for row in rows if row not in left_out]
    while len(rows) > 1 and (_is_total(rows, table) or _is_footnote(rows, table)):
        left_out.append(rows.pop())
    students, columns = [], dict[int | None, list[str]]()
    for row in rows:
        if (student := table.student(row)) is None:
            raise StewartError(
                f"The roster's row {', '.join(_filled(row))[:80]!r} has nothing under "
                f"{table.headings[table.ids[0]]!r}. Give it an id or delete it."
            )
        students.append(student)
        columns.setdefault(table.id_column(row), []).append(str(student))
    roster = Roster(as_class(students))
    best, *others = (at for at in table.ids if at in columns)
    labels = [repr(_filled(row)[0][:40]) for row in left_out]
    accented = [str(each) for each in roster if table.text is not str and not str(each).isascii()]
    roster.notes = [
        f"Read {counted(len(roster), 'student')}, with ids from {table.headings[best]!r}.",
        *(
            f"It is empty for {listed(columns[at])}, so {table.headings[at]!r} was used."
            for at in others
        ),
        *[f"Left out, as not students: {listed(labels)}."] * bool(labels),
        *[f"It is not Unicode, and was read as Western ({WESTERN}): {listed(accented, 3)}."]
        * bool(accented),
    ]
    return roster


def header_likeness(row: Row) -> int:
    """How many of a row's cells are a roster's headings, if one is that of its ids."""
    names = _find((name for each in NAME_HEADINGS for name in each), row)
    return len({*ids, *names}) if (ids := id_columns(row)) else 0


def _table(path: Path, reading: dict[str, Any]) -> tuple[Row, list[Row], Callable[[str], str]]:
    """The headings, the rows, and what vouches for a cell's letters.

    Familiar headings show where the table is. Failing those, `read` works out the layout.
    """
    source: Any = path
    text: Callable[[str], str] = str
    if path.suffix.lower() not in _NOT_TEXT:
        encoding, is_laid_out = reading.get("encoding"), reading.keys() - {"encoding"}
        match [] if is_laid_out else sheets.find_sheets(path, header_likeness, encoding):
            case [sheet] if not any(_filled(row[len(sheet.headings) :]) for row in sheet.body):
                return sheet.headings, sheet.body, sheet.text if sheet.undeclared else str
        if not sheets.is_workbook(content := sheets.file_bytes(path)):
            source = io.BytesIO(content)
            source.name = f"{path.name}.txt" if path.suffix.lower() == ".xls" else path.name
            reading = {**reading, "encoding": sheets.text_encoding(content, encoding)}
            if reading["encoding"] == UNDECLARED and not encoding:
                text = partial(certain, path=path)
    table = read(source, text=True, **reading)
    rows = table.astype(object).fillna("").astype(str).to_numpy().tolist()
    return [str(heading) for heading in table.columns], rows, text


@documented
def read_roster(
    path: str | os.PathLike[str], *, id_column: str | None = None, **reading: Any
) -> Roster:
    """Read the students in a platform's export, or in any file that `sw.read` can read.

    Ids stay text, so 007 keeps its zeros.

    Parameters
    ----------
    path : str or path
        A table with a row for each student. Names are taken from a column such as "Name", or
        from "First name" and "Last name".
    id_column : str, optional
        The heading of the ids. By default the first that a student has of "SIS User ID",
        "OrgDefinedId", "Student ID", "ID", "Username", "Email" and the like, in any letter case;
        with ``header=False``, the first column.
    **reading
        The `sheet`, `header`, `separator` and `encoding` of `sw.read`.

    Returns
    -------
    list of Student
        The list's ``notes`` say what was left out, such as Canvas's test student.

    Raises
    ------
    StewartError
        If the file cannot be read, has no column of ids, or repeats an id.

    See Also
    --------
    make : Sets each of them a paper.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from stewart_widgets import classroom
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     roster = pathlib.Path(folder, "roster.csv")
    ...     size = roster.write_text("ID,Name\\n007,Ada\\n008,Ben\\n")
    ...     [str(student) for student in classroom.read_roster(roster)]
    ['Ada (007)', 'Ben (008)']
    """
    given = {name: value for name, value in reading.items() if value is not None}
    headings, rows, text = _table(Path(path).expanduser(), given)
    unheaded = given.get("header") is False and id_column is None
    if not (ids := [0] if unheaded else id_columns(headings, id_column)):
        raise StewartError(
            f"The roster has no column called 'id', only {listed([*map(repr, headings)])}. Name "
            "the column of ids with id_column (--id-column on the command line). Pass "
            "header=False if the first row is a student."
        )
    return _students(rows, ClassList(headings, ids, text))
