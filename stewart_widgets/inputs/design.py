"""A model, reduced once, from which every analysis starts."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from stewart_widgets.errors import respelled, unknown_name
from stewart_widgets.formatting.display import Displayed
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import listed
from stewart_widgets.formatting.tables import Summary
from stewart_widgets.inputs.assembled import Assembled
from stewart_widgets.inputs.assembly import assemble
from stewart_widgets.inputs.files import read
from stewart_widgets.inputs.model import Model
from stewart_widgets.inputs.sources import blocks
from stewart_widgets.inputs.sources.correlations import from_table
from stewart_widgets.inputs.spec import Spec, checked_cov


@documented
class Design(Model, Displayed):
    """A model's data, reduced to a small triangular factor that every analysis can reuse.

    Pass it in place of data to `diagnose`, `ols`, `ridge` and the rest, so that the model is
    stated once and the data are reduced once.

    Parameters
    ----------
    $model
    $cluster

    Attributes
    ----------
    predictors : list of str
        The predictor columns, with factors expanded.
    terms : dict
        The positions in `predictors` of each term's columns.
    response : str or None
        The response's name.
    formula : str or None
    intercept : bool
        Whether the model has an intercept.
    absorbed : tuple of str
        The fixed effects.
    n : int
        Rows used.
    n_dropped : int
        Rows dropped for a missing value.
    repeatable : bool
        False if the rows cannot be read again, as when they came from an iterator.
    notes : list of str
        What was dropped or left out, as every display prints it.

    Methods
    -------
    from_file
    from_chunks
    from_correlation
    to_frame

    Raises
    ------
    $refusal

    See Also
    --------
    read : Reads a file into a DataFrame.
    diagnose : Measures a design's collinearity.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> design = sw.Design(sw.load("bodyfat"), response="bodyfat")
    >>> design.predictors
    ['triceps', 'thigh', 'midarm']
    >>> sw.diagnose(design).n == sw.ridge(design).design.n
    True
    """

    def __init__(
        self,
        data: Any,
        formula: str | None = None,
        *,
        response: Any = None,
        weights: Any = None,
        intercept: bool = True,
        family: Any = None,
        offset: Any = None,
        cluster: Any = None,
    ) -> None:
        spec = Spec(formula, response, weights, bool(intercept), family, offset, cluster)
        self._adopt(assemble(data, spec), ())

    @classmethod
    def of(cls, assembled: Assembled, omitted: tuple[str, ...] = ()) -> "Design":
        design = cls.__new__(cls)
        design._adopt(assembled, omitted)
        return design

    def under(self, cov: str | None) -> "Design":
        """The same design, whose results all take these standard errors; see `ols`."""
        if cov is None:
            return self
        design = Design.__new__(Design)
        vars(design).update(vars(self), cov=checked_cov(cov, bool(self.cluster_name)))
        return design

    def without(self, terms: Iterable[str]) -> "Design":
        """The same rows without these terms. For least squares it reads no row."""
        known = self.terms
        names = [
            respelled(str(term), known) for term in ([terms] if isinstance(terms, str) else terms)
        ]
        for name in names:
            if name not in known:
                raise unknown_name("term", name, known)
        return Design.of(self._assembled, (*self.omitted, *names)).under(self.cov)

    @classmethod
    @documented
    def from_chunks(
        cls,
        chunks: Any,
        formula: str | None = None,
        *,
        response: str | None = None,
        weights: str | None = None,
        intercept: bool = True,
        family: Any = None,
        offset: Any = None,
        cluster: Any = None,
    ) -> "Design":
        """Reduce data that come in chunks, with only one in memory at a time.

        The model's arguments must name columns, since no array can line up with the chunks. A term
        that needs other rows, such as ``center(x)``, is refused.

        Parameters
        ----------
        chunks : iterable or callable
            DataFrames or 2-D arrays with the same columns: a list, an iterator, or a function
            that returns a fresh iterator. Leave-one-out reads the rows again, so it cannot
            follow a bare iterator.
        $model_without_data
        $cluster

        Returns
        -------
        Design
            Of all the chunks together.

        Raises
        ------
        $refusal

        See Also
        --------
        from_file : Reads the chunks from a file.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> fat = sw.load("bodyfat")
        >>> design = sw.Design.from_chunks([fat[:8], fat[8:]], response="bodyfat")
        >>> sw.diagnose(design).vif.round(1).to_dict()
        {'triceps': 708.8, 'thigh': 564.3, 'midarm': 104.6}
        """
        source = blocks.from_chunks(chunks)
        return cls.of(
            assemble(
                source, Spec(formula, response, weights, bool(intercept), family, offset, cluster)
            )
        )

    @classmethod
    @documented
    def from_file(
        cls,
        path: str | os.PathLike[str],
        formula: str | None = None,
        *,
        response: Any = None,
        weights: Any = None,
        intercept: bool = True,
        family: Any = None,
        offset: Any = None,
        cluster: Any = None,
        chunk_rows: int | None = None,
        **read_options: Any,
    ) -> "Design":
        """Reduce a file, in pieces if it is a large text or Parquet file.

        Parameters
        ----------
        path : str or path
            Any file that `read` opens.
        $model_without_data
        $cluster
        chunk_rows : int, optional
            Read this many rows at a time, however small the file.
        **read_options
            The options of `read`, such as ``separator=";"``.

        Returns
        -------
        Design
            Of the whole file.

        Raises
        ------
        $refusal

        See Also
        --------
        read : The file as a DataFrame.

        Examples
        --------
        >>> import tempfile
        >>> import stewart_widgets as sw
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     sw.load("bodyfat").to_csv(f"{folder}/fat.csv", index=False)
        ...     design = sw.Design.from_file(f"{folder}/fat.csv", chunk_rows=100_000)
        >>> design.n
        20
        """
        data = blocks.from_file(path, chunk_rows, **read_options) or read(path, **read_options)
        spec = Spec(formula, response, weights, bool(intercept), family, offset, cluster)
        return cls.of(assemble(data, spec, by_label=False))

    @classmethod
    @documented
    def from_correlation(
        cls,
        correlations: Any,
        formula: str | None = None,
        *,
        n: int,
        means: Any = None,
        sds: Any = None,
        response: str | None = None,
        names: Iterable[str] | None = None,
        decimals: int | None = None,
    ) -> "Design":
        """Rebuild the design behind a published table of correlations.

        It has no rows, so what needs them is refused: leave-one-out, influence and robust errors.

        Parameters
        ----------
        correlations : DataFrame, array, list of rows or path
            One triangle is enough, and it may have stars, and rows or columns named Mean and SD.
        formula : str, optional
            Such as ``"y ~ a + b"``. It can only pick variables.
        n : int
            The number of cases.
        means : dict, Series or array, optional
            By name, or in the table's order. Without them there are only the centred diagnostics.
        sds : dict, Series or array, optional
            The same, with the divisor n − 1. Without them the slopes are standardised.
        response : str, optional
            The variable that is kept out of the predictors.
        names : list of str, optional
            For a table that has none. By default x1, x2, and so on.
        decimals : int, optional
            How many were printed, for the note on rounding. By default the table shows it.

        Returns
        -------
        Design
            For `diagnose`, `ols`, `ridge` and the rest.

        Raises
        ------
        StewartError
            If no data could have these correlations, or the other arguments do not fit the table.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> design = sw.Design.from_correlation([[0.8], [0.3, 0.2]], n=120, response="x3")
        >>> sw.diagnose(design).vif.round(2).to_dict()
        {'x1': 2.78, 'x2': 2.78}
        """
        moments = {"means": means, "sds": sds}
        return cls.of(
            from_table(correlations, Spec(formula, response), n, moments, names, decimals)
        )

    @documented
    def to_frame(self) -> pd.DataFrame:
        """Describe each predictor.

        Returns
        -------
        DataFrame
            A row for each predictor column, with its ``mean`` and its ``sd`` (divisor n).

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> sw.Design(sw.load("bodyfat"), response="bodyfat").to_frame()["mean"].round(2).to_dict()
        {'triceps': 25.3, 'thigh': 51.17, 'midarm': 27.62}
        """
        model = self.unadjusted
        spreads = model.spreads[: model.q] / np.sqrt(self.n)
        return pd.DataFrame(
            {"mean": model.means, "sd": spreads}, index=self.slope_labels, copy=True
        )

    def summary(self, *, full: bool = False) -> Summary:
        terms = f"Terms: {listed(list(self.terms), len(self.terms) if full else 20)}."
        return Summary(f"Design: {self.describe()}", [terms], record=self.notes)


def as_design(
    data: Any,
    formula: str | None,
    response: Any,
    weights: Any,
    intercept: bool,
    cov: str | None = None,
    **more: Any,
) -> Design:
    """`data` itself if it is a Design, else a new one. `more` are its other arguments."""
    if not isinstance(data, Design):
        return Design(
            data, formula, response=response, weights=weights, intercept=intercept, **more
        ).under(cov)
    Spec(formula, response, weights, bool(intercept), **more).refuse_any("A Design")
    return data.under(cov)
