"""Every exercise, in the order of the book."""

import re
from collections.abc import Iterable

from stewart_widgets.classroom.exercises import (
    beyond,
    bodyfat,
    choosing,
    diagnosing,
    effects,
    nsfh,
    propositions,
    published,
    remedies,
    ridge,
    stewart_index,
    threshold,
)
from stewart_widgets.classroom.problem import Exercise, Problem
from stewart_widgets.errors import unknown_name
from stewart_widgets.formatting.docstrings import documented

CHAPTERS = {
    module.chapter.name: module.chapter.exercises
    for module in (
        effects, diagnosing, stewart_index, ridge, propositions, threshold, choosing,
        bodyfat, nsfh, remedies, beyond, published,
    )
}  # fmt: skip
EXERCISES = {exercise.name: exercise for chapter in CHAPTERS.values() for exercise in chapter}
FIRST_SET = (
    "two-predictors", "read-the-table", "mystery-dependency", "index-by-hand", "ridge-on-data",
    "choose-and-defend",
)  # fmt: skip


@documented
def select(names: str | Iterable[str] = ()) -> list[Exercise]:
    """List exercises by name or by chapter.

    `make` and `write_practice` read their `exercises` in the same way.

    Parameters
    ----------
    names : str or list of str, optional
        Exercises or chapters, in a list or between commas, or "all". By default, a first set.

    Returns
    -------
    list of Exercise
        In the order named, each once.

    Raises
    ------
    StewartError
        If a name is no exercise or chapter.

    See Also
    --------
    practice : One exercise, ready to work on.

    Examples
    --------
    >>> from stewart_widgets import classroom
    >>> [exercise.name for exercise in classroom.select("nudge, nsfh")]
    ['nudge', 'broken-identity', 'missing-share', 'same-fit', 'ridge-picks-one']
    """
    known = {"all": list(EXERCISES.values()), **CHAPTERS}
    known |= {name: [exercise] for name, exercise in EXERCISES.items()}
    text = names if isinstance(names, str) else ",".join(names)
    chosen = []
    for name in re.findall(r"[^,\s]+", text.lower()) or FIRST_SET:
        if name not in known:
            raise unknown_name("exercise or chapter", name, known)
        chosen += known[name]
    return list(dict.fromkeys(chosen))


@documented
def practice(name: str) -> Problem:
    """Give an exercise as the book sets it.

    It displays its statement and questions, and checks your answers.

    Parameters
    ----------
    name : str
        The exercise. ``select("all")`` lists them.

    Returns
    -------
    Problem
        With its `data`, `hint` and `check`.

    Raises
    ------
    StewartError
        If there is no exercise of that name.

    See Also
    --------
    write_practice : Several, as a notebook or a page.

    Examples
    --------
    >>> from stewart_widgets import classroom
    >>> import stewart_widgets as sw
    >>> problem = classroom.practice("mystery-dependency")
    >>> problem.check(largest_vif=sw.diagnose(problem.data).vif.max())
    largest_vif: Right.
    """
    if name not in EXERCISES:
        raise unknown_name("exercise", name, EXERCISES)
    return EXERCISES[name].practice()
