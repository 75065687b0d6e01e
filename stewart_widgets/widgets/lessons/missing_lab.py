"""A slider for the share of missing answers: mean substitution breaks an exact identity."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from stewart_widgets.analysis.diagnostics import Diagnostics, diagnose
from stewart_widgets.analysis.ridge_path import ridge
from stewart_widgets.analysis.summaries import tables
from stewart_widgets.datasets.bundled import SYNTHETIC_NOTE
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import counted, fixed, short
from stewart_widgets.formatting.tables import Table, cells
from stewart_widgets.inputs.nsfh import AGES, MISSING_SHARE, RESPONSE, couples
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.bounds import VIF_LIMIT
from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.labels import Label
from stewart_widgets.views.plots.lines import LabelledLines, level
from stewart_widgets.widgets.engine.base import Between, Contents, SliderWidget
from stewart_widgets.widgets.engine.blocks import LiveTable, Reading
from stewart_widgets.widgets.engine.controls import Jump, Slider
from stewart_widgets.widgets.engine.panel import Panel
from stewart_widgets.widgets.ridge_blocks import follow_lines

STOPS = (0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, MISSING_SHARE, 0.1, 0.15, 0.2, 0.25, 0.3)
SHARE = ["missing_share"]
YEARS = list(AGES)
SHORT_NAMES = ("man's age", "woman's age", "man at union", "woman at union", "duration")
# A colour for each partner and one for the union; the ages at union are dashed.
LOOKS = [
    {"color": style.PALETTE[colour], "linestyle": style.DASHES[dashes]}
    for colour, dashes in [(0, 0), (3, 0), (0, 1), (3, 1), (2, 0)]
]
MOST_DOTS = 600
INFINITY_AT = 1e5  # the height at which the VIF axis shows ∞


class _Survey(NamedTuple):
    """The couples at one share, and their diagnosis."""

    data: pd.DataFrame
    diagnostics: Diagnostics


def _survey(share: float) -> _Survey:
    data = couples(share)
    return _Survey(data, diagnose(data, response=RESPONSE))


@documented
class MissingLab(SliderWidget):
    """Lose some answers and fill them with means: an impossible regression becomes estimable.

    The couples are synthetic. For each partner, age = age at union + union duration, except
    where a mean stands in for an answer. A larger share keeps every gap of a smaller one, and
    the response never changes.

    Parameters
    ----------
    missing_share : float, default 0
        Of the answers about ages and duration, from 0 to 0.3.

    Attributes
    ----------
    missing_share : float
    data : DataFrame
    diagnostics : Diagnostics

    Methods
    -------
    $widget_methods

    Raises
    ------
    $bad_setting

    See Also
    --------
    nsfh_table : The published table of such a regression.

    References
    ----------
    $demaris2004

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> lab = sw.MissingLab()
    >>> lab.diagnostics.dependencies[0]
    male_age = male_age_at_union + union_duration
    >>> lab.missing_share = 0.065
    >>> round(float(lab.diagnostics.vif.max()))
    27
    """

    missing_share = Between("missing_share", STOPS[0], STOPS[-1])

    def __init__(self, missing_share: float = 0.0) -> None:
        self._at = lru_cache(maxsize=2 * len(STOPS))(_survey)
        super().__init__(missing_share=missing_share)

    @property
    def data(self) -> pd.DataFrame:
        """The synthetic couples at the present share, with the means filled in."""
        return couples(self.missing_share)

    @property
    def diagnostics(self) -> Diagnostics:
        """The diagnosis at the present share."""
        return _survey(self.missing_share).diagnostics

    def contents(self) -> Contents:
        blocks = [
            self._identity_panel(),
            self._vif_panel(),
            *(Reading(SHARE, partial(self._equation, partner)) for partner in ("male", "female")),
            Reading(SHARE, self._reading),
            LiveTable(SHARE, self._slopes),
        ]
        jumps = [Jump("none missing", 0), Jump("as in nsfh_synthetic", MISSING_SHARE)]
        slider = Slider("missing_share", "Share of answers missing", STOPS, jumps, "Go to")
        return Contents("Missing answers, filled with means", [slider], blocks, [SYNTHETIC_NOTE])

    def _sides(self, partner: str, share: float) -> tuple[Floats, Floats]:
        """Age at union plus duration, and age. Quarters of a year add up without rounding."""
        data = self._at(share).data
        total = data[f"{partner}_age_at_union"] + data["union_duration"]
        return total.to_numpy(), data[f"{partner}_age"].to_numpy()

    def _identity_panel(self) -> Panel:
        panel = Panel("Each woman's age against her age at union plus the union's duration")
        ax, reach = panel.ax, (10, 95)
        ax.set(xlim=reach, ylim=reach)
        style.name_axes(
            ax, f"The first {MOST_DOTS} synthetic women", "age at union + duration", "age"
        )
        sets = []
        for place, (name, colour, size) in enumerate(
            [
                ("on the line: as answered", style.PALETTE[0], 2.5),
                ("off it: a mean was used", style.PALETTE[1], 4),
            ]
        ):
            sets += ax.plot([], [], "o", markersize=size, color=colour, alpha=0.8)
            Label(ax, name, (11, 92 - 6 * place), side=(1, 0), leader=False, color=colour)

        def update(share: float) -> None:
            total, age = (side[:MOST_DOTS] for side in self._sides("female", share))
            for dots, chosen in zip(sets, (total == age, total != age), strict=True):
                dots.set_data(total[chosen], age[chosen])

        panel.animate(SHARE, sets, update)
        return panel

    def _heights(self, share: float) -> Floats:
        return np.minimum(self._at(share).diagnostics.vif[YEARS].to_numpy(), INFINITY_AT)

    def _vif_panel(self) -> Panel:
        panel = Panel("The VIFs of the ages and the duration against the share of missing answers")
        ax, shares = panel.ax, np.array(STOPS)
        ax.set_xscale("symlog", linthresh=STOPS[1], linscale=0.4)
        ax.set_xlim(-0.4 * STOPS[1], STOPS[-1])
        style.set_ticks(ax.xaxis, [0, 0.01, 0.1])
        style.log_y(ax, 1, INFINITY_AT)
        ticks = [1, 10, 100, 1000]
        ax.set_yticks([*ticks, INFINITY_AT], [*map(style.tick_text, ticks), "∞"])
        curves = np.array([self._heights(share) for share in STOPS[1:]])
        lines = LabelledLines(ax, shares[1:], curves, SHORT_NAMES, LOOKS, on_right=True)
        level(ax, VIF_LIMIT)
        style.name_axes(ax, "Fewer answers, smaller VIFs", "share of answers missing", "VIF")
        follow_lines(panel, lines, SHARE, self._heights, YEARS)
        return panel

    def _equation(self, partner: str, share: float) -> str:
        complete = self._at(0).diagnostics
        (equation,) = (each for each in complete.dependencies if f"{partner}_age" in each.variables)
        broken = int(np.not_equal(*self._sides(partner, share)).sum())
        standing = f"fails for {broken:,} of" if broken else "holds for all"
        return f"{equation} {standing} {counted(complete.n, 'couple')}."

    def _reading(self, share: float) -> str:
        found = self._at(share).diagnostics
        if found.design.singular:
            return "The dependence is exact, so least squares has no unique fit."
        return (
            f"Least squares has a fit, with R² {fixed(ridge(found.design).at(0).r_squared)}. "
            f"The condition number is {short(found.condition_number, 3)}."
        )

    def _slopes(self, share: float) -> Table:
        found = self._at(share).diagnostics
        coef = se = np.full(len(YEARS), np.nan)
        if not found.design.singular:
            fit = ridge(found.design).at(0)
            coef, se = fit.coef[YEARS].to_numpy(), fit.se[YEARS].to_numpy()
        columns = {
            "slope": cells(coef, fixed),
            "std. error": cells(se, fixed),
            "VIF": cells(found.vif[YEARS], flag=tables.vif_flag),
            "k²": tables.stewart_cells(found.stewart[YEARS].to_numpy(), found.thresholds),
        }
        notes = [
            f"The five indicators are in the model too. {tables.stewart_key(found.thresholds)}"
        ]
        return Table.of("Least squares", "variable", YEARS, columns, notes)
