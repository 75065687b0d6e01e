"""DeMaris's (2004) Tables 6.7 and 6.8, computed and set beside the printed figures."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from stewart_widgets.analysis.comparison import Comparison, compare
from stewart_widgets.analysis.components import pcr
from stewart_widgets.analysis.diagnostics import diagnose
from stewart_widgets.analysis.ridge_path import ridge
from stewart_widgets.datasets import bodyfat
from stewart_widgets.datasets.bundled import load
from stewart_widgets.formatting.display import Displayed
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import fixed, short
from stewart_widgets.formatting.tables import BLANK, Cell, Summary, Table
from stewart_widgets.inputs import nsfh
from stewart_widgets.inputs.design import Design

HEADINGS = {
    "ols": "OLS",
    "standardized": "standardised",
    "vif": "VIF",
    "ridge": "ridge",
    "pc": "PC",
}
PLACES = 3
MOST_ROWS_TO_TURN = 2  # so short and wide a table fits the page better on its side
SEARCHED_LAMBDAS = np.arange(1, 1001) / 1000


@documented
@dataclass(frozen=True, repr=False, eq=False)
class SideBySide(Displayed):
    """One part of a published table, with our figure beside each printed one.

    Methods
    -------
    to_frame
    """

    title: str
    corner: str
    computed: pd.DataFrame
    printed: pd.DataFrame
    places: pd.DataFrame
    notes: tuple[str, ...]
    signed: bool = True

    def to_frame(self) -> pd.DataFrame:
        """A row for each printed figure, and whether ours rounds to it."""
        keys = pd.MultiIndex.from_product([self.printed.index, self.printed.columns])
        parts = {"computed": self.computed, "printed": self.printed, "places": self.places}
        frame = pd.DataFrame(
            {
                name: part.reindex_like(self.printed).to_numpy().ravel()
                for name, part in parts.items()
            },
            keys,
        ).dropna(subset="printed")
        frame["gap"] = (frame["computed"] if self.signed else frame["computed"].abs()).sub(
            frame["printed"]
        )
        frame["agrees"] = frame["gap"].abs() <= 0.5 * 10.0 ** -frame["places"]
        return frame

    def summary(self, *, full: bool = False) -> Summary:
        figures = self.to_frame()
        tally = (
            f"{figures['agrees'].sum()} of {len(figures)} figures agree to the printed digits"
            f"{'' if self.signed else ', signs apart: our copy of the table has none'}."
        )
        return Summary(self.title, tables=[self._table(figures)], notes=[tally, *self.notes])

    def _table(self, figures: pd.DataFrame) -> Table:
        def pair(row: Hashable, column: Hashable) -> list[Cell]:
            if (row, column) not in figures.index:
                return [BLANK, BLANK]
            ours, theirs, places = figures.loc[[(row, column)]].iloc[0, :3]
            return [
                Cell(fixed(ours, int(places)), "", ours),
                Cell(fixed(theirs, int(places)), "faint", theirs),
            ]

        rows, title = self.printed.index, "Computed, then printed"
        names = [HEADINGS.get(str(name), str(name)) for name in self.printed]
        entries = [[cell for row in rows for cell in pair(row, name)] for name in self.printed]
        if len(rows) > MOST_ROWS_TO_TURN:
            labels = [text for row in rows for text in (str(row), "↳ printed")]
            return Table(title, self.corner, labels, names, entries)
        header = [text for row in rows for text in (f"{self.corner} {row}", "printed")]
        return Table(title, "figure", names, header, list(zip(*entries, strict=True)))


@dataclass(frozen=True, repr=False, eq=False)
class Reproduction(Displayed):
    """A published table's two parts, and the fits behind our side of it.

    Attributes
    ----------
    estimates : SideBySide
    diagnostics : SideBySide
    fits : Comparison
    """

    name: str
    estimates: SideBySide
    diagnostics: SideBySide
    fits: Comparison

    def summary(self, *, full: bool = False) -> Summary:
        parts = [self.estimates.summary(), self.diagnostics.summary()]
        tables = [
            replace(part.tables[0], title=f"{part.title}, computed then printed", notes=part.notes)
            for part in parts
        ]
        return Summary(f"{self.name} of DeMaris (2004)", tables=tables)


def _reproduction(
    name: str,
    fits: Comparison,
    estimates: pd.DataFrame,
    r_squared: float,
    components: pd.DataFrame,
    places: pd.DataFrame,
    *,
    signed: bool,
) -> Reproduction:
    assert fits.ols and fits.pc
    ours, printed = fits.to_frame(), estimates[list(HEADINGS)].copy()
    ours.loc["R²", "ols"], printed.loc["R²", "ols"] = fits.ols.r_squared, r_squared
    settings = (
        f"Ridge has λ = {short(fits.ridge.lam)} and PC keeps {fits.pc.components} components; "
        "both were found by matching the printed columns."
    )
    found, notes = diagnose(fits.design), tuple(fits.design.notes)
    spectrum = found.variance_proportions.assign(
        eigenvalue=found.eigenvalues, index=found.condition_indices
    )
    spectrum.index += 1
    return Reproduction(
        name,
        SideBySide(
            f"{name}: estimates",
            "variable",
            ours,
            printed,
            _places(printed, PLACES),
            (settings, *notes),
            signed,
        ),
        SideBySide(
            f"{name}: condition indices and variance proportions",
            "component",
            spectrum,
            components,
            places,
            notes,
        ),
        fits,
    )


def _places(printed: pd.DataFrame, count: int) -> pd.DataFrame:
    return pd.DataFrame(count, printed.index, printed.columns)


@documented
def bodyfat_table() -> Reproduction:
    """Reproduce Table 6.7 of DeMaris (2004), from the bundled body fat data.

    It sets least squares, ridge and principal components beside the printed figures.

    Returns
    -------
    $reproduction

    See Also
    --------
    compare : The same table, for your own data.
    nsfh_table : Table 6.8.

    References
    ----------
    $demaris2004

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> bool(sw.bodyfat_table().estimates.to_frame()["agrees"].all())
    True
    """
    table = bodyfat.published_table()
    fits = compare(
        load("bodyfat"),
        response="bodyfat",
        lam=bodyfat.MATCHING_LAMBDA,
        components=bodyfat.MATCHING_COMPONENTS,
    )
    places = _places(table.components, 4).assign(eigenvalue=[3, 3, 3, 6], index=3)
    return _reproduction(
        "Table 6.7", fits, table.estimates, table.r_squared, table.components, places, signed=True
    )


def _nearest(candidates: pd.DataFrame, column: str) -> Any:
    """The label of the row of coefficients whose sizes are nearest to a printed column."""
    printed = nsfh.published_table().magnitudes
    # Through the OLS columns, each slope counts in standard deviations of its predictor.
    spread = printed["standardized"] / printed["ols"]
    return ((candidates.abs() - printed[column]) * spread).pow(2).sum(axis=1).idxmin()


@documented
def nsfh_table(data: pd.DataFrame) -> Reproduction:
    """Reproduce Table 6.8 of DeMaris (2004), from couples whose missing answers are filled.

    The table's λ and number of components are not known, so the nearest fits are searched for.

    Parameters
    ----------
    data : DataFrame
        Has the columns of ``sw.load("nsfh_synthetic")``.

    Returns
    -------
    $reproduction

    Raises
    ------
    StewartError
        If a column is absent.

    See Also
    --------
    bodyfat_table : Table 6.7.

    References
    ----------
    $demaris2004

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> sw.nsfh_table(sw.load("nsfh_synthetic")).fits.pc.components
    9
    """
    table = nsfh.published_table()
    design = Design(data, f"{nsfh.RESPONSE} ~ {' + '.join(nsfh.PREDICTORS)}")
    counts = range(1, len(design.predictors) + 1)
    reduced = pd.DataFrame([pcr(design, components=count).coef for count in counts], counts)
    fits = compare(
        design,
        lam=_nearest(ridge(design, lams=SEARCHED_LAMBDAS).coef, "ridge"),
        components=_nearest(reduced, "pc"),
    )
    components = pd.concat(
        [table.eigenvalues, table.condition_indices.rename("index"), table.variance_proportions],
        axis=1,
    )
    estimates, places = table.magnitudes.assign(vif=table.vif), _places(components, PLACES)
    return _reproduction(
        "Table 6.8", fits, estimates, table.r_squared, components, places, signed=False
    )
