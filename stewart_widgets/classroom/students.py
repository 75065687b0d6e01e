"""A student, and how to know them again in another list."""

import hashlib
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.docstrings import Result, documented
from stewart_widgets.formatting.numbers import listed
from stewart_widgets.formatting.text import printable
from stewart_widgets.limits import Limit

STUDENTS = Limit(5_000, "papers", "Split the class into several assignments.")
CANVAS_ID = "canvas"  # Canvas's own number for a user, which may equal another's student number

_SAFE_STEM = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w[\w.@-]{0,49}(?<!\.)", re.I)


def folded(text: str) -> str:
    """Equal for names that Windows or macOS takes for the same file."""
    return unicodedata.normalize("NFC", text).casefold()


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(printable(text).split()))


@documented
@dataclass(frozen=True)
class Student(Result):
    """One member of a class.

    Students with the same id and name are equal.

    Parameters
    ----------
    id : str
        Text, so that 007 keeps its zeros.
    name : str, optional
        For the paper and the table of marks.
    aliases : dict, optional
        What else a learning platform calls them, such as a username, by its kind.

    Attributes
    ----------
    id : str
        The id, without stray spaces.
    name : str
        The name, likewise; empty if there is none.
    aliases : dict
        Their other names, by which marking can also match a file to them.
    stem : str

    Raises
    ------
    StewartError
        If the id is empty, or is not text.

    See Also
    --------
    read_roster : Reads a class from a file.

    Examples
    --------
    >>> from stewart_widgets import classroom
    >>> classroom.Student("007", "Ada").stem, classroom.Student("../x").stem
    ('007', 'x~d6b96a97')
    """

    id: str
    name: str = ""
    aliases: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.id, str) and isinstance(self.name, str) and tidy(self.id)):
            raise StewartError(f"A student needs an id as text, such as '007', not {self.id!r}.")
        object.__setattr__(self, "id", tidy(self.id))
        object.__setattr__(self, "name", tidy(self.name))

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id

    @property
    def stem(self) -> str:
        """The name of the student's files: the id, if that is safe on every system."""
        if _SAFE_STEM.fullmatch(self.id):
            return self.id
        readable = "_".join(re.findall(r"\w+", self.id))[:40] or "student"
        return f"{readable}~{hashlib.sha256(self.id.encode()).hexdigest()[:8]}"


def as_class(students: Iterable[Student | str]) -> list[Student]:
    """The students, checked to be some, not too many, and all different."""
    if isinstance(students, str | os.PathLike):
        raise StewartError("Pass a list of ids, or classroom.read_roster(path) for a file.")
    members = [each if isinstance(each, Student) else Student(each) for each in students]
    if not members:
        raise StewartError("The roster has no students.")
    STUDENTS.check(len(members), "This class")
    by_id: dict[str, list[Student]] = {}
    for student in members:
        by_id.setdefault(folded(student.id), []).append(student)
    if repeats := [listed([*map(str, same)]) for same in by_id.values() if len(same) > 1]:
        raise StewartError(
            f"The roster repeats an id: {'; '.join(repeats[:8])}. Give each student one row and "
            "an id of their own. Letter case does not tell ids apart."
        )
    return members


def handles(student: Student) -> set[str]:
    """Every id, username and address that the student goes by, folded."""
    others = (value for kind, value in student.aliases.items() if kind != CANVAS_ID)
    # A lone id may have come from Canvas's column of its own numbers.
    number = student.aliases.get(CANVAS_ID) if student.aliases else student.id
    own = {folded(each).removeprefix("#") for each in (student.id, *others)}
    return own | ({f"{CANVAS_ID} {number}"} if number else set())


def recognised(listed_again: Sequence[Student], known: Sequence[Student]) -> list[Student | None]:
    """Who of `known` each is: by id, or else by an alias that only one other student has."""
    by_id = {folded(student.id): student for student in known}
    found = [by_id.get(folded(student.id)) for student in listed_again]
    by_handle = defaultdict(set)
    for student in set(known).difference(found):
        for handle in handles(student):
            by_handle[handle].add(student)
    for position, student in enumerate(listed_again):
        alike = set().union(*(by_handle[handle] for handle in handles(student)))
        if not found[position] and len(alike) == 1:
            found[position] = alike.pop()
    return found
