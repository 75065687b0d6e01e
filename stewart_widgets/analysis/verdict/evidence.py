"""The facts that a verdict rests on, and their grades.

Slopes are graded by VIF or GVIF and the design by its condition number. A cut-off for max k²
is reported beside them and overrides neither.
"""

import contextlib
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stewart_widgets.analysis.centring import products_of
from stewart_widgets.analysis.dependencies import Dependency
from stewart_widgets.analysis.inflation import AT_ZERO, Inflation
from stewart_widgets.analysis.influence import further_levels
from stewart_widgets.analysis.summaries.tables import index_flag, vif_flag
from stewart_widgets.analysis.thresholds import Thresholds
from stewart_widgets.analysis.verdict.estimates import Estimates
from stewart_widgets.analysis.verdict.formulas import Writer
from stewart_widgets.analysis.verdict.result import Kind, Severity
from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.numbers import listed, short
from stewart_widgets.inputs.assembled import TermStructure
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.arrays import EPSILON, Floats
from stewart_widgets.numerics.bounds import CV_LIMIT, MODERATE_CN
from stewart_widgets.numerics.products import Powers, indicators_in, monomials_in
from stewart_widgets.numerics.rounding import BEYOND_MEASUREMENT, within_rounding
from stewart_widgets.numerics.spectrum import Scaling

GRADES: tuple[Severity, ...] = ("none", "moderate", "severe", "exact")
_IN_WORDS: dict[str, Severity] = {"": "none", "moderate": "moderate", "severe": "severe"}
MOST_CELLS = 1_000_000
MOST_NAMED = 5
NEARLY_EXACT = 1e-3


@dataclass(frozen=True)
class Evidence:
    design: Design
    scaling: Scaling
    inflation: Inflation
    dependencies: Sequence[Dependency]
    thresholds: Thresholds | None
    focus: Sequence[str]

    @property
    def has_ones(self) -> bool:
        return self.design.has_ones(self.scaling)

    @property
    def is_centred(self) -> bool:
        """Whether the VIFs are taken about the means."""
        return self.design.intercept or self.design.centred_only

    @property
    def limit(self) -> float:
        return self.inflation.limit

    @cached_property
    def harmed(self) -> dict[str, float]:
        return self.inflation.harmed

    @cached_property
    def structure(self) -> dict[str, TermStructure]:
        return self.design.structure

    @cached_property
    def position(self) -> dict[str, int]:
        return {name: j for j, name in enumerate(self.design.predictors)}

    @cached_property
    def owners(self) -> dict[int, str]:
        """The term of each column."""
        return {j: term for term, columns in self.inflation.terms.items() for j in columns}

    def terms_in(self, dependency: Dependency) -> list[str]:
        """The subject's first."""
        return [*dict.fromkeys(self.owners[self.position[name]] for name in dependency.variables)]

    def in_order(self, names: Iterable[str]) -> list[str]:
        return sorted({*names}, key=lambda name: self.inflation.columns(name)[0])

    def is_factor(self, term: str) -> bool:
        """Whether the term is made of factors alone."""
        own = self.structure.get(term)
        return own is not None and len(own.categorical) == len(own.factors)

    def is_number(self, term: str) -> bool:
        """Whether the term is one numeric column."""
        own = self.structure.get(term)
        return own is not None and len(self.inflation.terms[term]) == 1 and not own.categorical

    @cached_property
    def monomials(self) -> list[tuple[Powers, float]]:
        return monomials_in(products_of(self.design), self.design.model.q)

    @cached_property
    def indicators(self) -> set[int]:
        return indicators_in(self.design.products)

    @cached_property
    def relatives(self) -> dict[str, set[str]]:
        """For each term, the others that are built from one of its variables."""
        users: dict[str, set[str]] = {}
        for term, columns in self.inflation.terms.items():
            parts = [self.owners[base] for base, _ in self.monomials[columns[0]][0]]
            for part in {term, *(parts if self.is_number(term) else ())}:
                for variable in self.structure[part].variables:
                    users.setdefault(variable, set()).add(term)
        found: dict[str, set[str]] = {name: set() for name in self.inflation.by_term}
        for terms in users.values():
            for term in terms:
                found[term] |= terms - {term}
        return found

    def inflation_without(self, name: str, absent: Iterable[str]) -> float:
        """The value by which `name` would be judged in a model that lacked these terms."""
        gone = [j for term in absent for j in self.inflation.columns(term)]
        return self.inflation.space.without(gone).inflation(self.inflation.columns(name))

    @cached_property
    def unharmed(self) -> list[str]:
        """The terms that are neither harmed nor the partner of one that is."""
        among = (each for each in self.dependencies if each.kind != "nonessential")
        involved = {*self.harmed, *(term for each in among for term in self.terms_in(each))}
        return [term for term in self.inflation.terms if term not in involved]

    @property
    def with_response(self) -> str:
        """What must come before a call that fits the model."""
        return "" if self.design.response else "name a response and "

    @property
    def ridge_call(self) -> str:
        """Slopes that are unharmed have nothing to gain from being shrunk."""
        if self.design.reported.no_ridge:
            return ""
        spared = json.dumps(self.unharmed, ensure_ascii=False)
        spared = spared if len(self.unharmed) <= MOST_NAMED else "d.verdict.unharmed"
        return f"sw.ridge(d.design{f', unpenalized={spared}' * bool(self.unharmed)})"

    @cached_property
    def estimates(self) -> Estimates:
        return Estimates(self.design)

    @cached_property
    def writer(self) -> Writer:
        return Writer(self.design)

    @cached_property
    def is_large(self) -> bool:
        design = self.design
        if design.n * design.model.q > MOST_CELLS:
            return True
        with contextlib.suppress(StewartError):
            return design.n * further_levels(design) > MOST_CELLS
        return False

    def values_in(self, dependency: Dependency) -> Floats | None:
        """Its columns' rows, unless the rows are many or cannot be read again."""
        if self._rows is None:
            return None
        columns = [self.position[name] for name in dependency.variables]
        return np.vstack([block[:, columns] for block in self._rows])

    @cached_property
    def _rows(self) -> list[Floats] | None:
        if self.is_large or self.design.absorbed:
            return None
        try:
            return [block.copy() for block, _ in self.design.blocks(centred=False)]
        except StewartError:
            return None

    @cached_property
    def rounded(self) -> list[Dependency]:
        """The near dependencies that are identities but for the rounding of the data."""
        near = (each for each in self.dependencies if each.kind == "essential")
        return [each for each in near if 1 - each.r_squared < NEARLY_EXACT and self._rounded(each)]

    def _rounded(self, dependency: Dependency) -> bool:
        terms = self.terms_in(dependency)
        # Powers of a narrow range are as close as that, but they are different curves.
        if any(self.relatives[term] & {*terms} for term in terms):
            return False
        vif = 1 / max(1 - dependency.r_squared, EPSILON)
        values = self.values_in(dependency)
        if values is None or len(values) <= 2 * len(dependency.variables):
            return vif > 100 * BEYOND_MEASUREMENT
        return within_rounding(values, np.array([-1.0, *dependency.coefficients.values()]), vif)

    @cached_property
    def identities(self) -> list[Dependency]:
        return [each for each in self.dependencies if each.exact] + self.rounded

    @cached_property
    def centred_cn(self) -> float:
        return self.design.model.centred_condition

    @cached_property
    def cn(self) -> float:
        if not self.has_ones:
            return self.centred_cn
        return float(self.design.spectrum("unit_length").condition_indices(AT_ZERO)[0, -1])

    @cached_property
    def nearly_constant(self) -> dict[str, float]:
        """The predictors that nearly repeat the intercept, with their CVs, lowest first."""
        cv = self.design.model.cv
        low = [j for j in np.argsort(cv) if cv[j] < CV_LIMIT and self.has_ones]
        return {self.design.predictors[j]: float(cv[j]) for j in low}

    def grade(self, value: float) -> Severity:
        return "exact" if math.isinf(value) else _IN_WORDS[vif_flag(value, self.limit)]

    @property
    def slope_severity(self) -> Severity:
        return "exact" if self.rounded else self.grade(self.inflation.ranked[0][1])

    @property
    def severity(self) -> Severity:
        return max(self.slope_severity, _IN_WORDS[index_flag(self.cn)], key=GRADES.index)

    @cached_property
    def kind(self) -> Kind:
        ill = self.cn > MODERATE_CN
        ill_when_centred = self.design.model.is_centred_condition_over(MODERATE_CN)
        if not (self.harmed or ill_when_centred):
            return "nonessential" if ill else "none"
        return "mixed" if ill and (self.nearly_constant or not ill_when_centred) else "essential"

    def with_vifs(self, values: Mapping[str, float] | Sequence[str]) -> str:
        """Such as 'age (VIF 12) and region (GVIF^(1/8) 1.1)'; by default with the judged values."""
        known = values if isinstance(values, Mapping) else self.inflation.by_term

        def one(term: str) -> str:
            first, *others = self.inflation.columns(term)
            if others:
                return f"{term} (GVIF^(1/{len(others) + 1}) {short(known[term], 3)})"
            is_own = not self.is_number(term) or math.isclose(
                self.inflation.by_term[term], self.inflation.vif[first], rel_tol=1e-3
            )
            return f"{term} (VIF {short(known[term], 3)}{'' if is_own else ' over all levels'})"

        return listed([one(term) for term in values], MOST_NAMED)
