"""The inflation of whole terms, in a model or in one made from it with no new decomposition."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.model import ReducedModel
from stewart_widgets.numerics.reduction import triangle

Members = Sequence[int]


@dataclass(frozen=True)
class TermSpace:
    """`columns`'·`columns` is the slopes' X'X, and `root`·`root`' its inverse."""

    columns: Floats
    root: Floats

    @classmethod
    def of(cls, model: ReducedModel) -> "TermSpace":
        return cls(model.slope_columns, model.root)

    def inflation(self, members: Members) -> float:
        """GVIF^(1/df), from GVIF = det R₁₁ · det (R⁻¹)₁₁, for a term in no exact dependency."""
        if len(members) == 1:
            column, row = self.columns[:, members[0]], self.root[members[0]]
            return max(float(column @ column * (row @ row)), 1.0)
        blocks = self.columns[:, members], self.root[members].T
        diagonals = [triangle(block).diagonal() for block in blocks]
        return float(np.exp(max(2 * np.log(np.abs(diagonals)).sum(), 0.0) / len(members)))

    def without(self, members: Members) -> "TermSpace":
        """The model that lacks these columns; the others keep their positions."""
        rows = self.root[members].T
        basis = rows / np.linalg.norm(rows) if len(members) == 1 else np.linalg.qr(rows).Q
        return TermSpace(self.columns, self.root - self.root @ basis @ basis.T)

    def orthogonal(self, pairs: Iterable[tuple[Members, Members]]) -> "TermSpace":
        """The same fit, with the first columns of each pair made orthogonal to the second."""
        columns, root = self.columns.copy(), self.root.copy()
        for upper, lower in pairs:
            slopes = np.linalg.lstsq(columns[:, lower], columns[:, upper], rcond=None)[0]
            columns[:, upper] -= columns[:, lower] @ slopes
            root[lower] += slopes @ root[upper]
        return TermSpace(columns, root)

    def unexplained(self, subjects: Members, by: Members) -> Floats:
        """The share of each subject's sum of squares that the columns `by` leave."""
        factor = triangle(self.columns[:, [*by, *subjects]])[:, len(by) :]
        return np.square(factor[len(by) :]).sum(axis=0) / np.square(factor).sum(axis=0)

    def best_determined(self, members: Members) -> Floats:
        """The unit combination of these columns' slopes that has the least variance."""
        return np.linalg.svd(self.root[members], full_matrices=False).U[:, -1]
