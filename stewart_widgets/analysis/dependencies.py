"""Exact and near dependencies as equations in the data's units."""

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from stewart_widgets.analysis.inflation import AT_ZERO, Inflation
from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.docstrings import Result, documented
from stewart_widgets.formatting.numbers import counted, short
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.bounds import CV_LIMIT, MODERATE_CN
from stewart_widgets.numerics.relations import Relation, exact_relations, near_relations

MOST_NEAR = 12
MOST_TERMS = 12
MOST_DUMMIES = 2


@documented
@dataclass(frozen=True, repr=False)
class Dependency(Result):
    """An equation among the predictors that holds exactly or nearly.

    It reads `subject` = `constant` + Σ coefficient · variable, in the data's units, and prints so.

    Attributes
    ----------
    kind : str
        "exact"; "essential", a near dependency among predictors; or "nonessential", a
        predictor that is nearly constant and so nearly repeats the intercept.
    subject : str
        The column on the left.
    constant : float
        The constant on the right.
    coefficients : dict
        The coefficient of each column on the right.
    r_squared : float
        The share of the subject's sum of squares that the equation explains. For a
        nonessential dependency that is the sum of squares about zero.
    exact : bool
        Whether `kind` is "exact".
    variables : tuple of str
        The subject, then the columns on the right.
    pooled : dict
        For each column of a factor or a spline that has many in the equation, the words that
        stand for them all when it is printed.

    Methods
    -------
    annotated

    See Also
    --------
    Diagnostics : Lists them, as its `dependencies`.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> sw.diagnose(sw.load("card"), "lwage ~ educ + exper + age").dependencies[0]
    age = 6 + educ + exper
    """

    kind: Literal["exact", "essential", "nonessential"]
    subject: str
    constant: float
    coefficients: Mapping[str, float]
    r_squared: float
    pooled: Mapping[str, str] = field(default_factory=dict)

    @property
    def exact(self) -> bool:
        return self.kind == "exact"

    @property
    def variables(self) -> tuple[str, ...]:
        return (self.subject, *self.coefficients)

    def __repr__(self) -> str:
        digits = 7 if self.exact else 4
        single = [item for item in self.coefficients.items() if item[0] not in self.pooled]
        constant = 0.0 if self.pooled else self.constant
        terms = [(constant, short(abs(constant), digits))] if constant else []
        for name, value in single[:MOST_TERMS]:
            size = short(abs(value), digits)
            terms.append((value, name if size == "1" else f"{size}·{name}"))
        terms += [(1.0, words) for words in dict.fromkeys(self.pooled.values())]
        right = "".join(f" {'-' if value < 0 else '+'} {text}" for value, text in terms)
        right = right[3:] if right.startswith(" +") else f"-{right[3:]}"
        if (hidden := len(single) - MOST_TERMS) > 0:
            right += f" + … ({counted(hidden, 'more term')})"
        return f"{self.subject} {'=' if self.exact else '≈'} {right}"

    @documented
    def annotated(self) -> str:
        """Write the equation, with how closely it holds.

        Returns
        -------
        str
            With its R² if it is essential, or its CV if it is nonessential.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> d = sw.diagnose(sw.load("bodyfat"), response="bodyfat")
        >>> d.dependencies[0].annotated()
        'triceps ≈ -33.01 + 0.8555·thigh + 0.5265·midarm   (R² 0.9986)'
        """
        if self.exact:
            return f"{self}"
        gap = max(1 - self.r_squared, 1e-15)
        if self.kind == "nonessential":
            return f"{self}   (CV {short(math.sqrt(gap / (1 - gap)), 2)})"
        return f"{self}   (R² {self.r_squared:.{max(3, 1 - math.floor(math.log10(gap)))}f})"


def too_few_rows(design: Design) -> bool:
    return design.n < len(design.predictors) + design.intercept + design.absorbed_df


def _wide_terms(design: Design) -> dict[str, list[int]]:
    return {term: columns for term, columns in design.terms.items() if len(columns) > 1}


def _dependencies(design: Design, relations: Iterable[Relation], exact: bool) -> list[Dependency]:
    model, names, wide = design.model, design.predictors, _wide_terms(design)
    scales, found = model.scales, []
    for relation in relations:
        subject, vector = relation.subject, relation.vector
        unit = float(scales[subject])
        partners = [int(j) for j in np.flatnonzero(vector) if j != subject]
        if len(partners) > MOST_TERMS:
            partners.sort(key=lambda j: -abs(relation.vector[j]))
        level = model.constants(vector[:, None])[0] if design.intercept else 0.0
        pooled = {
            names[j]: f"{'other ' * (subject in columns)}{term} effects"
            for term, columns in wide.items()
            if np.count_nonzero(vector[columns])
            > (MOST_TERMS if exact and subject in columns else MOST_DUMMIES)
            for j in columns
            if vector[j] and j != subject
        }
        slopes = {names[j]: -float(vector[j]) * (unit / float(scales[j])) for j in partners}
        kind: Literal["exact", "essential"] = "exact" if exact else "essential"
        constant, r_squared = float(level) * unit, 1 - relation.unexplained
        found.append(Dependency(kind, names[subject], constant, slopes, r_squared, pooled))
    return found


def exact_dependencies(design: Design) -> list[Dependency]:
    """None are listed with too few rows, where any columns at all would satisfy some."""
    if not design.singular or too_few_rows(design):
        return []
    relations = exact_relations(design.model, [*_wide_terms(design).values()])
    return _dependencies(design, relations, True)


def find_dependencies(design: Design, inflation: Inflation, has_ones: bool) -> list[Dependency]:
    """Exact ones, then the tightest among predictors, then those with the intercept alone."""
    if too_few_rows(design):
        return []
    model, blocks = design.model, [*_wide_terms(design).values()]
    near = near_relations(model, inflation.harmed_columns, blocks, inflation.limit)
    found = exact_dependencies(design)
    found += _dependencies(design, itertools.islice(near, MOST_NEAR), False)
    if has_ones and model.spectrum("unit_length").condition_indices(AT_ZERO)[0, -1] > MODERATE_CN:
        named = {name for each in found for name in each.variables}
        found += [
            Dependency(
                "nonessential",
                name,
                float(model.means[j]),
                {},
                float(1 / (1 + model.cv[j] ** 2)),
            )
            for j in np.argsort(model.cv)[:MOST_NEAR]
            if model.cv[j] < CV_LIMIT and (name := design.predictors[j]) not in named
        ]
    return found


def no_least_squares(design: Design, remedy: str) -> StewartError:
    """Why a singular design has no fit at λ = 0."""
    if too_few_rows(design):
        size = counted(len(design.coefficient_labels) + design.absorbed_df, "coefficient")
        cause = f"there are too few rows ({design.n:,}) for {size}"
    else:
        cause = "; ".join(map(str, exact_dependencies(design)[:5]))
    return StewartError(f"Least squares (λ = 0) has no unique fit, because {cause}. {remedy}")
