"""The cut-offs that max k² is judged against, each with a phrase that names its source."""

import csv
import math
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeAlias

from stewart_widgets.datasets.bundled import data_file
from stewart_widgets.errors import StewartError, unknown_name
from stewart_widgets.formatting.docstrings import Result, documented
from stewart_widgets.formatting.tables import Flag, graded
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.bounds import (
    MODERATE_CN,
    SEVERE_CN,
    SEVERE_VIF,
    VIF_LIMIT,
    largest_stewart,
)
from stewart_widgets.numerics.spectrum import Scaling


@documented
@dataclass(frozen=True)
class Thresholds(Result):
    """Cut-offs for the largest Stewart index of a model with an intercept.

    Pass one as `thresholds` to have displays name your own source.

    Parameters
    ----------
    moderate : float
        The value of max k² that stands for a condition number of 20.
    severe : float
        The same, for 30.
    source : str
        Where they come from, as displays print it.

    Attributes
    ----------
    moderate : float
        Above it, k² is marked △.
    severe : float
        Above it, k² is marked ▲.
    source : str
        The phrase that displays print.

    Raises
    ------
    StewartError
        Unless both are finite numbers with 1 ≤ `moderate` ≤ `severe`.

    See Also
    --------
    Simulation.cutoffs : Makes them for designs like yours.

    References
    ----------
    $rodriguez2021

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> ours = sw.Thresholds(50, 150, "our laboratory's limits")
    >>> sw.diagnose(sw.load("bodyfat"), response="bodyfat", thresholds=ours).thresholds.severe
    150
    """

    moderate: float
    severe: float
    source: str

    def __post_init__(self) -> None:
        pair = (self.moderate, self.severe)
        are_numbers = all(isinstance(x, numbers.Real) and not isinstance(x, bool) for x in pair)
        if not (are_numbers and 1 <= self.moderate <= self.severe < math.inf):
            raise StewartError(
                "thresholds must be two finite numbers with 1 ≤ moderate ≤ severe (k² is never "
                f"below 1), such as (60, 130), not {pair!r}."
            )

    def flag(self, value: float) -> Flag:
        return graded(value, self.moderate, self.severe)


ThresholdChoice: TypeAlias = (
    Literal["simulated", "bounds", "author"] | Sequence[float] | Thresholds | None
)

PROVEN = Thresholds(
    largest_stewart(MODERATE_CN),
    largest_stewart(SEVERE_CN),
    f"proven bounds, past which CN must exceed {MODERATE_CN:g} and {SEVERE_CN:g}",
)
# Published at github.com/rnoremlas/Stewart-index-in-raise-regresion.
AUTHOR = Thresholds(
    64.4293,
    134.0091,
    "values in public code by an author of Rodríguez Sánchez et al. (2021); "
    "their link to CN 20 and 30 is an inference",
)


@cache
def _bundled_cutoffs() -> Mapping[tuple[int, float], float]:
    with data_file("thresholds.csv").open(encoding="utf-8", newline="") as table:
        return {
            (int(row["p"]), float(row["target"])): float(row["cutoff"])
            for row in csv.DictReader(table)
        }


@cache
def _simulated(p: int) -> Thresholds:
    cutoffs = _bundled_cutoffs()
    (first, _), (last, _) = min(cutoffs), max(cutoffs)
    row = min(max(p, first), last)
    source = f"simulated cut-offs for p = {row}"
    if row != p:
        source += f", the table's {'last' if p > last else 'first'} row (this model has p = {p})"
    return Thresholds(cutoffs[row, MODERATE_CN], cutoffs[row, SEVERE_CN], source)


def resolve_thresholds(choice: ThresholdChoice, p: int) -> Thresholds:
    """The cut-offs that `choice` stands for in a model of `p` columns, intercept included.

    Parameters
    ----------
    choice : {"simulated", "bounds", "author"}, pair of float, Thresholds or None
        None means "simulated": the bundled table, whose last row serves every larger model.
    p : int

    Examples
    --------
    >>> round(resolve_thresholds("bounds", p=4).moderate, 4)
    100.5006
    """
    if isinstance(choice, Thresholds):
        return choice
    if choice is None or isinstance(choice, str):
        if choice in (None, "simulated"):
            return _simulated(p)
        named = {"bounds": PROVEN, "author": AUTHOR}
        if choice not in named:
            raise unknown_name("choice of thresholds", choice, ["simulated", *named])
        return named[choice]
    try:
        moderate, severe = choice
    except (TypeError, ValueError):
        raise StewartError(
            "thresholds must be 'simulated', 'bounds', 'author', a pair of numbers such as "
            f"(60, 130), or sim.cutoffs(p) from a simulation, not this {type(choice).__name__}."
        ) from None
    return Thresholds(moderate, severe, "the cut-offs you gave")


def thresholds_for(design: Design, scaling: Scaling, choice: ThresholdChoice) -> Thresholds | None:
    """None unless the intercept is in X: elsewhere k² is a VIF, and is judged as one."""
    thresholds = resolve_thresholds(choice, len(design.predictors) + 1)
    return thresholds if design.has_ones(scaling) else None


def checked_vif_limit(limit: Any) -> float:
    """A user's `vif_limit=`."""
    if not (isinstance(limit, numbers.Real) and 1 < float(limit) < math.inf):
        raise StewartError(
            f"vif_limit must be a number above 1, such as 5 or 10, not {limit!r}. A VIF is never "
            "below 1; for a tolerance of 0.2, pass 1/0.2."
        )
    return float(limit)


def vif_thresholds(limit: float = VIF_LIMIT) -> Thresholds:
    """A VIF is moderate above `limit`, and severe above 100 as well."""
    source = "the rule of thumb for a VIF" if limit == VIF_LIMIT else "the VIF limit you gave"
    return Thresholds(limit, max(limit, SEVERE_VIF), source)
