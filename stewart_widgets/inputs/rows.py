"""The rows behind a reduced model, for the few results that must read them again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from stewart_widgets.errors import StewartError
from stewart_widgets.inputs.evaluation import Evaluated, Groups
from stewart_widgets.inputs.sources.tables import RowLabels
from stewart_widgets.numerics.arrays import EPSILON, Positions, column_lengths
from stewart_widgets.numerics.model import constant_columns
from stewart_widgets.numerics.reduction import Reduction, reduce_rows
from stewart_widgets.numerics.rows import Block, Panel, Rows

PASS_A_FUNCTION = "Pass a list of the chunks, or a function that returns a fresh iterator."
READ_ONCE = (
    "Leave-one-out, and whatever else goes row by row, needs a second pass over the rows, but "
    f"this iterator of chunks could be read only once. {PASS_A_FUNCTION} For λ, gcv needs no pass."
)
PICKLED = "This needs the data's rows, and a pickled result holds none. Build it again."


@dataclass(frozen=True)
class LabelledRows:
    rows: Rows
    labels: RowLabels
    effects: Sequence[Groups] = ()
    clusters: Groups | None = None

    @classmethod
    def of(cls, evaluated: Evaluated, panels: Sequence[Panel]) -> "LabelledRows":
        beside, codes = evaluated.beside, [each.codes for each in evaluated.effects]
        rows = Rows(panels, beside.get("weights"), evaluated.keep, beside.get("offset"), codes)
        return cls(rows.gathered(), evaluated.labels, evaluated.effects, beside.get("cluster"))

    def reduced(self, names: list[str]) -> Reduction:
        """`names` are the columns', for the refusal of a value that is not finite."""
        if (reduction := reduce_rows(self.rows)).finite:
            return reduction
        raise self.not_finite(names)

    def not_finite(self, names: list[str]) -> StewartError:
        row, column = self.rows.largest()
        value = self.rows.take(slice(row, row + 1))[0, column]
        fault = "a value too large to work with" if np.isfinite(value) else "an infinite value"
        return StewartError(
            f"Column {names[column]!r} has {fault} ({value}) in {self.labels.name(row)}. "
            "Correct it, or make it missing to drop the row."
        )


@dataclass(frozen=True)
class RowStore:
    """Either `read` gives the rows afresh at each call, or `refusal` says why nothing can.

    Rows that are a private copy cannot have changed since the model was built.
    """

    read: Callable[[], Iterator[LabelledRows]] | None = None
    refusal: str = ""
    is_private: bool = False

    @property
    def repeatable(self) -> bool:
        return self.read is not None

    def __iter__(self) -> Iterator[LabelledRows]:
        if self.read is None:
            raise StewartError(self.refusal)
        return self.read()

    def labels(self) -> RowLabels:
        """Of the rows that are kept."""
        found = [(each.labels, each.rows.keep) for each in self]
        first, *others = (own.index if keep is None else own.index[keep] for own, keep in found)
        return replace(found[0][0], index=first.append(others) if others else first)

    def codes(self, effect: int | None) -> Positions:
        """Each kept row's group in an effect, or for None its cluster, numbered from 0."""
        pairs = (
            (each.clusters if effect is None else each.effects[effect], each.rows) for each in self
        )
        found = [(own, own.codes[rows.kept]) for own, rows in pairs if own]
        if len(found) == 1:
            return found[0][1]
        keys = found[0][0].keys.append([own.keys for own, _ in found[1:]]).unique()
        return np.concatenate([keys.get_indexer(own.keys)[codes] for own, codes in found])

    def adjusted(self, adjust: Callable[["RowStore"], Iterator[LabelledRows]]) -> "RowStore":
        return replace(self, read=partial(adjust, self)) if self.repeatable else self


def data_changed() -> StewartError:
    return StewartError("The data has changed since this model was built. Build it again.")


def checked_pass(
    store: RowStore, reduction: Reduction, columns: Positions, centred: bool, blur: float = 1.0
) -> Iterator[Block]:
    """These `columns` again, ending in a refusal unless they still give the reduction's products.

    One random combination of the columns stands for them all.
    """
    means = reduction.means
    if store.is_private:
        for block, weights in (own for each in store for own in each.rows.blocks(means * centred)):
            yield block if len(columns) == len(means) else block[:, columns], weights
        return
    lengths = column_lengths(reduction.factor)
    varies = ~constant_columns(reduction) & np.isin(np.arange(len(means)), columns)
    scales = np.divide(1.0, lengths, out=np.zeros_like(lengths), where=varies)
    probe = np.random.default_rng(0).uniform(1, 2, len(means)) * scales
    offset, root = 0.0 if centred else means, np.sqrt(reduction.weight)
    found, count = np.zeros(len(means)), 0
    for each in store:
        for block, weights in each.rows.blocks(means * centred):
            deviations = block if centred else block - offset
            scores = deviations @ probe + 1 / root
            found += (scores if weights is None else weights * scores) @ deviations
            count += len(block)
            yield block if len(columns) == len(means) else block[:, columns], weights
    gap = np.abs(found - reduction.factor @ probe @ reduction.factor) * scales
    # Rounding in a mean is large beside a small spread.
    rounding = 1e-10 + 1e3 * EPSILON * (blur + np.abs(means * scales * root))
    if count != reduction.n or not (gap <= rounding.sum()).all():
        raise data_changed()
