"""Reduce the rows, once, to their means and a triangular factor of the centred columns."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import lru_cache

import lazy_loader
import numpy as np

from stewart_widgets.numerics.arrays import Flags, Floats, Positions
from stewart_widgets.numerics.cholesky import direct, fast_factor
from stewart_widgets.numerics.rows import BLOCK_ROWS, SAMPLE_ROWS, Rows
from stewart_widgets.numerics.threads import held_blas

scipy = lazy_loader.load("scipy")

LARGEST = 1e306
FACTORS_PER_MERGE = 16
SMALL_CELLS = 100_000
# Below this, waking scipy's own BLAS threads beside numpy's costs more than its inverse saves.
SMALL_INVERSE = 600**2


@dataclass(frozen=True)
class Reduction:
    """`factor`'·`factor` is the weighted cross-product of the centred columns."""

    n: int
    weight: float
    means: Floats
    factor: Floats

    @property
    def finite(self) -> bool:
        """With room to spare, so that the columns' lengths are finite too."""
        level = float(np.abs(self.means).max(initial=0)) * self.weight**0.5
        return bool(level < LARGEST and np.abs(self.factor).max(initial=0) < LARGEST)

    def with_ones(self, shift: Floats | float = 0.0) -> Floats:
        """The factor of [1, columns − shift]."""
        full = np.zeros((len(self.factor) + 1, len(self.means) + 1))
        full[0, 0], full[0, 1:] = 1.0, self.means - shift
        full[0] *= np.sqrt(self.weight)
        full[1:, 1:] = self.factor
        return full

    def select(self, columns: Positions) -> "Reduction":
        return Reduction(
            self.n, self.weight, self.means[columns], triangle(self.factor[:, columns])
        )

    def __add__(self, other: "Reduction") -> "Reduction":
        return merge([self, other])

    def mixed(self, mixing: Floats) -> "Reduction":
        """The reduction of the rows times `mixing`."""
        return Reduction(self.n, self.weight, self.means @ mixing, triangle(self.factor @ mixing))

    def at_mean_weight_one(self) -> "Reduction":
        return Reduction(self.n, self.n, self.means, self.factor * np.sqrt(self.n / self.weight))


def reduce_rows(rows: Rows) -> Reduction:
    """Take a fast route where it is safe. A missing or infinite value spoils `finite`."""
    with np.errstate(all="ignore"), held_blas() if rows.are_narrow else nullcontext():
        # Where the sample would be much of the data, trying a route on it first saves nothing.
        size = max(SAMPLE_ROWS, 4 * rows.width)
        is_tried = rows.count > 4 * size
        sample = rows.sample(size if is_tried else SAMPLE_ROWS)
        # Measured from the first row, a constant column's mean is exact.
        shift = sample[0] + (sample - sample[0]).mean(axis=0)
        if not np.isfinite(shift).all():
            return Reduction(rows.count, np.nan, shift, np.diag(shift))
        if rows.count > BLOCK_ROWS and is_tried and (fast := fast_factor(rows, sample, shift)):
            return _from_shifted(*fast, rows.count)
        if rows.count > BLOCK_ROWS and not is_tried and (factor := direct(rows, shift)) is not None:
            return _from_shifted(factor, shift, rows.count)
        return by_householder(rows, shift)


def by_householder(rows: Rows, shift: Floats) -> Reduction:
    """The route for any data: a QR of each block, then of the blocks' factors."""
    factors: list[Floats] = []
    for block in rows.weighted_with_ones(shift):
        factors.append(triangle(block))
        if len(factors) == FACTORS_PER_MERGE or len(factors) * rows.width > BLOCK_ROWS:
            factors = [triangle(np.vstack(factors))]
    whole = factors[0] if len(factors) == 1 else triangle(np.vstack(factors))
    return _from_shifted(whole, shift, rows.count)


def merge(parts: Sequence[Reduction]) -> Reduction:
    """The reduction of all the parts' rows together."""
    shift = max(parts, key=lambda part: part.weight).means
    whole = triangle(np.vstack([part.with_ones(shift) for part in parts]))
    return _from_shifted(whole, shift, sum(part.n for part in parts))


def _from_shifted(full: Floats, shift: Floats, n: int) -> Reduction:
    return Reduction(n, float(full[0, 0] ** 2), shift + full[0, 1:] / full[0, 0], full[1:, 1:])


def triangle(matrix: Floats) -> Floats:
    """The square R of a QR; may overwrite `matrix`."""
    height, width = matrix.shape
    if height < width or (height < BLOCK_ROWS and matrix.size < SMALL_CELLS):
        # numpy's QR spares small data the import of scipy.linalg.
        square = np.zeros((width, width))
        square[: min(height, width)] = np.linalg.qr(matrix, mode="raw")[0].T[:width]
        square[_below_diagonal(width)] = 0.0
        return square
    panel = min(width, max(4, width // 8), 64)
    return np.triu(scipy.linalg.lapack.dgeqrt(panel, matrix, overwrite_a=True)[0][:width])


@lru_cache(maxsize=64)
def _below_diagonal(size: int) -> Flags:
    return np.tri(size, k=-1, dtype=bool)


def triangular_inverse(factor: Floats) -> Floats | None:
    """None if it is singular."""
    if not np.isfinite(factor).all() or not factor.diagonal().all():
        return None
    if factor.size < SMALL_INVERSE:
        return np.linalg.inv(factor).astype(np.float64, copy=False)
    return np.asarray(scipy.linalg.lapack.dtrtri(factor.T, lower=True)[0].T)
