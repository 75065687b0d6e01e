"""What ridge and principal-component fits have in common."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from stewart_widgets.analysis.standard_errors import StandardErrors, errors_of
from stewart_widgets.analysis.values import unshared
from stewart_widgets.formatting.display import Displayed
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.shrinkage import Shrinkage
from stewart_widgets.numerics.spectrum import Scaling


@dataclass(frozen=True, repr=False, eq=False)
class Fit(Displayed):
    """One estimate of a model's coefficients."""

    design: Design
    scaling: Scaling

    @property
    @abstractmethod
    def kept(self) -> Floats:
        """The fraction of each principal component that the estimate keeps, as one row."""

    @cached_property
    def shrinkage(self) -> Shrinkage:
        return self.design.shrinkage(self.scaling)

    @property
    def intercept(self) -> bool:
        """Whether the model has an intercept."""
        return self.design.intercept

    @property
    def has_ones(self) -> bool:
        """Whether X, in this scaling, includes the intercept's column."""
        return self.design.has_ones(self.scaling)

    @unshared
    def coefficients(self) -> Floats:
        return self.shrinkage.coefficients(self.kept)[0]

    @cached_property
    def standard_errors(self) -> StandardErrors:
        design = self.design
        is_asked = design.cov or design.cluster_name or design.reported.covariance
        if is_asked and not design.trouble:
            return errors_of(design).shrunk(self.shrinkage, self.kept[0])
        root = self.shrinkage.covariance_root(self.kept[0]) * self.shrinkage.error_variance**0.5
        name = "model-based" if design.family else "classical"
        caveat = "No others can be had without a maximum-likelihood fit." * bool(is_asked)
        return StandardErrors(root, name, design.residual_df, caveat, is_classical=True)

    @property
    def coef(self) -> pd.Series:
        """The coefficients, in the data's units."""
        return pd.Series(self.coefficients, self.design.coefficient_labels, name="coef")

    @property
    def standardized(self) -> pd.Series:
        """Each slope times sd(x)/sd(y); with no intercept, times the ratio of lengths."""
        return pd.Series(self.standardized_values, self.design.slope_labels, name="standardized")

    @property
    def standardized_values(self) -> Floats:
        return self.coefficients[int(self.intercept) :] * self.design.standardizing

    @property
    def se(self) -> pd.Series:
        """Under the design's own covariance; NaN with no residual degrees of freedom."""
        return pd.Series(self.standard_errors.se, self.design.coefficient_labels, name="se")

    @property
    def covariance(self) -> pd.DataFrame:
        """The coefficients' covariance matrix."""
        labels = self.design.coefficient_labels
        return pd.DataFrame(self.standard_errors.covariance, labels, labels)

    @property
    def df(self) -> float:
        """Effective degrees of freedom, Σe/(e + λ); an unpenalised intercept is not counted."""
        return float(self.kept.sum())

    @property
    def r_squared(self) -> float:
        """1 − RSS/TSS, or for a family the share of deviance explained.

        With no intercept, TSS is taken about zero; with fixed effects, within their groups.
        """
        if own := self.design.generalised:
            return 1 - (own.fit.loss - own.least_loss) / own.null_deviance
        return 1 - float(self.shrinkage.unexplained(1 - self.kept)[0])

    @documented
    def predict(self, new_data: Any) -> pd.Series:
        """Predict the response for new rows, by the same formula.

        Parameters
        ----------
        new_data : DataFrame or array
            Rows with the variables that the model uses. The response is not needed.

        Returns
        -------
        Series
            The fitted mean of each row, under its label; NaN where a value is missing. For a family
            it is on the response's scale, such as a probability.

        Raises
        ------
        StewartError
            If a variable is absent, or a factor has a level that the model has not seen.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> fat = sw.load("bodyfat")
        >>> sw.ols(fat, response="bodyfat").predict(fat[:2]).round(1).tolist()
        [14.9, 20.2]
        """
        return self.design.predict(self.coefficients, new_data)

    @documented
    def to_frame(self) -> pd.DataFrame:
        """Gather the estimates in one table.

        Returns
        -------
        DataFrame
            A row for each coefficient, with ``coef``, ``se`` and ``standardized``.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> list(sw.pcr(sw.load("bodyfat"), response="bodyfat", components=2).to_frame())
        ['coef', 'se', 'standardized']
        """
        return pd.concat([self.coef, self.se, self.standardized], axis=1)
