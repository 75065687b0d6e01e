"""What every analysis asks of a reduced model: its columns, its scalings and its rows."""

import contextlib
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stewart_widgets.errors import StewartError, unknown_name
from stewart_widgets.formatting.numbers import counted, listed
from stewart_widgets.inputs.assembled import Assembled, TermStructure
from stewart_widgets.inputs.formulas.expressions import Expression
from stewart_widgets.inputs.formulas.parsing import Formula
from stewart_widgets.inputs.generalised import passes
from stewart_widgets.inputs.reduced import model_of, reduce_model
from stewart_widgets.inputs.rows import checked_pass
from stewart_widgets.inputs.sources.reported import INTERCEPT
from stewart_widgets.inputs.sources.tables import RowLabels
from stewart_widgets.numerics.arrays import Floats, Positions
from stewart_widgets.numerics.families import LINKS
from stewart_widgets.numerics.model import ReducedModel, constant_columns
from stewart_widgets.numerics.products import Product, products_in
from stewart_widgets.numerics.rows import Block, Rows
from stewart_widgets.numerics.shrinkage import Shrinkage
from stewart_widgets.numerics.spectrum import Scaling, Spectrum


class Model:
    """The base of `Design`, which adds the ways to make and to show one."""

    def _adopt(self, assembled: Assembled, omitted: tuple[str, ...]) -> None:
        plan, plain, names = assembled.encoder.plan, assembled.reduction, assembled.names
        self._assembled, self.omitted = assembled, omitted
        self._reduced = reduced = reduce_model(assembled, omitted)
        self._predictors = tuple(names[j] for j in reduced.columns.tolist())
        self._owners = tuple(assembled.owners[j] for j in reduced.columns.tolist())
        self.model, self.generalised = reduced.model, reduced.generalised
        self.response = plan.formula.response.name if plan.formula.response else None
        self.intercept, self.family = self.model.intercept, plan.family
        self.absorbed = tuple(term.name for term in plan.formula.effects)
        self.centred_only = assembled.reported.centred_df is not None or bool(self.absorbed)
        self.trouble = self.generalised.trouble if self.generalised else None
        self.reported = assembled.reported
        self.cov: str | None = None
        self.weighted = "weights" in plan.beside
        self.mean_weight = plain.weight / plain.n if self.weighted else 1.0
        self.n, self.n_dropped = plain.n, reduced.record.n_dropped
        labels = [INTERCEPT] * self.intercept + self.predictors
        self.names = np.array(labels, dtype=object)  # as `coefficient_labels`, but quick to index
        if len(set(labels)) < len(labels):
            repeated = next(name for name in labels if labels.count(name) > 1)
            raise StewartError(f"Two of the model's columns are named {repeated!r}. Rename one.")

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no row of the data, so what needs them is settled first."""
        with contextlib.suppress(StewartError):
            _ = self.products, self.binary_response
        return vars(self) | {"_assembled": self._assembled.without_rows()}

    def __deepcopy__(self, _: Any) -> Self:
        return self

    @property
    def formula(self) -> str | None:
        """The formula that was given, or an equal one if terms have since been taken out."""
        own = self.parsed
        return own.written_without(self.omitted) if self.omitted else own.text

    @property
    def parsed(self) -> Formula:
        """The model as it was given, with any terms that have since been taken out."""
        return self.reported.formula or self._assembled.encoder.plan.formula

    @property
    def written_response(self) -> str:
        return self.parsed.written_response

    @property
    def predictors(self) -> list[str]:
        return list(self._predictors)

    @property
    def terms(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, term in enumerate(self._owners):
            positions.setdefault(term, []).append(position)
        return positions

    @property
    def structure(self) -> dict[str, TermStructure]:
        """What each term is a product of."""
        return {term: self._assembled.structure[term] for term in self._owners}

    @property
    def variables(self) -> set[str]:
        """The data's columns that the terms use."""
        return {name for each in self.structure.values() for name in each.variables}

    @property
    def repeatable(self) -> bool:
        return self._assembled.rows.repeatable

    @property
    def implicit_intercept(self) -> list[str]:
        """In a model with no intercept, the columns that add up to a constant."""
        columns = () if self.centred_only else np.flatnonzero(self.model.constant_sum)
        return [self._predictors[j] for j in columns]

    @property
    def notes(self) -> list[str]:
        said = self._reduced.record.sentences()
        if names := self.implicit_intercept:
            said.append(f"{listed(names)} add up to a constant, which is an implicit intercept.")
        return [
            *said,
            *filter(None, [self.trouble.message if self.trouble else "", self._assembled.note]),
        ]

    @property
    def gaps(self) -> dict[str, int]:
        """The number of missing values in each variable that has any."""
        return {name: count for name, count in self._reduced.record.missing.items() if count}

    @property
    def slope_labels(self) -> pd.Index:
        return self._labels[int(self.intercept) :]

    @property
    def coefficient_labels(self) -> pd.Index:
        return self._labels.view()  # so that naming one result's index names no other's

    @cached_property
    def _labels(self) -> pd.Index:
        return pd.Index(self.names.tolist())

    @property
    def singular(self) -> bool:
        """Whether some columns depend on others exactly, so least squares has no unique fit."""
        return self.model.singular

    @property
    def residual_df(self) -> int:
        return self.model.residual_df

    @property
    def method(self) -> str:
        """How the model is fitted when there is no penalty."""
        return "maximum likelihood" if self.family else "least squares"

    @property
    def absorbed_df(self) -> int:
        return self.model.absorbed_df

    @property
    def dispersion(self) -> float:
        """The error variance of a row of weight 1; for a binomial or Poisson, 1."""
        mean_weight = self._reduced.reduction.weight / self.n
        variance = self.shrinkage(self.check_scaling(None)).error_variance
        return variance * self.model.response_length**2 * mean_weight

    @property
    def within_share(self) -> pd.Series:
        """The share of each predictor's variation that fixed effects leave; 0 if they absorb it."""
        own, absorbed = self._assembled, self._assembled.absorbed
        if absorbed is None:
            return pd.Series(1.0, self.slope_labels, name="within_share")
        varies = ~constant_columns(own.reduction)
        shown = [j for j, term in enumerate(own.owners) if varies[j] and term not in self.omitted]
        return pd.Series(absorbed.shares[shown], pd.Index(own.names)[shown], name="within_share")

    @cached_property
    def unadjusted(self) -> ReducedModel:
        """The model of the rows as they are, before any fixed effects or a family's weights."""
        if not (self.absorbed or self.family):
            return self.model
        has_level = self.intercept or bool(self.absorbed)
        return model_of(self._assembled.reduction, self._reduced.kept, self.model.q, has_level)

    @property
    def standardizing(self) -> Floats:
        """Each slope's multiplier: sd(x)/sd(y), or sd(x) for a family."""
        if self.family:
            return self.unadjusted.scales / np.sqrt(self.n)
        return self.model.scales / self.model.response_length

    @cached_property
    def binary_response(self) -> bool:
        """Whether the response has just two values."""
        seen = np.unique(self._assembled.examples[:, -1])
        if self.response is None or len(seen) != 2:
            return False
        # Between two values, the variance is this large only if every row is at one of them.
        mean, variance = (
            self.unadjusted.reduction.means[-1],
            self.unadjusted.spreads[-1] ** 2 / self.n,
        )
        return bool(np.isclose(variance, (seen[1] - mean) * (mean - seen[0]), rtol=1e-9, atol=0))

    def has_ones(self, scaling: Scaling) -> bool:
        """Whether X, in this scaling, includes the intercept's column."""
        return self.intercept and scaling != "correlation"

    def spectrum(self, scaling: Scaling) -> Spectrum:
        return self.model.spectrum(scaling)

    def shrinkage(self, scaling: Scaling) -> Shrinkage:
        return Shrinkage.of(self.model, scaling)

    def labels(self, scaling: Scaling) -> pd.Index:
        """The columns of X in this scaling."""
        return self.slope_labels if scaling == "correlation" else self.coefficient_labels

    def names_in(self, scaling: Scaling) -> NDArray[np.object_]:
        return self.names[int(self.intercept and scaling == "correlation") :]

    def check_scaling(self, scaling: Any) -> Scaling:
        """`scaling` if this model can have it; for None, the default for ridge."""
        can_centre = self.intercept or self.centred_only
        if scaling is None:
            return "correlation" if can_centre else "unit_length"
        if scaling not in get_args(Scaling):
            raise unknown_name("scaling", scaling, get_args(Scaling))
        if scaling == "correlation" and not can_centre:
            raise StewartError(
                'A model without an intercept is never centred. Use scaling="unit_length".'
            )
        if scaling == "raw" and self.centred_only:
            raise StewartError('This model has no intercept, so its only scaling is "correlation".')
        # With means of 0, unit length is the correlation scaling.
        return "correlation" if self.centred_only else scaling

    @property
    def ridge_scalings(self) -> tuple[Scaling, ...]:
        """Those in which ridge is defined, the default first."""
        first = self.check_scaling(None)
        if self.family or self.centred_only:
            return (first,)
        return tuple(dict.fromkeys((first, "unit_length", "raw")))

    def require_fit(self) -> None:
        """Refuse a model that has no maximum-likelihood fit."""
        if self.trouble:
            raise StewartError(self.trouble.message)

    def require_response(self) -> None:
        if self.response is None:
            raise StewartError(
                "This needs a response. Pass response='name', or a formula 'y ~ a + b'."
            )
        if self._assembled.absorbed and self._assembled.absorbed.is_absorbed[-1]:
            raise StewartError(f"The fixed effects absorb the response {self.response!r} whole.")
        if self.intercept and constant_columns(self.unadjusted.reduction)[-1]:
            raise StewartError(
                f"The response {self.response!r} is constant: there is nothing to fit."
            )

    def blocks(self, *, centred: bool) -> Iterator[Block]:
        """Another pass over the rows of the model's [X, y], with weights of mean 1.

        They are within the groups of any fixed effects, and reweighted as a family's fit is.
        """
        own = self._reduced
        mean_weight, store = own.reduction.weight / self.n, own.rows(self._assembled)
        for block, weights in checked_pass(
            store, own.reduction, own.kept, centred, self.model.blur
        ):
            yield block, None if weights is None else weights / mean_weight

    def passes(self) -> Iterator[Rows]:
        """The rows as they are, unchecked: for the many passes that follow `check_rows`."""
        return passes(self._assembled.rows)

    def check_rows(self) -> None:
        for _ in self._plain_blocks():
            pass

    def _plain_blocks(self) -> Iterator[Floats]:
        own = self._assembled
        return (
            block for block, _ in checked_pass(own.rows, own.reduction, self._reduced.kept, False)
        )

    @property
    def cluster_name(self) -> str | None:
        cluster = self._assembled.encoder.plan.beside.get("cluster")
        return next(iter(cluster.columns.values())) if cluster else None

    @property
    def clusters(self) -> Positions | None:
        """The cluster of each row that `blocks` gives, numbered from 0."""
        return self._assembled.rows.codes(None) if self.cluster_name else None

    @property
    def effects(self) -> list[Positions]:
        """For each fixed effect, the group of each row that `blocks` gives."""
        return [self._assembled.rows.codes(at) for at in range(len(self.absorbed))]

    @property
    def row_labels(self) -> RowLabels:
        """The labels of the rows that `blocks` gives."""
        return self._assembled.rows.labels()

    @cached_property
    def products(self) -> dict[int, list[Product]]:
        """The columns that are products of two others, in every row."""
        q, examples = self.model.q, self._assembled.examples[:, self._reduced.columns]
        again = (block[:, :q] for block in self._plain_blocks()) if self.repeatable else None
        return products_in(self.unadjusted, examples, again) if len(examples) else {}

    def predict(self, coefficients: Floats, new_data: Any) -> pd.Series:
        """Fitted values for `new_data`; NaN in a row that lacks a value."""
        slopes, level = coefficients[int(self.intercept) :], self.intercept * coefficients[0]
        values = self._assembled.times(self._reduced.columns, slopes, new_data) + level
        if self.family:
            with np.errstate(all="ignore"):
                values[:] = LINKS[self.family.link].mean(values.to_numpy())[0]
        return values.rename(self.response)

    def describe(self) -> str:
        """Such as 'bodyfat on 3 predictors, 20 rows'."""
        subject = f"{self.response} on " if self.response else ""
        offset = self._assembled.encoder.plan.beside.get("offset")
        lacking = "implicit intercept" if self.implicit_intercept else "no intercept"
        parts = [
            f"{subject}{counted(len(self._predictors), 'predictor')}",
            counted(self.n, "row"),
            self.reported.model or str(self.family or ""),
            f"within {listed(self.absorbed)}" * bool(self.absorbed),
            _with_offset(offset) if offset else "",
            "weighted" * self.weighted,
            lacking * (not self.intercept and not self.centred_only),
        ]
        return ", ".join(filter(None, parts))


def _with_offset(offset: Expression) -> str:
    written = offset.text[len("offset(") : -1] if offset.code else offset.columns[""]
    return "with an offset" if written == "the offset" else f"with the offset {written}"
