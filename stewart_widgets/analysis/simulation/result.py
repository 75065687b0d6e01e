"""The draws of a simulation, and the questions that can be put to them."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import numpy as np
import pandas as pd

from stewart_widgets.analysis.simulation.calibration import POOLED, SEPARATING, scored_rules
from stewart_widgets.analysis.simulation.plan import FEWEST_ROWS, MOST_ROWS, Plan, one_or_several
from stewart_widgets.analysis.simulation.summary import simulation_summary
from stewart_widgets.analysis.thresholds import Thresholds
from stewart_widgets.errors import StewartError, number_between, unknown_name, whole_number
from stewart_widgets.formatting.display import Displayed
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import counted, listed
from stewart_widgets.formatting.tables import Summary
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.bounds import MODERATE_CN, SEVERE_CN
from stewart_widgets.numerics.cutoffs import Outcomes

GROUPINGS = ("p", "n", "pattern")
ROW_BANDS = (FEWEST_ROWS - 1, 30, 100, 300, 1_000, MOST_ROWS)


def _checked_target(target: Any) -> float:
    return number_between("target", target, 1, 1e15)


@documented
@dataclass(frozen=True, repr=False, eq=False)
class Simulation(Displayed):
    """Random designs, and the cut-offs for the Stewart index that they support.

    `simulate` returns it. Every design has an intercept and columns of unit length.

    Attributes
    ----------
    draws : DataFrame
        A row a design. As drawn: ``n``, ``p``, ``pattern``, and the population's ``rho`` and
        ``min_cv`` (with one predictor, ``pattern`` and ``rho`` have no effect). As measured:
        ``max_stewart``, ``sum_stewart``, ``max_vif`` and ``condition_number``. ``held_out`` marks
        the quarter that no cut-off is fitted to.
    plan : Plan
        The settings: ``replications``, ``seed``, ``n``, ``p``, ``patterns``, ``distribution``.

    Methods
    -------
    cutoffs
    thresholds
    outcomes
    sample
    to_frame

    See Also
    --------
    simulate : Makes it.
    ThresholdExplorer : Slides a cut-off over its draws.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> sim = sw.simulate(replications=20_000, seed=1, n=20, p=4)
    >>> sim.cutoffs().source
    'cut-offs simulated for p = 4, n = 20 (20,000 draws, seed 1)'
    """

    draws: pd.DataFrame
    plan: Plan

    @documented
    def thresholds(
        self,
        target: float | Iterable[float] = (MODERATE_CN, SEVERE_CN),
        *,
        by: Literal["p", "n", "pattern"] = "p",
    ) -> pd.DataFrame:
        """Score the rules for telling whether CN exceeds a target, on fresh draws.

        Parameters
        ----------
        target : float or list of float, default (20, 30)
            Condition numbers.
        by : {"p", "n", "pattern"}, default "p"
            Fit each value separately (each band of n, unless `n` was given), then ``"pooled"``.

        Returns
        -------
        DataFrame
            A row for each ``target``, group and ``rule``. A rule flags a design whose
            ``statistic`` exceeds ``cutoff``:

            - ``separating``: the cut-off on max k² with the fewest mistakes;
            - ``regression``: the line of log max k² on log CN, read at the target, with its
              ``intercept``, ``slope`` and ``r_squared``;
            - ``VIF``: max VIF > 10;
            - ``author``: 64.4293 and 134.0091, whose link to CN 20 and 30 is an inference;
            - ``Kantorovich bound`` and ``trace bound``: proven never to raise a false alarm, and
              never to miss.

            ``low`` and ``high`` are a 95% Monte Carlo interval. ``false_alarm_rate`` is a share
            of the ``fresh_below`` held-out designs under the target, and ``miss_rate`` of the
            ``fresh_above``. NaN marks what there are too few draws to estimate.

        Raises
        ------
        StewartError
            If a target is under 1, or `by` is unknown.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> rules = sw.simulate(2_000, n=20, p=4).thresholds(30)
        >>> rules.query("rule == 'trace bound'")["miss_rate"].tolist()
        [0.0, 0.0]
        """
        targets = sorted({_checked_target(each) for each in one_or_several("target", target)})
        if by not in GROUPINGS:
            raise unknown_name("grouping for by=", by, GROUPINGS)
        records = [
            {"target": None, by: label, **record}
            for label, draws in self._groups(by)
            for record in scored_rules(draws, targets)
        ]
        return pd.DataFrame(records).sort_values("target", kind="stable", ignore_index=True)

    @documented
    def cutoffs(self, p: int | None = None) -> Thresholds:
        """Find the cut-offs on max k² that best separate designs at CN 20 and 30.

        Parameters
        ----------
        p : int, optional
            The number of columns, intercept included. It is needed if the simulation has several.

        Returns
        -------
        Thresholds
            To pass as ``diagnose(..., thresholds=)``.

        Raises
        ------
        StewartError
            If `p` was not simulated, or too few draws lie on each side of CN 20 and 30.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> ours = sw.simulate(5_000, n=20, p=4).cutoffs()
        >>> sw.diagnose(sw.load("bodyfat"), response="bodyfat", thresholds=ours).thresholds.source
        'cut-offs simulated for p = 4, n = 20 (5,000 draws, seed 1)'
        """
        p = self.checked_p(self.plan.p[0] if p is None and len(self.plan.p) == 1 else p)
        draws = self._draws_at(p)
        moderate, severe = (
            record
            for record in scored_rules(draws, (MODERATE_CN, SEVERE_CN))
            if record["rule"] == SEPARATING
        )
        has_intervals = not math.isnan(moderate["low"] + severe["low"])
        if not (has_intervals and moderate["cutoff"] <= severe["cutoff"]):
            raise StewartError(
                f"With {counted(len(draws), 'draw')} at p = {p}, too few lie on each side of CN "
                f"{MODERATE_CN:g} and {SEVERE_CN:g} to place cut-offs. Raise replications, or use "
                "thresholds='bounds'."
            )
        rows = f", n = {listed([f'{n:,}' for n in self.plan.n])}" if self.plan.n else ""
        run = f"{counted(len(draws), 'draw')}, seed {self.plan.seed}"
        source = f"cut-offs simulated for p = {p}{rows} ({run})"
        return Thresholds(float(moderate["cutoff"]), float(severe["cutoff"]), source)

    @documented
    def outcomes(self, cutoff: float, p: int | None = None, target: float = SEVERE_CN) -> Outcomes:
        """Count how "max k² > `cutoff`" fares against "CN > `target`".

        Parameters
        ----------
        cutoff : float
            A design is flagged if its largest Stewart index is above this.
        p : int, optional
            Count only the draws with this many columns. By default every draw counts.
        target : float, default 30
            A design ought to be flagged if its condition number is above this.

        Returns
        -------
        Outcomes
            With ``hits``, ``misses``, ``false_alarms``, ``correct_passes``, ``miss_rate`` and
            ``false_alarm_rate``.

        Raises
        ------
        StewartError
            If `p` was not simulated, `cutoff` is negative, or `target` is under 1.

        Examples
        --------
        Past (30 + 1/30)²/4 = 225.5, the condition number must be above 30.

        >>> import stewart_widgets as sw
        >>> sw.simulate(2_000, n=20, p=4).outcomes(225.6).false_alarms
        0
        """
        stewart, cn = self._points[None if p is None else self.checked_p(p)]
        return Outcomes.of(
            stewart > number_between("cutoff", cutoff, 0, math.inf), cn > _checked_target(target)
        )

    @documented
    def sample(self, p: int | None = None, size: int = 2_000) -> pd.DataFrame:
        """Take a fair sample of the draws, the same every time.

        Parameters
        ----------
        p : int, optional
            Take only draws with this many columns.
        size : int, default 2000
            The most to take.

        Returns
        -------
        DataFrame
            Rows of `draws`.

        Raises
        ------
        StewartError
            If `p` was not simulated, or `size` is under 1.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> sw.simulate(100, p=[3, 4]).sample(size=4)["p"].tolist()
        [3, 4, 3, 4]
        """
        return self._draws_at(p).head(whole_number("size", size, 1)).copy()

    def checked_p(self, p: Any) -> int:
        """`p`, if the simulation has draws of that size."""
        sizes = self.plan.p[: self.plan.replications]
        if not isinstance(p, int | float | np.integer) or p not in sizes:
            raise StewartError(
                f"p must be one of the sizes simulated ({listed(list(map(str, sizes)))}), not "
                f"{p!r}. For another, run sw.simulate(p=...)."
            )
        return int(p)

    @documented
    def to_frame(self) -> pd.DataFrame:
        """Give the table of `thresholds` for CN 20 and 30.

        Returns
        -------
        DataFrame
            A row for each target, p and rule. The designs themselves are in `draws`.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> sw.simulate(2_000, n=20, p=4).to_frame()["target"].unique().tolist()
        [20.0, 30.0]
        """
        return self._usual_thresholds.copy()

    def summary(self, *, full: bool = False) -> Summary:
        return simulation_summary(self.plan, self._usual_thresholds, full=full)

    @cached_property
    def _usual_thresholds(self) -> pd.DataFrame:
        return self.thresholds()

    @cached_property
    def _points(self) -> dict[Hashable, Floats]:
        """max k² and CN at each p, contiguous: a slider's grid counts them thousands of times."""
        points = self.draws[["max_stewart", "condition_number"]].to_numpy().T
        positions = self.draws.groupby("p").indices
        return {None: points} | {p: points.take(rows, axis=1) for p, rows in positions.items()}

    def _draws_at(self, p: int | None) -> pd.DataFrame:
        return self.draws if p is None else self.draws[self.draws["p"] == self.checked_p(p)]

    def _groups(self, by: str) -> Iterable[tuple[Any, pd.DataFrame]]:
        keys = self.draws[by]
        if by == "n" and not self.plan.n:
            keys = pd.cut(
                keys, ROW_BANDS, labels=[f"{a + 1:,} to {b:,}" for a, b in pairwise(ROW_BANDS)]
            )
        for label in keys.drop_duplicates().sort_values().tolist():
            yield label, self.draws[keys == label]
        yield POOLED, self.draws
