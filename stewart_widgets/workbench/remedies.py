"""Changes to a model, and the stages that they lead through."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from stewart_widgets.analysis.diagnostics import Diagnostics, diagnose
from stewart_widgets.analysis.least_squares import OLSFit
from stewart_widgets.analysis.selection.run import select
from stewart_widgets.errors import StewartError, unknown_name
from stewart_widgets.formatting.numbers import listed
from stewart_widgets.inputs.design import Design
from stewart_widgets.inputs.formulas.parsing import Formula, parse_formula
from stewart_widgets.inputs.roles import composed, is_arithmetic
from stewart_widgets.views.naming import Naming
from stewart_widgets.workbench.table import Table
from stewart_widgets.workbench.wording import in_controls


@dataclass(frozen=True, eq=False)
class Stage:
    """A model, and the `change` that led to it. `keywords` are those of its Design.

    `labels` name its averages and indices, whose terms are arithmetic.
    """

    table: Table
    design: Design
    keywords: Mapping[str, Any]
    focus: tuple[str, ...]
    vif_limit: float
    change: "Change | None" = None
    labels: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def printed(self) -> Naming:
        return Naming(self.labels, self.design)

    @cached_property
    def _in_code(self) -> re.Pattern[str]:
        """Finds the names that are not printed as they are written, the longest first."""
        names = {*self.design.predictors, *self.design.terms}
        coded = sorted((name for name in names if self.printed(name) != name), key=len)
        return re.compile("|".join(map(re.escape, reversed(coded))) or "(?!)")

    def in_words(self, sentence: str) -> str:
        """A sentence about this model, with printed names and the workbench's controls."""
        return self._in_code.sub(lambda found: self.printed(found[0]), in_controls(sentence))

    @property
    def formula(self) -> str:
        return str(self.design.formula)

    @cached_property
    def parsed(self) -> Formula:
        return parse_formula(self.formula, self.table.raw.names, [])

    @cached_property
    def kept_focus(self) -> list[str]:
        used = self.design.variables
        return [name for name in self.focus if name in used]

    @cached_property
    def diagnosis(self) -> Diagnostics | None:
        """None where maximum likelihood has no fit, although ridge does."""
        if self.design.trouble:
            return None
        return diagnose(self.design, focus=self.kept_focus, vif_limit=self.vif_limit)

    @cached_property
    def fit(self) -> OLSFit | None:
        if self.diagnosis is None or self.design.response is None:
            return None
        return OLSFit.of(self.design, vif_limit=self.vif_limit)

    def columns(self, without: tuple[str, ...] = ()) -> list[str]:
        """Those of the data that the model reads."""
        own = self.parsed
        terms = [*filter(None, [own.response]), *own.terms, *own.effects]
        read = [name for term in terms if term.name not in without for name in term.variables]
        return [*dict.fromkeys([*read, *filter(None, [self.keywords.get("weights")])])]

    @cached_property
    def blame(self) -> tuple[str, int, int] | None:
        """The column that costs most rows: its gaps, and the rows that lack nothing else."""
        if not self.design.n_dropped:
            return None
        counts = self.table.gap_counts(self.columns())
        gaps = {name: self.table.variables[name].gaps for name in self.columns()}
        costs = [(name, len(at), int((counts[at] == 1).sum())) for name, at in gaps.items()]
        return max(costs, key=lambda cost: cost[:0:-1])

    @cached_property
    def advice(self) -> list["Advice"]:
        """The verdict's remedies that change the model."""
        remedies = self.diagnosis.verdict.remedies if self.diagnosis else ()
        return [
            Advice(each.label, self.formula, each.formula)
            for each in remedies
            if each.formula and is_arithmetic(each.formula, self.table.variables)
        ]

    @cached_property
    def selected_out(self) -> list[str]:
        """The terms that `select` would drop, in its order. It spares the focus."""
        if not (self.diagnosis and self.diagnosis.inflation.harmed):
            return []
        terms = self.design.structure.items()
        spared = [term for term, own in terms if {*own.variables} & {*self.focus}]
        with suppress(StewartError):
            return select(self.design, limit=self.vif_limit, keep=spared).dropped
        return []

    def after(self, change: "Change") -> "Stage":
        design = change.applied(self)
        labels = {term: label for term, label in self.labels.items() if term in design.terms}
        new = [term for term in design.terms if term not in self.design.terms]
        if isinstance(change, Combine):
            parts = listed([*map(self.printed, change.terms)], 4)
            labels |= dict.fromkeys(new, f"{'Index' if change.scaled else 'Average'} of {parts}")
        elif isinstance(change, Centre):
            gone = [term for term in self.design.terms if term not in design.terms]
            for old, term in zip(gone, new, strict=False):
                labels |= {term: f"{self.labels[old]} (centred)"} if old in self.labels else {}
        return replace(self, design=design, change=change, labels=labels)

    def refitted(self, formula: str) -> Design:
        return Design(self.table.frame, formula, **self.keywords)

    def rewritten(self, written: Mapping[str, str]) -> Design:
        """The model with new text for these terms; none, for those that go."""
        own = self.parsed
        terms = filter(None, (written.get(term.name, term.written) for term in own.terms))
        effects = [term.written for term in own.effects]
        return self.refitted(composed(own.written_response, terms, own.intercept, effects))

    def require(self, terms: tuple[str, ...], least: int, verb: str) -> None:
        if len({*terms}) < least:
            raise StewartError(f"First tick {'one' if least == 1 else 'two'} or more to {verb}.")
        for name in {*terms} - {*self.design.terms}:
            raise unknown_name("term", name, self.design.terms)

    def measurements(self, terms: tuple[str, ...], verb: str) -> list[tuple[str, int]]:
        """The text and the column of each of these terms, which must be numbers."""
        written = {term.name: term.written for term in self.parsed.terms}
        structure, columns = self.design.structure, self.design.terms
        if factors := [name for name in terms if structure[name].categorical]:
            raise StewartError(f"There is no way to {verb} a factor. Untick {listed(factors)}.")
        return [(written[name], columns[name][0]) for name in terms]


@dataclass(frozen=True)
class Drop:
    terms: tuple[str, ...]

    @property
    def label(self) -> str:
        return f"Drop {listed(self.terms, 3)}"

    def applied(self, stage: Stage) -> Design:
        design, table = stage.design, stage.table
        stage.require(self.terms, 1, "drop")
        if {*self.terms} == {*design.terms}:
            raise StewartError("At least one predictor must stay.")
        gone = {*stage.columns()} - {*stage.columns(self.terms)}
        rows_return = bool(design.n_dropped) and bool(
            table.gap_counts(gone)[table.gap_counts(stage.columns(self.terms)) == 0].any()
        )
        # With no intercept, the first factor has a column for every level.
        recodes = not stage.parsed.intercept and any(
            design.structure[name].categorical for name in self.terms
        )
        if rows_return or recodes:
            return stage.rewritten(dict.fromkeys(self.terms, ""))
        return design.without(self.terms)


@dataclass(frozen=True)
class Centre:
    terms: tuple[str, ...]

    @property
    def label(self) -> str:
        return f"Centre {listed(self.terms, 3)}"

    def applied(self, stage: Stage) -> Design:
        stage.require(self.terms, 1, "centre")
        if not stage.design.intercept:
            raise StewartError("Centring is a remedy only for a model with an intercept.")
        moments, written = stage.design.to_frame().to_numpy(), {}
        for name, (text, at) in zip(
            self.terms, stage.measurements(self.terms, "centre"), strict=True
        ):
            mean, sd = moments[at].tolist()
            if near := round(mean, 2 - math.floor(math.log10(sd))):
                written[name] = f"I({text} {'-' if near > 0 else '+'} {abs(near):.15g})"
        if not written:
            raise StewartError(f"Nothing to centre: the mean of {listed(self.terms)} is 0 already.")
        return stage.rewritten(written)


@dataclass(frozen=True)
class Combine:
    """One term in place of several: their mean, or if `scaled` their sum in standard deviations.

    In that sum, a term that falls as the first rises is subtracted.
    """

    terms: tuple[str, ...]
    scaled: bool

    @property
    def label(self) -> str:
        return f"{'Make an index of' if self.scaled else 'Average'} {listed(self.terms, 3)}"

    def applied(self, stage: Stage) -> Design:
        stage.require(self.terms, 2, "combine")
        texts, columns = zip(*stage.measurements(self.terms, "combine"), strict=True)
        combined = f"({' + '.join(texts)}) / {len(texts)}"
        if self.scaled:
            spreads = stage.design.to_frame()["sd"].to_numpy()[[*columns]]
            spectrum = stage.design.model.slopes
            loadings = (spectrum.vectors * spectrum.singular)[[*columns]]
            signs = np.where(loadings @ loadings[0] < 0, "-", "+")
            parts = zip(signs, texts, spreads, strict=True)
            combined = " ".join(f"{sign} {text} / {sd:.3g}" for sign, text, sd in parts)[2:]
        return stage.rewritten(dict.fromkeys(self.terms, "") | {self.terms[0]: f"I({combined})"})


@dataclass(frozen=True)
class Advice:
    """The verdict's `formula` for the model `given`."""

    label: str
    given: str
    formula: str

    def applied(self, stage: Stage) -> Design:
        if stage.formula != self.given:
            raise StewartError("That advice was for another model.")
        old, new = stage.parsed, parse_formula(self.formula, stage.table.raw.names, [])
        names, kept = ([term.name for term in each.terms] for each in (old, new))
        if {*kept} < {*names} and old.intercept == new.intercept:
            gone = tuple(name for name in stage.design.terms if name not in kept)
            return Drop(gone).applied(stage)
        return stage.refitted(self.formula)


Change = Drop | Centre | Combine | Advice
