"""The one error that bad input raises, and checks that several layers share."""

import difflib
import numbers
from collections.abc import Collection, Iterable
from typing import Any


class StewartError(ValueError):
    """Bad input. The message names the cause and the remedy.

    It is the package's one error for input that it refuses, and is a `ValueError`.

    See Also
    --------
    diagnose : Like every analysis, refuses input that it would have to guess at.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> try:
    ...     sw.diagnose(sw.load("bodyfat"), response="bodyfat", focus="tricep")
    ... except sw.StewartError as error:
    ...     print(error)
    There is no predictor 'tricep'. Did you mean 'triceps'?
    """


def unknown_name(kind: str, name: object, known: Iterable[object]) -> StewartError:
    """The error for a name that is not among `known`, suggesting the nearest."""
    names = [str(each) for each in known]
    by_folded = {each.casefold(): each for each in names}
    nearest = difflib.get_close_matches(str(name).casefold(), by_folded, n=1)
    if nearest:
        return StewartError(f"There is no {kind} {name!r}. Did you mean {by_folded[nearest[0]]!r}?")
    choices = ", ".join(map(repr, names[:20])) + (", …" if len(names) > 20 else "")
    return StewartError(f"There is no {kind} {name!r}. Choose from: {choices}.")


def respelled(name: str, known: Collection[str]) -> str:
    """The one name among `known` that is `name` in another letter case, or else `name`."""
    alike = [] if name in known else [each for each in known if each.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else name


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    """`value` as an int, or an error that names the argument and its range."""
    is_whole = isinstance(value, numbers.Integral) or (
        isinstance(value, float) and value.is_integer()
    )
    if (
        isinstance(value, bool)
        or not is_whole
        or value < least
        or (most is not None and value > most)
    ):
        span = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise StewartError(f"{name} must be a whole number {span}, not {value!r}.")
    return int(value)


def number_between(name: str, value: Any, least: float, most: float) -> float:
    """`value` as a float, or an error that names the argument and its range."""
    if (
        isinstance(value, bool)
        or not isinstance(value, numbers.Real)
        or not least <= float(value) <= most
    ):
        raise StewartError(f"{name} must be a number from {least:g} to {most:g}, not {value!r}.")
    return float(value)
