"""One SVD of the small factor for each scaling; every index and estimate follows from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from stewart_widgets.numerics import indices
from stewart_widgets.numerics.arrays import (
    EPSILON,
    Flags,
    Floats,
    Positions,
    column_lengths,
    least_norm,
)

Scaling = Literal["correlation", "unit_length", "raw"]

TIE = 1e-12
# Past so many columns, eigenvalues of the cross-products replace an SVD if eps·CN² allows.
MANY_COLUMNS, PRODUCT_ERROR = 150, 1e-10


def _completed(rows: Floats) -> Floats:
    """Orthonormal `rows`, then the others of one reflection that takes the first axes to them."""
    count, size = rows.shape
    turn, cosines, back = np.linalg.svd(rows[:, :count])
    normals = turn.T @ rows
    normals[:, :count] += back
    whole = (normals.T / -(1 + cosines)) @ normals
    whole[np.diag_indices(size)] += 1
    whole[:count] = rows
    return whole


def _svd(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """Of a square matrix. For many columns it costs only what its filled rows and its rank need."""
    if (size := len(matrix)) <= MANY_COLUMNS:
        return np.linalg.svd(matrix)
    if not matrix[-1].any():
        filled = np.flatnonzero(matrix.any(axis=1))
        own, singular, right = np.linalg.svd(matrix[filled], full_matrices=False)
        left = np.zeros((size, size))
        left[filled, : len(filled)] = own
        return left, np.pad(singular, (0, size - len(filled))), _completed(right)
    # These bounds on the two extreme eigenvalues spare most attempts that would fail.
    largest = least_norm(lambda vector: matrix @ vector @ matrix, size)
    if np.abs(matrix.diagonal()).min() ** 2 * PRODUCT_ERROR > EPSILON * largest:
        negated, vectors = np.linalg.eigh(-(matrix.T @ matrix))  # so that the largest come first
        if EPSILON * -negated[0] < PRODUCT_ERROR * -negated[-1]:
            # Lengths taken in the matrix itself win back the digits that squaring lost.
            singular = column_lengths(left := matrix @ vectors)
            left /= singular
            order = np.argsort(-singular, kind="stable")
            moved = np.flatnonzero(order != np.arange(size))
            for each in (left.T, vectors.T):
                each[moved] = each[order[moved]]
            return left, singular[order], vectors.T
    return np.linalg.svd(matrix)


def settled_svd(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """U, s and V', where equal singular values get vectors that rounding did not choose.

    Any basis of a tie is valid. The triangular one gives uncorrelated columns a component each.
    """
    left, singular, right = _svd(matrix)
    apart = singular[1:] <= singular[:-1] * (1 - TIE)
    if not apart.all():
        for tied in np.split(np.arange(len(singular)), np.flatnonzero(apart) + 1):
            if len(tied) > 1:
                involved = np.abs(right[tied]).max(axis=0) > 1e-8
                turn = np.linalg.qr(right[tied][:, involved]).Q
                left[:, tied], right[tied] = left[:, tied] @ turn, turn.T @ right[tied]
    return left, singular, right


@dataclass(frozen=True)
class Spectrum:
    """X/`scales` = U·diag(`singular`)·`vectors`', with exact zeros for exact dependencies.

    `response` is U'y, and `exact` marks the columns that are in an exact dependency.
    """

    singular: Floats
    vectors: Floats
    scales: Floats
    squared_lengths: Floats
    response: Floats
    exact: Flags

    @cached_property
    def eigenvalues(self) -> Floats:
        return np.square(self.singular)

    @cached_property
    def rank(self) -> int:
        return int(np.count_nonzero(self.singular))

    @cached_property
    def inverse_root(self) -> Floats:
        """W with W·W' the pseudo-inverse of X'X: row i has squared length k²ᵢ/xᵢ'xᵢ."""
        return self.vectors[:, : self.rank] / self.singular[: self.rank]

    @property
    def penalised(self) -> Flags:
        """The columns that ridge penalises."""
        return np.ones(len(self.singular), dtype=bool)

    @property
    def free(self) -> int:
        """How many columns it does not, and so how many leading components it leaves whole."""
        return int(np.count_nonzero(~self.penalised))

    @property
    def shrunk(self) -> slice:
        """The components that are in no exact dependency and that ridge shrinks."""
        return slice(self.free, self.rank)

    def _by_component(self, lams: Floats) -> Floats:
        return lams[:, None]

    def stewart(self, lams: Floats) -> Floats:
        """k²(λ), a row for each λ."""
        values = indices.stewart_index(
            self.eigenvalues, self.vectors, self._finite(lams), self.squared_lengths
        )
        return self._infinite_where_exact(np.maximum(values, 1.0), lams)

    def marquardt(self, lams: Floats) -> Floats:
        values = indices.marquardt_vif(self.eigenvalues, self.vectors, self._by_component(lams))
        return self._infinite_where_exact(values, lams)

    def condition_indices(self, lams: Floats) -> Floats:
        return indices.condition_indices(self.eigenvalues, self._finite(lams))

    def variance_proportions(
        self, lam: float = 0.0, columns: Positions | slice = slice(None)
    ) -> Floats:
        """Each component's share (rows) of each column's k²(λ)."""
        shifted = self.eigenvalues + self._finite(np.array([lam]))[0]
        squares, exact = np.square(self.vectors[columns]), self.exact[columns]
        terms = squares * indices.reciprocal(shifted)
        if lam == 0:
            # In raw units a long column's entry in a null vector can round to nothing.
            terms[exact] = np.maximum(squares[exact], 1e-300) * (shifted == 0)
        return (terms / terms.sum(axis=1, keepdims=True)).T

    def removal(self, lams: Floats) -> Floats:
        """λ/(e + λ), the part of each component that ridge removes; 1 where e is 0."""
        removed = np.ones((len(lams), len(self.singular)))
        with np.errstate(divide="ignore", over="ignore"):
            by_component = self._by_component(lams)[:, : self.rank]
            removed[:, : self.rank] = 1 / (1 + self.eigenvalues[: self.rank] / by_component)
        return removed

    def retention(self, lams: Floats) -> Floats:
        """e/(e + λ), the part of each component that ridge keeps."""
        return self.eigenvalues * indices.reciprocal(self.eigenvalues + self._by_component(lams))

    def _finite(self, lams: Floats) -> Floats:
        """λ as a column, capped where every index has reached its limit."""
        return np.minimum(lams, min(float(self.eigenvalues.max()) * 1e20, 1e306))[:, None]

    def _infinite_where_exact(self, values: Floats, lams: Floats) -> Floats:
        if self.rank < len(self.singular):
            values[np.ix_(lams == 0, self.exact)] = np.inf
        return values
