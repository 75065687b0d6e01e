"""Fast routes to the triangular factor of [1, rows − shift], by way of cross-products.

Cross-products square the condition number, so each route checks its own and gives None where it
would cost accuracy.
"""

import itertools
from functools import partial

import lazy_loader
import numpy as np

from stewart_widgets.numerics.arrays import EPSILON, Floats, least_norm
from stewart_widgets.numerics.gram import cross, gram
from stewart_widgets.numerics.rows import Rows
from stewart_widgets.numerics.threads import total

scipy = lazy_loader.load("scipy")

# The most that eps·CN² may be, for the columns themselves and after whitening.
DIRECT_ERROR, WHITENED_ERROR = 1e-11, 1e-13
# Nearer to singular than this, Householder's rounding decides what counts as exact.
MOST_WHITENED_CN = 1e10
# Up to so many columns, a second factor costs less than waking scipy's own BLAS threads.
FEW_COLUMNS = 300


def fast_factor(rows: Rows, sample: Floats, centre: Floats) -> tuple[Floats, Floats] | None:
    """The factor and its shift, by the cheapest route that a sample of the rows says is safe."""
    for shift in (np.zeros_like(centre), centre):
        trial = np.c_[np.ones(len(sample)), sample - shift]
        # A sample's conditioning only forecasts that of the whole, which is checked again.
        promising = _cholesky(trial.T @ trial, 10 * DIRECT_ERROR) is not None
        if promising and (factor := direct(rows, shift)) is not None:
            return factor, shift
    factor = whitened(rows, centre, trial)
    return None if factor is None else (factor, centre)


def direct(rows: Rows, shift: Floats) -> Floats | None:
    if rows.are_plain and not shift.any():
        return _cholesky(
            total(partial(_products_in_place, rows), rows.stretches(), 2), DIRECT_ERROR
        )
    return _cholesky(_products(rows, shift), DIRECT_ERROR)


def whitened(rows: Rows, shift: Floats, trial: Floats) -> Floats | None:
    """For ill-conditioned columns: divided by the factor of a `trial`, they are well conditioned.

    The division errs by eps·CN, as a QR does. A triangular factor keeps that error out of the
    columns that are in no dependency, which the trial's principal axes would not.
    """
    sizes = np.abs(trial).max(axis=0)
    if not 1e-250 < sizes.min() <= sizes.max() < 1e250:
        return None
    rough = np.linalg.qr(trial / sizes, mode="r")
    if not np.linalg.cond(rough, 1) < MOST_WHITENED_CN:
        return None
    products = _products(rows, shift, np.linalg.inv(rough) / sizes[:, None])
    factor = _cholesky(products, WHITENED_ERROR)
    return None if factor is None else factor @ rough * sizes


def _products_in_place(rows: Rows, stretch: range) -> Floats:
    span = slice(stretch.start, stretch.stop)
    panels = [np.ones((len(stretch), 1)), *(panel[span] for panel in rows.panels)]
    edges = np.cumsum([0, *(panel.shape[1] for panel in panels)])
    placed = list(zip(map(slice, edges, edges[1:]), panels, strict=True))
    products = np.zeros((edges[-1], edges[-1]))
    products[0, 0] = len(stretch)
    for own, panel in placed[1:]:
        products[own, own] = gram(panel, rows.block_height)
    for (down, left), (across, right) in itertools.combinations(placed, 2):
        products[down, across] = cross(left, right, rows.block_height)
    return products


def _products(rows: Rows, shift: Floats, whitening: Floats | None = None) -> Floats:
    def of_stretch(stretch: range) -> Floats:
        blocks = rows.weighted_with_ones(shift, stretch)
        return np.asarray(sum(gram(block, len(block), whitening) for block in blocks))

    return np.asarray(total(of_stretch, rows.stretches(), 2))


def _cholesky(products: Floats, error: float) -> Floats | None:
    """From the upper triangle of `products`; None unless eps·CN² is under `error`."""
    squares = products.diagonal()
    if not (np.isfinite(products).all() and squares.min() > 1e-250):
        return None
    lengths = np.sqrt(squares)
    if (lower := _root(products.T / lengths / lengths[:, None])) is None:
        return None
    return lower.T * lengths if _is_condition_under(lower, error / EPSILON) else None


def _root(matrix: Floats) -> Floats | None:
    """The lower Cholesky factor; None unless `matrix` is positive definite."""
    try:
        return np.linalg.cholesky(matrix).astype(np.float64, copy=False)
    except np.linalg.LinAlgError:
        return None


def _is_condition_under(lower: Floats, limit: float) -> bool:
    """Whether CN² is. For many columns it is from lower bounds, doubled as they fall short."""
    if (size := len(lower)) > FEW_COLUMNS:
        solve = partial(scipy.linalg.cho_solve, (lower.T, False), check_finite=False)
        largest = least_norm(lambda vector: lower @ (vector @ lower), size)
        return 2 * largest * least_norm(solve, size) < limit
    # No eigenvalue is over the largest row sum, and Cholesky fails if one is under the shift.
    products = lower @ lower.T
    products.flat[:: size + 1] -= np.abs(products).sum(axis=1).max() / limit
    return _root(products) is not None
