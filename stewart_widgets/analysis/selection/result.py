"""What a selection kept and dropped, and what that cost."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from stewart_widgets.analysis.inflation import Inflation
from stewart_widgets.analysis.least_squares import OLSFit
from stewart_widgets.analysis.selection.hierarchy import Holds
from stewart_widgets.analysis.summaries.selection import selection_summary
from stewart_widgets.analysis.values import unshared
from stewart_widgets.formatting.display import Displayed
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.tables import Summary
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.arrays import Floats, Positions
from stewart_widgets.numerics.elimination import stand_ins


@documented
@dataclass(frozen=True, repr=False, eq=False)
class Selection(Displayed):
    """The terms that selection by VIF kept and dropped, and what that cost.

    `select` returns it. `slopes` and `fits` need a response.

    Attributes
    ----------
    kept : list of str
    dropped : list of str
    steps : DataFrame
    vif : Series
    slopes : DataFrame
    stand_ins : DataFrame
    recovered : Series
    fits : tuple of OLSFit
    design : Design
    original : Design
        The whole model.
    limit : float
        The largest VIF that might stay.
    keep : tuple of str
        The terms that were never to be dropped.

    Methods
    -------
    to_frame

    See Also
    --------
    select : Makes it.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> chosen = sw.select(sw.load("bodyfat"), response="bodyfat")
    >>> chosen.dropped
    ['triceps']
    >>> sw.ols(chosen.design).coef.round(3).to_dict()
    {'Intercept': -25.997, 'thigh': 0.851, 'midarm': 0.096}
    """

    original: Design
    limit: float
    keep: tuple[str, ...]
    _steps: dict[str, float]
    _holds: Holds

    @property
    def dropped(self) -> list[str]:
        """The terms that went, in the order of their going."""
        return list(self._steps)

    @property
    def kept(self) -> list[str]:
        """The terms that stay, in the data's order, or the formula's."""
        return [term for term in self.original.terms if term not in self._steps]

    @cached_property
    def design(self) -> Design:
        """The model of the kept terms on the same rows, for any other analysis."""
        return self.original.without(self.dropped) if self._steps else self.original

    @property
    def steps(self) -> pd.DataFrame:
        """A row for each step, from 1: the term dropped, its GVIF^(1/df) then, and its df."""
        terms, dropped = self.original.terms, self.dropped
        columns = {
            "dropped": dropped,
            "vif": list(self._steps.values()),
            "df": [len(terms[term]) for term in dropped],
        }
        return pd.DataFrame(columns, pd.RangeIndex(1, len(dropped) + 1, name="step"))

    @unshared
    def vif(self) -> pd.Series:
        """Each kept term's VIF among those kept; GVIF^(1/df) for a term of several columns."""
        return pd.Series(Inflation.judged(self.design).by_term, name="vif")

    @unshared
    def stand_ins(self) -> pd.DataFrame:
        """Each dropped column's (a row's) standardised slopes on the kept columns."""
        labels = self.original.slope_labels
        dropped, kept = self._columns(self.dropped), self._columns(self.kept)
        return pd.DataFrame(self._regressions[0], labels[dropped], labels[kept])

    @unshared
    def recovered(self) -> pd.Series:
        """The R² of each dropped column on the kept ones."""
        labels = self.original.slope_labels[self._columns(self.dropped)]
        return pd.Series(self._regressions[1], labels, name="recovered")

    @cached_property
    def fits(self) -> tuple[OLSFit, OLSFit]:
        """The unpenalised fits of the whole model and of the kept terms."""
        return OLSFit.of(self.original), OLSFit.of(self.design)

    @unshared
    def slopes(self) -> pd.DataFrame:
        """Each kept slope `before` and `after`, its `change`, and its standard errors.

        A slope in an exact dependency has no value.
        """
        before, after = self.fits
        columns = {
            "before": before.coef,
            "after": after.coef,
            "change": after.coef - before.coef,
            "se_before": before.se,
            "se_after": after.se,
        }
        return pd.DataFrame(columns, self.design.slope_labels)

    def holders(self, term: str) -> list[str]:
        """The kept interactions and powers that hold `term` in the model."""
        return [whole for whole in self.kept if term in self._holds.get(whole, ())]

    @property
    def dropped_products(self) -> list[str]:
        """The dropped terms that are interactions or powers of others."""
        return [term for term in self._steps if term in self._holds]

    def _columns(self, names: list[str]) -> Positions:
        terms = self.original.terms
        return np.array([j for name in names for j in terms[name]], dtype=int)

    @cached_property
    def _regressions(self) -> tuple[Floats, Floats]:
        return stand_ins(self.original.model, self._columns(self.kept), self._columns(self.dropped))

    @documented
    def to_frame(self) -> pd.DataFrame:
        """Give the table of `steps`.

        Returns
        -------
        DataFrame
            A row for each step, with the term ``dropped``, its ``vif`` then, and its ``df``.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> steps = sw.select(sw.load("bodyfat"), response="bodyfat").to_frame()
        >>> steps.round(1).to_dict("records")
        [{'dropped': 'triceps', 'vif': 708.8, 'df': 1}]
        """
        return self.steps

    def summary(self, *, full: bool = False) -> Summary:
        return selection_summary(self, full)
