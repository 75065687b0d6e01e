"""Variance inflation term by term, so that a factor is judged whole."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from stewart_widgets.inputs.assembled import TermStructure
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.arrays import Flags, Floats
from stewart_widgets.numerics.bounds import VIF_LIMIT
from stewart_widgets.numerics.model import ReducedModel
from stewart_widgets.numerics.terms import TermSpace

AT_ZERO = np.zeros(1)

Terms = Mapping[str, list[int]]


def worst_first(values: Mapping[str, float]) -> list[tuple[str, float]]:
    """Terms that tie keep their order, whatever rounding says."""
    return sorted(values.items(), key=lambda item: -float(f"{item[1]:.9g}"))


@dataclass(frozen=True)
class Inflation:
    """`vif` has an entry for each column; `per_df`, GVIF^(1/df), has one for each term.

    `singled` are columns of larger terms that the user named, and so are judged by their own VIF.
    """

    terms: Terms
    vif: Floats
    per_df: Floats
    space: TermSpace
    limit: float = VIF_LIMIT
    singled: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        model: ReducedModel,
        terms: Terms,
        structure: Mapping[str, TermStructure] | None = None,
    ) -> "Inflation":
        """With the terms' `structure`, no value depends on a factor's baseline or contrasts."""
        vif, space = model.vif, TermSpace.of(model)
        pairs = [*over_factors(terms, structure)] if structure and not model.singular else []
        if pairs:
            space = space.orthogonal(pairs)
        recoded = {column for pair in pairs for columns in pair for column in columns}
        per_df = vif[[columns[0] for columns in terms.values()]]
        for position, columns in enumerate(terms.values()):
            if len(columns) > 1 or columns[0] in recoded:
                exact = np.isinf(vif[columns]).any()
                per_df[position] = np.inf if exact else space.inflation(columns)
        return cls(terms, vif, per_df, space)

    @classmethod
    def judged(
        cls, design: Design, limit: float = VIF_LIMIT, focus: Iterable[str] = ()
    ) -> "Inflation":
        """The values by which the verdict and every display grade a model."""
        terms, names = design.terms, design.predictors
        singled = {name: names.index(name) for name in focus if name not in terms}
        return replace(cls.of(design.model, terms, design.structure), limit=limit, singled=singled)

    @cached_property
    def by_term(self) -> dict[str, float]:
        own = {name: float(self.vif[column]) for name, column in self.singled.items()}
        return dict(zip(self.terms, self.per_df.tolist(), strict=True)) | own

    def columns(self, name: str) -> list[int]:
        return [self.singled[name]] if name in self.singled else self.terms[name]

    @cached_property
    def ranked(self) -> list[tuple[str, float]]:
        return worst_first(self.by_term)

    @property
    def harmed(self) -> dict[str, float]:
        """The terms past the limit, worst first."""
        return {term: value for term, value in self.ranked if value > self.limit}

    @cached_property
    def by_column(self) -> Floats:
        """For each column, the value by which it is judged."""
        values = np.empty(len(self.vif))
        for name, value in self.by_term.items():
            values[self.columns(name)] = value
        return values

    @property
    def harmed_columns(self) -> Flags:
        return self.by_column > self.limit


def over_factors(
    terms: Terms, structure: Mapping[str, TermStructure]
) -> Iterable[tuple[list[int], list[int]]]:
    """The columns of each interaction, and of the terms that it splits by a factor's levels.

    Under x:g, the slope of x is that of g's baseline, and its VIF mostly says how small that group
    is. With x:g made orthogonal to x, it is a slope for all the groups together.
    """
    for term, columns in terms.items():
        own = structure[term]
        if own.categorical and len(own.factors) > 1:
            whole, numeric = {*own.factors}, {*own.factors} - {*own.categorical}
            lower = [
                column
                for other in terms
                if numeric <= {*structure[other].factors} < whole
                for column in terms[other]
            ]
            if lower:
                yield columns, lower
