"""An exercise, and one version of it with its numbers filled in."""

import csv
import inspect
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import pandas as pd

from stewart_widgets.classroom.draws import Draw
from stewart_widgets.classroom.questions import Check, Number, Question
from stewart_widgets.errors import unknown_name
from stewart_widgets.formatting.docstrings import Result, documented

MOST_DRAWS = 100

Activity = Literal[
    "predict, then slide", "by hand", "read a table", "mystery data", "compute", "choose λ",
    "simulation", "proof",
]  # fmt: skip
Lab = Literal["correlation", "intercept", "ridge trace"]


def _rows(frame: pd.DataFrame) -> list[list[object]]:
    """On tables this small, `itertuples` and `to_csv` take several times as long."""
    return frame.to_numpy(object).tolist()


class Checks(dict[str, Check]):
    """A `Check` for each answer given. It is true only when all are right."""

    def __bool__(self) -> bool:
        return len(self) > 0 and all(self.values())

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {check}" for name, check in self.items())


@documented
@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Problem(Result):
    """One version of an exercise.

    `practice` and `Exercise.version` return it. It displays its statement and questions.

    Attributes
    ----------
    statement : str
        What to do, in Markdown.
    questions : list
        Each has a ``name`` and a ``prompt``. Prompts, options and replies are plain text.
    table : DataFrame or None
        Text to print under the statement.
    data : DataFrame or None
        The data to analyse.
    data_csv : str
    hint : str
        Markdown that suits any software. A student's paper holds it, so it gives no answer away.
    python_hint : str
        The calls that help, for a notebook and the book.
    starter : str
        Code to begin with, such as a widget.
    lab : str or None
        The widget that a page shows in place of that code: "correlation", "intercept", or
        "ridge trace" for the last column of `data`.
    slide : str
        Plain text: what to do with that widget, naming only values at which its sliders stop.
    solution : str
        The explanation, in Markdown.
    working : str
        Code that leaves each numeric answer in a variable named after its question.
    typical : bool
        False when chance has spoilt the phenomenon, and the version should be drawn again.

    Methods
    -------
    check
    introduction

    See Also
    --------
    practice : The book's version of an exercise.

    Examples
    --------
    >>> from stewart_widgets import classroom
    >>> "vif" in [question.name for question in classroom.practice("two-predictors").questions]
    True
    """

    statement: str
    questions: Sequence[Question]
    hint: str
    solution: str
    working: str
    table: pd.DataFrame | None = None
    data: pd.DataFrame | None = None
    starter: str = ""
    lab: Lab | None = None
    slide: str = ""
    python_hint: str = ""
    typical: bool = True

    def __post_init__(self) -> None:
        for name in ("statement", "hint", "solution", "working", "starter"):
            object.__setattr__(self, name, inspect.cleandoc(getattr(self, name)))

    @documented
    def check(self, **answers: object) -> Checks:
        """Check answers, and explain the usual mistakes.

        Parameters
        ----------
        **answers
            Each under its question's name: a number, or the letter of an option.

        Returns
        -------
        dict of Check
            One for each answer given. It is true only when all are right.

        Raises
        ------
        StewartError
            If there is no question of that name.

        Examples
        --------
        >>> from stewart_widgets import classroom
        >>> problem = classroom.practice("two-predictors")
        >>> problem.check(vif=1)
        vif: That is not the answer. Read the hint, then try again.
        >>> problem.check(vif=None)["vif"].outcome
        'blank'
        """
        by_name = {question.name: question for question in self.questions}
        for name in answers.keys() - by_name.keys():
            raise unknown_name("question", name, by_name)
        return Checks({name: by_name[name].check(answer) for name, answer in answers.items()})

    @documented
    def introduction(self) -> str:
        """Join the statement and its table.

        Returns
        -------
        str
            Markdown.

        Examples
        --------
        >>> from stewart_widgets import classroom
        >>> problem = classroom.practice("nudge")
        >>> problem.introduction().startswith(problem.statement)
        True
        """
        if self.table is None:
            return self.statement
        header = [self.table.index.name, *self.table.columns]
        body = zip(self.table.index, _rows(self.table), strict=True)
        rows: list[Sequence[object]] = [
            header,
            [":--", *["--:"] * len(header[1:])],
            *([label, *row] for label, row in body),
        ]
        lines = (f"| {' | '.join(map(str, row))} |" for row in rows)
        return "\n".join([self.statement, "", *lines])

    @cached_property
    def data_csv(self) -> str:
        """The data as the student is given them."""
        text = io.StringIO()
        if self.data is not None:
            csv.writer(text, lineterminator="\n").writerows([self.data.columns, *_rows(self.data)])
        return text.getvalue()

    def __repr__(self) -> str:
        parts = [self.introduction()]
        for question in self.questions:
            options = getattr(question, "options", {})
            lines = [f"- {letter}. {text}" for letter, text in options.items()]
            parts.append("\n".join([f"`{question.name}`: {question.prompt}", *lines]))
        return "\n\n".join(parts)

    def _repr_markdown_(self) -> str:
        return repr(self)


@documented
@dataclass(frozen=True)
class Exercise(Result):
    """The one definition behind the book's version, every student's, and their solutions.

    `select` lists them.

    Attributes
    ----------
    name : str
        What `select`, `practice` and `make` know it by.
    title : str
        Its heading.
    chapter : str
        The chapter that sets it.
    kind : str
        What the student does, such as "by hand" or "predict, then slide".

    Methods
    -------
    practice
    version

    See Also
    --------
    select : Lists exercises by name or by chapter.

    Examples
    --------
    >>> from stewart_widgets import classroom
    >>> classroom.select("two-predictors")[0].title
    'Two predictors draw closer'
    """

    name: str
    chapter: str
    kind: Activity
    title: str
    build: Callable[[Draw], Problem]

    def _fair(self, draw: Draw) -> Problem:
        """Draw until the phenomenon shows and no usual mistake would earn the mark."""
        for _ in range(MOST_DRAWS):
            problem = self.build(draw)
            numbers = (each for each in problem.questions if isinstance(each, Number))
            if problem.typical and all(each.is_telling() for each in numbers):
                return problem
        raise RuntimeError(f"{self.name} gave no fair version in {MOST_DRAWS} draws.")

    @documented
    def practice(self) -> Problem:
        """Give the version in the book.

        Returns
        -------
        Problem
            The same every time.

        Examples
        --------
        >>> from stewart_widgets import classroom
        >>> (exercise,) = classroom.select("nudge")
        >>> exercise.practice().statement == classroom.practice("nudge").statement
        True
        """
        return self._fair(Draw([self.name], marked=False))

    @documented
    def version(self, seed: str, student_id: str) -> Problem:
        """Give one student's version.

        It does not depend on who or what else is in the assignment.

        Parameters
        ----------
        seed : str
            The assignment's secret phrase.
        student_id : str
            The student's id.

        Returns
        -------
        Problem
            The one on that student's paper.

        Examples
        --------
        >>> from stewart_widgets import classroom
        >>> (exercise,) = classroom.select("mystery-dependency")
        >>> exercise.version("phrase", "007").data.equals(exercise.version("phrase", "008").data)
        False
        """
        return self._fair(Draw([self.name, seed, student_id], marked=True))


Problems = dict[Exercise, Problem]


class Chapter:
    """Collects the exercises of one chapter, in order."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.exercises: list[Exercise] = []

    def exercise(
        self, kind: Activity, title: str
    ) -> Callable[[Callable[[Draw], Problem]], Exercise]:
        """Decorate a function from a `Draw` to a `Problem`. It gives the exercise its name."""

        def add(build: Callable[[Draw], Problem]) -> Exercise:
            name = build.__name__.replace("_", "-")
            self.exercises.append(Exercise(name, self.name, kind, title, build))
            return self.exercises[-1]

        return add
