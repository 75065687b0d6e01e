"""Selection by VIF as a scikit-learn transformer. Needs the ``sklearn`` extra."""

import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from stewart_widgets.analysis.selection.run import select
from stewart_widgets.errors import StewartError, unknown_name, whole_number
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.arrays import Flags
from stewart_widgets.numerics.bounds import VIF_LIMIT


@documented
class VIFSelector(SelectorMixin, BaseEstimator):
    """Drop the feature with the largest VIF until none is above `limit`, as `select` does.

    The model has an intercept, so a constant feature goes first. A feature stays while its
    square, or its product with another, does. Missing values are refused: impute them first.

    Parameters
    ----------
    limit : float, default 10
        The largest VIF that may stay.
    keep : str, int or a list of them, optional
        The names or positions of features that are never dropped.

    Attributes
    ----------
    support_ : ndarray of bool
        Which features stay.
    dropped_ : ndarray of str
        The names of the others, in the order of their going.
    dropped_vif_ : ndarray of float
        The VIF of each when it went.
    n_features_in_ : int
        How many features `fit` saw.
    feature_names_in_ : ndarray of str
        Their names, if they had any.

    Methods
    -------
    fit
    transform
        Keep the chosen features. This and the rest are those of any scikit-learn selector.

    See Also
    --------
    stewart_widgets.select : The same choice, with factors, formulas and what it cost.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> from stewart_widgets.sklearn import VIFSelector
    >>> X = sw.load("bodyfat").drop(columns="bodyfat")
    >>> selector = VIFSelector(limit=5, keep="triceps").set_output(transform="pandas")
    >>> list(selector.fit_transform(X))
    ['triceps', 'midarm']
    """

    def __init__(
        self, limit: float = VIF_LIMIT, keep: str | int | Iterable[str | int] | None = None
    ) -> None:
        self.limit = limit
        self.keep = keep

    @documented
    def fit(self, X: Any, y: Any = None) -> "VIFSelector":
        """Choose the features.

        Parameters
        ----------
        X : DataFrame or array
            Numbers with no gaps, a column for each feature.
        y : array, optional
            It plays no part.

        Returns
        -------
        VIFSelector
            This selector, fitted.

        Raises
        ------
        StewartError
            If `X` has text or missing values, `limit` is under 1, or `keep` names no feature.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> from stewart_widgets.sklearn import VIFSelector
        >>> VIFSelector().fit(sw.load("bodyfat").drop(columns="bodyfat")).dropped_.tolist()
        ['triceps']
        """
        try:
            values = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        except ValueError as error:
            raise StewartError(
                f"{error}\nVIFSelector takes numbers with no gaps. Encode and impute first, or use "
                "sw.select, which takes factors and drops incomplete rows."
            ) from error
        positions = range(values.shape[1])
        names = list(getattr(self, "feature_names_in_", [f"x{j}" for j in positions]))
        keep = self._kept_positions(names)
        # As an array, so that no column is taken for an identifier because of its name.
        design, position = Design(values), {f"x{j + 1}": j for j in positions}
        varying = {position[name] for name in design.predictors}
        wanted = [name for name in design.predictors if position[name] in keep]
        steps = select(design, limit=self.limit, keep=wanted).steps
        constant = [j for j in positions if j not in varying and j not in keep]
        dropped = [*constant, *(position[name] for name in steps["dropped"])]
        self.support_ = ~np.isin(positions, dropped)
        self.dropped_ = np.array(names, dtype=object)[dropped]
        self.dropped_vif_ = np.array([np.inf] * len(constant) + steps["vif"].tolist())
        return self

    def _kept_positions(self, names: list[str]) -> set[int]:
        keep: Any = () if self.keep is None else self.keep
        found = set()
        for each in [keep] if isinstance(keep, str | numbers.Number) else keep:
            if not isinstance(each, str):
                found.add(whole_number("A position in keep", each, 0, len(names) - 1))
            elif each in names:
                found.add(names.index(each))
            else:
                raise unknown_name("feature", each, names)
        return found

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
