"""Rows that total or summarise other rows, judged by their arithmetic as well as their label.

The rows are reduced to stretches: each suspect row alone, and each run of rows between two
suspects. A stretch is its columns' counts, sums, sums of squares and counts of values other than
zero, so blocks of any size add up.
"""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stewart_widgets.inputs.files.cells import mostly_numbers

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_TOTAL = "(?:sub|zwischen|gesamt)?(?:totals?|summe)|totale|totaal|(?:ins)?gesamt|suma?|somme|razem"
_OTHER_SCRIPTS = "итого|всего|合计|合計"
_STATISTIC = r"mean|average|avg|median|mittelwert|moyenne|media|promedio|st\w*\.? ?dev\w*"
_SHORT = r"s\.?d|std|variance|(?:min|max)(?:imum)?|count|n|all|overall"
_LABEL = (
    rf"\b(?:{_TOTAL})\b|{_OTHER_SCRIPTS}|^(?:(?:grand|overall|sample) )?(?:{_STATISTIC})\b"
    rf"|^all |^(?:{_SHORT})[.:]?$"
)
LONGEST_LABEL = 50
MOST_LABELLED = 1_000  # in a block; a word on more rows than this is a factor's level
FEW_ROWS = 500
MOST_COLUMNS = 60


def _suspects(table: pd.DataFrame) -> tuple[dict[int, Floats], NDArray[np.object_], Flags]:
    """The numbers by column, each row's label if it suggests a summary, and the rows to judge."""
    numbers, labels = {}, np.full(len(table), "", dtype=object)
    is_labelled = np.zeros(len(table), dtype=bool)
    for at, (_, column) in enumerate(islice(table.items(), MOST_COLUMNS)):
        if column.dtype.kind == "O":
            uses = column.value_counts(sort=False)
            rare = uses.index[(uses > 0) & (uses <= MOST_LABELLED)]
            likely = rare[rare.astype("str").str.contains(_LABEL, case=False, na=False)]
            if words := [word for word in likely if len(word) <= LONGEST_LABEL]:
                labels = np.where(column.isin(words) & (labels == ""), column, labels)
                is_labelled = labels != ""
            if mostly_numbers(column.dropna()):
                column = pd.to_numeric(column, errors="coerce")
        if column.dtype.kind in "iuf":
            numbers[at] = column.to_numpy(float)
    votes = np.zeros(len(table), dtype=np.int8)
    for values in numbers.values():
        whole = np.einsum("i,i", values, values)
        if (
            not max(values.max(initial=0), -values.min(initial=0)) ** 2 <= whole / 100
        ):  # as where one is NaN
            squares = np.fmax(values * values, 0)  # which also turns NaN to 0
            votes += squares > squares.sum() / 100
    stands_out = (votes >= max(2, len(numbers) / 3)) | (len(table) <= FEW_ROWS)
    return numbers, labels, is_labelled | stands_out


@np.errstate(all="ignore")
def may_have_summaries(table: pd.DataFrame) -> bool:
    numbers, _, is_suspect = _suspects(table)
    return bool(numbers and is_suspect.any())


def _stretches(table: pd.DataFrame) -> tuple[pd.DataFrame, Floats]:
    numbers, labels, is_suspect = _suspects(table)
    starts = np.flatnonzero(is_suspect | np.r_[True, is_suspect[:-1]])
    moments = np.zeros((len(starts), 4, min(table.shape[1], MOST_COLUMNS)))
    for at, values in numbers.items():
        is_filled = np.isfinite(values)
        terms = np.where(is_filled, [is_filled, values, values**2, values != 0], 0)
        moments[:, :, at] = np.add.reduceat(terms, starts, axis=1).T
    rows = pd.DataFrame({"label": labels[starts], "is_suspect": is_suspect[starts]})
    return rows.set_axis(table.index[starts]), moments


@np.errstate(all="ignore")
def find_summaries(tables: Iterable[pd.DataFrame]) -> tuple[pd.Series, pd.Series]:
    """The labels, by row, of the summaries, and of a first or last row that only looks like one."""
    parts = [_stretches(table) for table in tables]
    rows, moments = pd.concat(part[0] for part in parts), np.concatenate([p[1] for p in parts])
    labels, count = rows["label"], len(rows)
    labelled, is_suspect = (labels != "").to_numpy(), rows["is_suspect"].to_numpy()
    values = np.where(is_suspect[:, None] & (moments[:, 0] == 1), moments[:, 1], np.nan)
    plain = np.where(labelled[:, None, None], 0, moments)
    fit = _Fit(values, labelled)

    # A sum of all the rest can be beyond doubt, whatever its label and wherever it stands.
    sums_plain, fits_plain, describes_plain = fit(plain.sum(0) - plain)
    sums_rest, fits_rest, describes_rest = fit(moments.sum(0) - moments)
    found = sums_plain | sums_rest
    if not labelled.any():
        return labels[found], labels[:0]

    # A labelled row may also sum the group above or below it, which ends at the next label.
    at, running = np.arange(count), plain.cumsum(0)
    previous = np.r_[0, np.maximum.accumulate(np.where(labelled, at, 0))[:-1]]
    following = np.r_[np.minimum.accumulate(np.where(labelled, at, count - 1)[::-1])[-2::-1], -1]
    _, *group_above = fit(running - (running - plain)[previous])
    _, *all_above = fit(moments.cumsum(0) - moments)
    _, heads_group, _ = fit(running[following] - running)
    top = np.logical_and.accumulate(labelled | found)
    foot = np.logical_and.accumulate((labelled | found)[::-1])[::-1]
    fits = [fits_plain, fits_rest, heads_group, *group_above, *all_above]
    # Between Poor and Good, an Average that is the mean of the rest is a rating.
    agrees = labelled & np.any([*fits, (top | foot) & (describes_plain | describes_rest)], axis=0)
    # The rows that share a label stand or fall together.
    _, word, uses = np.unique(labels.to_numpy(str), return_inverse=True, return_counts=True)
    found |= labelled & (2 * np.bincount(word, agrees) > uses)[word]

    # Rows such as Median go with a summary that follows the data or adds up only without them.
    without_them = found & (fits_plain | describes_plain) & ~np.any(all_above, axis=0)
    found |= top & (top & without_them).any()
    if len(ending := np.flatnonzero(foot & found)):
        found |= foot & ((at > ending[0]) | without_them[ending[0]])
    is_lookalike = labelled & ~found & np.isin(at, [0, count - 1]) & (uses[word] == 1)
    return labels[found], labels[is_lookalike]


class _Fit:
    """How well each row of `values` summarises some other rows."""

    def __init__(self, values: Floats, labelled: Flags) -> None:
        self.values = values
        self.last_digit = np.full(values.shape, 1e-15)
        for unit in 10.0 ** np.arange(-12, 7):
            is_round = np.abs(values - np.round(values / unit) * unit) <= 1e-13 * np.abs(values)
            self.last_digit[is_round] = unit
        self.rounding = np.minimum(self.last_digit, 1)
        # With no label, a whole number must be exact: 1, 2, 4, … 512 is nearly followed by its sum.
        self.may_be_rounded = labelled[:, None] | (self.rounding < 1)

    def __call__(self, others: Floats) -> tuple[Flags, Flags, Flags]:
        """Whether it is surely their sum, passes for their total, or is their mean or SD."""
        values, (n, total, squares, nonzero) = self.values, others.transpose(1, 0, 2)
        mean, addends = total / n, total**2 / squares
        sd = np.sqrt(np.maximum(squares - total * mean, 0) / (n - 1))
        slack = self.may_be_rounded * np.minimum(self.rounding * np.sqrt(n), np.abs(total) / 100)
        miss = np.abs(values - total) - 1e-9 * np.sqrt(n * squares)
        is_sum = (miss <= slack) & (values != 0) & (n > 1)
        varies = (n > 1) & (sd > 1e-6 * np.abs(mean))
        is_telling = is_sum | (np.isfinite(values) & varies)

        def share(matches: Flags) -> Floats:
            return np.asarray((matches & is_telling).sum(1) / is_telling.sum(1))

        def equals(statistic: Floats) -> Flags:
            most = np.minimum(0.51 * self.rounding, sd / np.where(self.rounding < 1, 4, 10))
            return np.asarray(np.abs(values - statistic) <= most + 1e-7 * sd)

        # Roughly the chance that a row of data would hit these sums.
        hit = np.maximum(self.last_digit, 2 * slack) / np.fmax(sd, np.abs(values - mean))
        hit = np.minimum(hit / np.fmax(addends, 1), 1)
        chance = hit.prod(1, where=is_sum & (nonzero > 1))
        is_unlikely = chance * n.max(1, initial=1) < 0.01
        agreeing = share(is_sum | equals(mean))
        is_sure = is_unlikely & ((is_sum & (nonzero > 2)).sum(1) > 1) & (agreeing >= 0.5)
        is_near = (miss <= np.abs(total) / 20) & (addends > 3)  # some cells may be withheld
        is_total = is_unlikely | (share(is_sum) == 1) | (share(is_near) > 0.6)
        is_total |= (agreeing >= 0.5) & (chance < 0.05)
        statistics = [equals(mean), equals(sd), equals(sd * np.sqrt(1 - 1 / n))]
        is_statistic = np.any([share(each) > 0.7 for each in statistics], axis=0)
        return is_sure, is_total, is_statistic & (is_telling.sum(1) >= varies.sum(1).clip(1, 2))
