"""Estimates of prediction error along the ridge path, over TSS.

Each gives its values and its slopes against log λ. A minimum is found as a root of the slope,
which stays sharp where the values are flat to rounding.
"""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.rows import Block
from stewart_widgets.numerics.shrinkage import Shrinkage
from stewart_widgets.numerics.threads import total

Curve = tuple[Floats, Floats]

CACHE_CELLS = 65_536
MANY_ROWS, SHARE_ERROR = 20_000, 1e-14


def _residuals_and_df(shrinkage: Shrinkage, lams: Floats) -> tuple[Curve, Curve]:
    """RSS and residual degrees of freedom, each with its slope."""
    spectrum = shrinkage.spectrum
    removed, kept = spectrum.removal(lams), spectrum.retention(lams)
    change = removed * kept
    rss = shrinkage.unexplained(removed), 2 * (removed * change) @ np.square(spectrum.response)
    spare = shrinkage.model.residual_df + removed[:, : spectrum.rank].sum(axis=1)
    return rss, (spare, change.sum(axis=1))


def generalized_cross_validation(shrinkage: Shrinkage, lams: Floats) -> Curve:
    """n·RSS/(residual df)², on the scale of a mean squared error."""
    (rss, rss_slope), (spare, spare_slope) = _residuals_and_df(shrinkage, lams)
    with np.errstate(divide="ignore", invalid="ignore"):
        scale = shrinkage.model.n / spare**2
        return scale * rss, scale * (rss_slope - 2 * rss * spare_slope / spare)


def mallows_cp(shrinkage: Shrinkage, lams: Floats) -> Curve:
    """(RSS + 2·s²·df)/n, which has the minimum of RSS/s² + 2·df."""
    (rss, rss_slope), (spare, spare_slope) = _residuals_and_df(shrinkage, lams)
    n, price = shrinkage.model.n, 2 * shrinkage.error_variance
    return (rss + price * (n - spare)) / n, (rss_slope - price * spare_slope) / n


def _factors(shares: Floats, rows: int) -> list[Floats]:
    """`shares`, or two thin factors where multiplying so many `rows` by those is quicker.

    A component's share varies so smoothly with its eigenvalue and λ that elimination often soon
    leaves nothing but rounding in every entry, however small the entry is.
    """
    most = shares.size // sum(shares.shape) * 3 // 4 * (rows > MANY_ROWS)
    rest, scales = shares.copy(), np.maximum(shares.max(axis=0), 1e-300)
    left, right = np.empty((len(shares), most)), np.empty((most, shares.shape[1]))
    for step in range(most):
        row, column = np.unravel_index(np.abs(rest / scales).argmax(), rest.shape)
        left[:, step], right[step] = rest[:, column] / (rest[row, column] or 1.0), rest[row]
        rest -= np.outer(left[:, step], right[step])
        if (np.abs(rest) <= SHARE_ERROR * shares).all():
            return [left[:, : step + 1].copy(), right[: step + 1]]
    return [shares]


def _with_last_added(factors: list[Floats]) -> list[Floats]:
    """For a block with one more column, which is added to every column of the product."""
    *first, last = factors
    widened = [np.pad(each, (0, 1)) for each in first]
    for each in widened:
        each[-1, -1] = 1.0
    return [*widened, np.vstack([last, np.ones(last.shape[1])])]


def _times(block: Floats, factors: list[Floats]) -> Floats:
    return reduce(np.matmul, factors, block)


def leave_one_out(
    shrinkage: Shrinkage, lams: Floats, centred: Iterable[Block], *, with_slopes: bool = True
) -> Curve:
    """The mean of wᵢ·(rᵢ/(1 − hᵢ))², in one pass over the `centred` rows of [X, y]."""
    model, spectrum = shrinkage.model, shrinkage.spectrum
    rank, q = spectrum.rank, model.q
    to_components = spectrum.inverse_root / spectrum.scales[:, None]
    origin = np.zeros(rank + 1)
    if not shrinkage.centred:
        origin[:rank] = np.r_[[1.0] * model.intercept, model.means] @ to_components
        origin[rank] = model.reduction.means[q] / model.response_length
    response = spectrum.response[:rank]
    removed = spectrum.removal(lams)[:, :rank].T
    change = removed * spectrum.retention(lams)[:, :rank].T
    # A block's last column is each row's least-squares value.
    to_slack = _with_last_added(_factors(removed, model.n))
    to_fall = _factors(change, model.n * with_slopes)
    to_residual = [to_slack[0] * np.r_[response, 1.0][:, None], *to_slack[1:]]
    to_move = [to_fall[0] * response[:, None], *to_fall[1:]]
    step = max(CACHE_CELLS // len(lams), 64)

    def sums(block: Block) -> Floats:
        rows, weights = block
        parts = np.empty((len(rows), rank + 1))
        np.matmul(rows[:, :q], to_components[-q:], out=parts[:, :rank])
        parts[:, rank] = rows[:, q] / model.response_length
        if not shrinkage.centred:
            parts += origin
        if weights is not None:
            parts *= np.sqrt(weights)[:, None]
        parts[:, rank] -= parts[:, :rank] @ response
        squares = np.square(parts)
        mean_leverage = shrinkage.centred * (1.0 if weights is None else weights) / model.n
        squares[:, rank] = 1 - mean_leverage - squares[:, :rank] @ np.ones(rank)
        # OLS fits a row of leverage 1 exactly; only rounding says otherwise.
        fitted_exactly = squares[:, rank] < 1e-10
        parts[fitted_exactly, rank] = squares[fitted_exactly, rank] = 0.0
        found = np.zeros((2, len(lams)))
        for start in range(0, len(rows), step):
            some, their_squares = parts[start : start + step], squares[start : start + step]
            errors, slack = _times(some, to_residual), _times(their_squares, to_slack)
            errors /= slack
            found[0] += np.einsum("ij,ij->j", errors, errors)
            if with_slopes:
                moves = _times(some[:, :rank], to_move)
                falls = _times(their_squares[:, :rank], to_fall)
                falls *= errors
                moves -= falls
                moves /= slack
                found[1] += 2 * np.einsum("ij,ij->j", errors, moves)
        return found

    # A block is copied, since the next one takes its memory.
    with np.errstate(divide="ignore", invalid="ignore"):
        values, slopes = total(sums, ((rows.copy("K"), weights) for rows, weights in centred))
    return values / model.n, slopes / model.n
