"""A generalised linear model, with or without a ridge penalty, as a sequence of reweightings.

Each step reduces the reweighted rows as any others are reduced, and solves that small model.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from stewart_widgets.numerics.arrays import Floats, Positions
from stewart_widgets.numerics.families import LINKS, Family
from stewart_widgets.numerics.model import ReducedModel
from stewart_widgets.numerics.penalties import rescaled, sparing
from stewart_widgets.numerics.reduction import Reduction, reduce_rows
from stewart_widgets.numerics.rows import Rows
from stewart_widgets.numerics.shrinkage import Shrinkage
from stewart_widgets.numerics.threads import total

MOST_STEPS, MOST_HALVINGS = 200, 40
# The last weights are taken within this much of the final η; the coefficients get one step more.
# Over many rows the weights' errors average out.
TOLERANCE, TOLERANCE_IF_TALL, TALL = 1e-8, 1e-6, 20_000
# So many rows give a start that spares most of the passes over a much larger number.
STARTING_ROWS, MOST_CHEAP_STEPS = 40_000, 8

Pass = Callable[[], Iterable[Rows]]
Outcome = Literal["converged", "diverges", "stalled"]


@dataclass(frozen=True)
class Solution:
    """The model that is reweighted at `weighted_at`, and the `coefficients` that it gives."""

    outcome: Outcome
    weighted_at: Floats
    coefficients: Floats
    reduction: Reduction
    shrinkage: Shrinkage
    loss: float


@dataclass(frozen=True)
class Likelihood:
    """Of the `columns` of X in rows whose own reduction is `plain`.

    The response is (y − `zero`)/`unit`. Ridge measures each slope against its `scales`.
    """

    family: Family
    plain: Reduction
    columns: Positions
    intercept: bool
    zero: float = 0.0
    unit: float = 1.0
    scales: Floats | None = None
    dispersion: float | None = None

    @cached_property
    def _factor(self) -> Floats:
        """Has the inner products of the model's columns, per unit of weight."""
        own = np.r_[[0] * self.intercept, self.columns + 1].astype(np.intp)
        return self.plain.with_ones()[:, own] / np.sqrt(self.plain.weight)

    @cached_property
    def mean_response(self) -> Floats:
        return (self.plain.means[-1:] - self.zero) / self.unit

    @cached_property
    def level(self) -> float:
        """The η of the mean response."""
        with np.errstate(all="ignore"):
            return float(LINKS[self.family.link].of(self.mean_response)[0])

    @property
    def _tolerance(self) -> float:
        return TOLERANCE_IF_TALL if self.plain.n > TALL else TOLERANCE

    def _size(self, step: Floats) -> float:
        """The root mean square of what a step does to η."""
        unit = 1.0 if LINKS[self.family.link].is_scale_free else abs(self.level)
        return float(np.linalg.norm(self._factor @ step)) / unit

    def flat_start(self, mean_offset: float) -> Floats:
        """The coefficients that come nearest to giving every row the mean response."""
        target = np.eye(len(self._factor))[0] * (self.level - mean_offset)
        if self.intercept:
            return target[: len(self.columns) + 1]
        return np.linalg.lstsq(self._factor, target)[0]

    def response(self, rows: Rows) -> Floats:
        y = rows.last_column()
        return y if (self.zero, self.unit) == (0, 1) else (y - self.zero) / self.unit

    def _fitted(self, rows: Rows, coefficients: Floats) -> Floats:
        slopes = np.zeros(rows.width)
        slopes[self.columns] = coefficients[int(self.intercept) :]
        return rows.times(slopes) + self.intercept * coefficients[0]

    def _working(self, rows: Rows, fitted: Floats) -> tuple[Floats, Floats, Floats]:
        """Each row's working weight, working residual and mean."""
        eta = fitted if rows.offset is None else fitted + rows.offset
        weights, residuals, means = self.family.working(self.response(rows), eta)
        return weights if rows.weights is None else weights * rows.weights, residuals, means

    def reweighted(self, rows: Rows, coefficients: Floats) -> tuple[Rows, float]:
        """[X, working response] under the working weights, and the loss."""
        with np.errstate(all="ignore"):
            fitted = self._fitted(rows, coefficients)
            weights, residuals, means = self._working(rows, fitted)
            losses = self.family.distribution.loss(self.response(rows), means, self.family.alpha)
            working = replace(rows.with_last_column(fitted + residuals), weights=weights)
            return working, rows.total(losses)

    def _reduced(
        self, rows: Pass, coefficients: Floats, bound: float
    ) -> tuple[Reduction, float] | None:
        """None where the loss is above `bound`, or undefined."""
        whole, loss = None, 0.0
        for each in rows():
            working, own = self.reweighted(each, coefficients)
            if not np.isfinite(loss := loss + own):
                return None
            if not (part := reduce_rows(working)).finite:
                return None
            whole = whole + part if whole else part
        return (whole, loss) if whole and loss <= bound else None

    def shrinkage(self, reduction: Reduction, free: Positions) -> Shrinkage:
        own = np.r_[self.columns, len(reduction.means) - 1]
        kept = reduction if len(own) == len(reduction.means) else reduction.select(own)
        mean_weight = reduction.weight / reduction.n
        known = None if self.dispersion is None else self.dispersion / mean_weight
        model = ReducedModel(kept.at_mean_weight_one(), len(self.columns), self.intercept, 0, known)
        spectrum = model.slopes
        if self.scales is not None:
            spectrum = rescaled(spectrum, self.scales / np.sqrt(mean_weight))
        return Shrinkage(
            model, "correlation" if self.intercept else "unit_length", sparing(spectrum, free)
        )

    def solve(
        self, rows: Pass, start: Floats, lam: float = 0.0, free: Positions | None = None
    ) -> Solution | None:
        """Fisher scoring, with steps halved until they help. None if `start` is not valid."""
        free = np.zeros(0, dtype=np.intp) if free is None else free
        at, last_move, gain = start, np.inf, np.inf
        if (found := self._reduced(rows, at, np.inf)) is None:
            return None
        for _ in range(MOST_STEPS):
            reduction, loss = found
            shrinkage = self.shrinkage(reduction, free)
            kept = shrinkage.spectrum.retention(np.array([lam]))
            target = shrinkage.coefficients(kept)[0]
            solution = Solution("stalled", at, target, reduction, shrinkage, loss)
            move = self._size(target - at)
            # Rounding sets a floor under the steps of an ill-conditioned model.
            if move < self._tolerance or last_move <= move < 1e-5:
                return replace(solution, outcome="converged")
            # Where no maximum exists, η keeps moving although the loss has stopped.
            if (
                lam == 0
                and gain < 1e-7
                and LINKS[self.family.link].is_scale_free
                and move * np.sqrt(self.plain.n) > 0.05
            ):
                return replace(solution, outcome="diverges")
            objective = loss + self._penalty(at, lam, free)
            for _ in range(MOST_HALVINGS):
                bound = objective + 1e-11 * abs(objective) - self._penalty(target, lam, free)
                if found := self._reduced(rows, target, bound):
                    break
                target = (at + target) / 2
            if not found:
                return solution
            gain = abs(loss - found[1]) * self.plain.n / self.plain.weight
            at, last_move = target, move
        return solution

    def _penalty(self, coefficients: Floats, lam: float, free: Positions) -> float:
        if self.scales is None or not 0 < lam < np.inf:
            return 0.0
        scaled = np.delete(coefficients[int(self.intercept) :] * self.scales, free)
        return lam * float(scaled @ scaled)

    def maximum(self, rows: Pass, flat: Floats, only: Rows | None) -> Solution | None:
        """The unpenalised fit. If the rows are `only` one block, some of them give the start."""
        start = flat
        if only is not None and only.count > 3 * STARTING_ROWS:
            some = only.every(only.count // STARTING_ROWS)
            rough = self.solve(lambda: [some], flat)
            start = self._refined(only, rough) if rough and rough.outcome == "converged" else flat
        found = self.solve(rows, start)
        is_settled = start is flat or (found and found.outcome == "converged")
        return found if is_settled else self.solve(rows, flat)

    def _refined(self, rows: Rows, rough: Solution) -> Floats:
        """Steps by the curvature of some rows, which need only the score of them all."""
        own, at, last_move = rough.shrinkage, rough.coefficients, np.inf
        root = own.covariance_root(np.ones(len(self.columns))) / own.model.response_length
        for _ in range(MOST_CHEAP_STEPS):
            sums = total(partial(self._score, at), rows.in_parts())
            score, level, weight = sums[:-2], sums[-2], sums[-1]
            step = root @ (np.r_[[level] * self.intercept, score[self.columns]] @ root)
            step *= own.model.n / weight
            if not (move := self._size(step)) < last_move:
                break
            at, last_move = at + step, move
            if move < 5 * self._tolerance:
                break
        return at

    def _score(self, coefficients: Floats, rows: Rows) -> Floats:
        """Of each column and of an intercept, then the working weights' sum."""
        with np.errstate(all="ignore"):
            weights, residuals = self._working(rows, self._fitted(rows, coefficients))[:2]
            pulls = weights * residuals
        of_columns = (np.dot(pulls, panel[:]) for panel in rows.panels)
        return np.concatenate([*of_columns, [pulls.sum(), weights.sum()]])

    def held_out_loss(self, rows: Pass, solution: Solution, lam: float) -> float:
        """The loss of each row after one Newton step without it: approximate leave-one-out."""
        loss = 0.0
        for each in rows():
            working, _ = self.reweighted(each, solution.weighted_at)
            leverage, kept = np.zeros(each.height), each.kept
            leverage[kept] = np.concatenate([*self._leverages(working, solution, lam)])
            with np.errstate(all="ignore"):
                fitted = self._fitted(each, solution.coefficients)
                moved = fitted - leverage / (1 - leverage) * (working.last_column() - fitted)
                eta = moved if each.offset is None else moved + each.offset
                loss += each.total(self.family.loss(self.response(each), eta))
        return loss if np.isfinite(loss) else np.inf

    def _leverages(self, working: Rows, solution: Solution, lam: float) -> Iterator[Floats]:
        spectrum, reduction = solution.shrinkage.spectrum, solution.reduction
        kept = spectrum.retention(np.array([lam]))[0, : spectrum.rank]
        root = np.zeros((working.width, spectrum.rank))
        root[self.columns] = spectrum.inverse_root * np.sqrt(kept) / spectrum.scales[:, None]
        for block, weights in working.blocks(reduction.means * self.intercept):
            parts = block @ root
            own = np.einsum("ij,ij->i", parts, parts) * reduction.n + self.intercept
            yield own * weights / reduction.weight
