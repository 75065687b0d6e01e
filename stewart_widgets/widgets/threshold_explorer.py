"""Sliders for a cut-off on max k² and for model size, over a simulation's draws."""

from functools import lru_cache
from typing import Any

from stewart_widgets.analysis.simulation.result import Simulation
from stewart_widgets.analysis.simulation.run import simulate
from stewart_widgets.analysis.thresholds import AUTHOR, PROVEN, resolve_thresholds
from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import counted, percent, short
from stewart_widgets.formatting.tables import Cell, Table
from stewart_widgets.numerics.bounds import MODERATE_CN, SEVERE_CN
from stewart_widgets.numerics.cutoffs import Outcomes
from stewart_widgets.views.plots.simulation import DesignCloud, name_quadrants
from stewart_widgets.widgets.engine.base import Between, Contents, OneOf, SliderWidget
from stewart_widgets.widgets.engine.blocks import Block, LiveTable, Reading
from stewart_widgets.widgets.engine.controls import Jump, Slider, Switch
from stewart_widgets.widgets.engine.panel import Panel

TARGETS = {"severe": SEVERE_CN, "moderate": MODERATE_CN}
CUTOFF_STOPS = (*range(10, 100, 5), *range(100, 250, 10), 250, 275, 300, 350, 400, 500)
BOTH = ("cutoff", "p")
DOTS = 800


@documented
class ThresholdExplorer(SliderWidget):
    """See how often a cut-off on max k² agrees with the condition number.

    The picture shows a sample of the draws; the table counts them all.

    Parameters
    ----------
    sim : Simulation, optional
        From `simulate`; by default a run of 60,000 draws.
    cutoff : float, optional
        On max k². By default the one that `diagnose` uses, rounded.
    p : int, optional
        The number of columns, intercept included: one of the sizes simulated. By default the
        nearest to 4.
    grade : {"severe", "moderate"}, default "severe"
        Whether the aim is to tell CN > 30 or CN > 20.

    Attributes
    ----------
    cutoff : float
    p : float
    grade : str
    outcomes : Outcomes
    sim : Simulation
        The draws behind it.

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    Simulation.outcomes : The same counts, with no widget.
    plots.stewart_against_cn : The same picture, for a paper.

    References
    ----------
    $rodriguez2021

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> w = sw.ThresholdExplorer(sw.simulate(5_000, p=4), cutoff=226)
    >>> w.outcomes.false_alarms  # above the proven bound, there can be none
    0
    """

    cutoff = Between("cutoff", 1, 1e15)
    p = Between("p", 2, 1e6)
    grade = OneOf(*TARGETS)

    def __init__(
        self,
        sim: Simulation | None = None,
        cutoff: float | None = None,
        p: int | None = None,
        *,
        grade: str = "severe",
    ) -> None:
        if sim is not None and not isinstance(sim, Simulation):
            raise StewartError(f"sim must come from sw.simulate, not be a {type(sim).__name__}.")
        self.sim = simulate(replications=60_000, seed=1) if sim is None else sim
        self._sizes = sorted(self.sim.draws["p"].unique().tolist())
        size = self.sim.checked_p(
            min(self._sizes, key=lambda each: abs(each - 4)) if p is None else p
        )
        usual = resolve_thresholds("simulated", size)
        first = round(usual.moderate if grade == "moderate" else usual.severe)
        super().__init__(cutoff=first if cutoff is None else cutoff, p=size, grade=grade)

    def check(self, name: str, value: Any) -> None:
        if name == "p":
            self.sim.checked_p(value)

    @property
    def outcomes(self) -> Outcomes:
        """Hits, misses, false alarms and correct passes at the present settings."""
        return self.sim.outcomes(self.cutoff, int(self.p), TARGETS[self.grade])

    def contents(self) -> Contents:
        jumps = [
            Jump(f"{name} {short(value)}", value, limits.source, {"grade": grade})
            for grade in TARGETS
            for name, limits in (("author's value", AUTHOR), ("proven bound", PROVEN))
            for value in [getattr(limits, grade)]
        ]
        controls: list[Slider | Switch] = [
            Slider("cutoff", "Cut-off on max k²", CUTOFF_STOPS, jumps, "Try"),
            Slider("p", "Columns p", self._sizes),
            Switch(
                "grade",
                "Aim: flag",
                {grade: f"CN above {cn:g} ({grade})" for grade, cn in TARGETS.items()},
            ),
        ]
        notes = [
            f"Synthetic designs (seed {self.sim.plan.seed}); p includes the intercept. The dots "
            "are a sample; the table counts every draw at this p.",
            f"{AUTHOR.moderate} and {AUTHOR.severe} are {AUTHOR.source}.",
        ]
        blocks = [block for grade in TARGETS for block in self._blocks(grade)]
        return Contents("Threshold explorer", controls, blocks, notes)

    def _blocks(self, grade: str) -> list[Block]:
        sim, target, when = self.sim, TARGETS[grade], {"grade": grade}
        outcomes = lru_cache(maxsize=4096)(lambda cutoff, p: sim.outcomes(cutoff, int(p), target))
        panel = Panel(
            f"max k² against CN near {target:g}, between the proven bounds", when, size="wide"
        )
        cloud, rows = DesignCloud(panel.ax, target), [f"CN > {target:g}", f"CN ≤ {target:g}"]
        name_quadrants(panel.ax, target)
        moved = [*cloud.dots, cloud.lower_bound, cloud.lower_label]
        panel.animate(["p"], moved, lambda p: cloud.set_draws(sim.sample(int(p), DOTS)))
        panel.animate(["cutoff"], [cloud.cutoff_line, cloud.cutoff_label], cloud.set_cutoff)
        panel.drag("cutoff", lambda cutoff: [(None, cutoff)])
        for row, dots in zip(rows, cloud.dots[::-1], strict=True):
            panel.name(row, dots)

        def table(cutoff: float, p: float) -> Table:
            found = outcomes(cutoff, p)
            columns = {
                "flagged": [
                    Cell(f"{found.hits:,} hits"),
                    Cell(f"{found.false_alarms:,} false alarms"),
                ],
                "passed": [
                    Cell(f"{found.misses:,} misses"),
                    Cell(f"{found.correct_passes:,} correct"),
                ],
                "error rate": [
                    Cell(percent(found.miss_rate)),
                    Cell(percent(found.false_alarm_rate)),
                ],
            }
            return Table.of("Outcomes", "truth", rows, columns)

        def reading(cutoff: float, p: float) -> str:
            found, usual = outcomes(cutoff, p), resolve_thresholds("simulated", int(p))
            draws = found.hits + found.misses + found.false_alarms + found.correct_passes
            return (
                f"Of {counted(draws, 'design')} with p = {p:g}, a cut-off of {short(cutoff)} "
                f"misses {percent(found.miss_rate)} of those "
                f"above CN {target:g} and flags {percent(found.false_alarm_rate)} of the rest. "
                f"The package uses {short(getattr(usual, grade), 3)} ({usual.source})."
            )

        return [panel, Reading(BOTH, reading, when), LiveTable(BOTH, table, when)]
