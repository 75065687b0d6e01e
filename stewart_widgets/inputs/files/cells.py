"""Cells written as text: which are missing, which are numbers, and under which decimal mark."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import pandas as pd

from stewart_widgets.errors import StewartError
from stewart_widgets.inputs.notation import (
    ALWAYS_MISSING,
    DASHES,
    MISSING,
    NUMBERS,
    TRUTHS,
    is_number,
    plain,
)

_GAPS = [spell(mark) for mark in MISSING for spell in (str.lower, str.upper, str.title)]
_MARKS: list[object] = [*{*_GAPS, *ALWAYS_MISSING, *DASHES}]
SHORT_COLUMN = 5_000


def _among(column: pd.Series, marks: Sequence[object]) -> pd.Series:
    """Arrow's strings take as long over each mark as Python's take over a hundred cells."""
    is_short_text = len(column) < SHORT_COLUMN and column.dtype.kind == "O"
    return (column.astype(object) if is_short_text else column).isin(marks)


def is_mark(cell: str) -> bool:
    """Whether `cell` is what people write in place of a number."""
    return cell.lower() in MISSING or cell in DASHES


def unmarked(column: pd.Series) -> pd.Series:
    return column[column.notna() & ~_among(column, _MARKS)]


def mostly_numbers(values: pd.Series) -> bool:
    sample = values.iloc[:: len(values) // 200 + 1].tolist()
    return 2 * sum(is_number(str(cell)) for cell in sample) >= len(sample) > 0


def _shown_mark(cells: Iterable[object]) -> tuple[str, str] | None:
    """The decimal mark that most of the first telling cells have, and one such cell."""
    telling: list[tuple[str, str]] = []
    for cell in cells:
        if isinstance(cell, str) and not cell.isdigit():
            marks = [mark for mark, pattern in NUMBERS.items() if pattern.fullmatch(cell)]
            telling += [(marks[0], cell)] if len(marks) == 1 else []
            if len(telling) == 9:
                break
    votes = Counter(mark for mark, _ in telling)
    usual = "," if votes[","] > votes["."] else "."
    return next((each for each in telling if each[0] == usual), None)


def decimal_mark(columns: Iterable[tuple[object, Iterable[object]]]) -> str | None:
    """The mark that columns of numbers prove, or None if they read under both (7, 1.234)."""
    proofs: dict[str, str] = {}
    for name, cells in columns:
        if shown := _shown_mark(cells):
            proofs.setdefault(shown[0], f"{shown[1]!r} in column {name!r}")
    if len(proofs) == 2:
        raise StewartError(
            f"It has both decimal points ({proofs['.']}) and decimal commas ({proofs[',']}). "
            'Pass decimal="." or decimal=",", or name a column of codes in text=.'
        )
    return next(iter(proofs), None)


def stripped(column: pd.Series, missing: Iterable[object] = ("",)) -> pd.Series:
    """`column` with its text unpadded and the `missing` marks as NaN."""
    if _is_text(column):
        column = column.str.strip()
    else:
        cells = [cell.strip() if isinstance(cell, str) else cell for cell in column.tolist()]
        column = pd.Series(cells, column.index, dtype=object, name=column.name)
    return column.mask(_among(column, list(missing)))


def without_marks(column: pd.Series, marks: list[object]) -> pd.Series:
    """`column` with the user's `marks` as NaN. The mark 0 is not False."""
    return column.mask(column.isin(marks)) if marks and column.dtype.kind in "iufO" else column


def _is_text(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column) == "string"


def are_tidy_words(column: pd.Series) -> bool:
    """Whether a long column repeats a few words that need no change, as a factor's does."""
    if len(column) < 1000 or column.dtype == object or column.head(200).nunique() > 100:
        return False
    words = column.dropna().unique().tolist()
    return not all(map(is_mark, words)) and not any(
        word != word.strip() or word in ALWAYS_MISSING or is_number(word) or word.lower() in TRUTHS
        for word in words
    )


def as_text(column: pd.Series, missing: Iterable[object] = ("",)) -> pd.Series:
    column = stripped(column, missing)
    return column.infer_objects() if _is_text(column) else column.map(str, na_action="ignore")


def as_values(column: pd.Series, decimal: Callable[[], str | None], doubtful: str) -> pd.Series:
    """A stripped `column` as numbers, truth values or dates if every cell is one, or else as text.

    Numbers among stray words are respelt plainly, so that only the words stand out. If the file
    shows no `decimal` mark, a number that hangs on one of the `doubtful` marks is refused.
    """
    values = unmarked(column)
    if pd.api.types.infer_dtype(values) in ("date", "datetime"):
        cast: Callable[[pd.Series], pd.Series] = pd.to_datetime
    elif len(values) and all(str(cell).lower() in TRUTHS for cell in values):
        cast = _as_truths
    elif mostly_numbers(values) or not len(values):
        cast = _as_numbers
        words = [cell for cell in values.unique().tolist() if isinstance(cell, str)]
        _refuse_mixed_units(words, column.name)
        respelt = _respelt(words, decimal, doubtful, column.name)
        column = column.map(lambda cell: str(respelt.get(cell, cell)), na_action="ignore")
        # Python reads 1_000 as a number; a code such as 2020_01 is not one.
        if any("_" in word for word in words):
            return column
    else:
        return as_text(column)
    if not column.isin(DASHES).any():  # the analysis asks whether a dash is a gap or a zero
        with suppress(ValueError):
            return cast(column.mask(_among(column, _GAPS)))
    return as_text(column)


def _refuse_mixed_units(words: list[str], name: object) -> None:
    """12% beside 3.2, or $5 beside €5. A zero needs no sign, nor does an amount its currency."""
    if not re.search("[%$€£¥]", "".join(words)):
        return
    numbers = [word for word in words if is_number(word) and re.search("[1-9]", word)]
    signs = {"".join(re.findall("[%$€£¥]", word)): word for word in reversed(numbers)}
    examples = [word for sign, word in signs.items() if sign or "%" in signs]
    if len(examples) > 1:
        raise StewartError(
            f"Column {name!r} has both {examples[0]!r} and {examples[1]!r}, which are in different "
            "units. Write them alike, or name the column in text= if it is not needed."
        )


def _as_truths(column: pd.Series) -> pd.Series:
    truths = column.map(lambda cell: TRUTHS[str(cell).lower()], na_action="ignore")
    return truths.astype("boolean" if column.hasnans else bool)


def _as_numbers(column: pd.Series) -> pd.Series:
    try:
        return column.astype(object).astype("int64")
    except (ValueError, OverflowError):
        return column.astype(object).astype("float64")


def _respelt(
    words: list[str], decimal: Callable[[], str | None], doubtful: str, name: object
) -> dict[str, str]:
    marked = [word for word in words if "." in word or "," in word]
    mark = decimal() if marked else "."
    if mark == "," and (shown := _shown_mark(marked)):
        mark = shown[0]  # a column with 2.5 in it does not mean thousands by 1.234
    if mark is None and doubtful and any(map(is_number, set(words) - set(marked))):
        doubtful += "."  # beside 950, the number 1.200 may well be in thousands
    for word in marked if mark is None else ():
        point, comma = plain(word, "."), plain(word, ",")
        if point and comma and point != comma and set(word) & set(doubtful):
            raise StewartError(
                f"{word!r} in column {name!r} could mean {point} or {comma}, and no other "
                f'number settles it. Pass decimal="." for {point} or decimal="," for {comma}.'
            )
    return {word: plain(word, mark or ".") or word for word in words}
