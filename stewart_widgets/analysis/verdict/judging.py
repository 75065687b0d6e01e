"""Find the causes of the harm, and put the verdict together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stewart_widgets.analysis.dependencies import too_few_rows
from stewart_widgets.analysis.verdict import findings, rows
from stewart_widgets.analysis.verdict.causes import construction, lags, levels, overlap
from stewart_widgets.analysis.verdict.causes.cause import Cause, number
from stewart_widgets.analysis.verdict.causes.identities import identities
from stewart_widgets.analysis.verdict.evidence import MOST_NAMED, Evidence
from stewart_widgets.analysis.verdict.formulas import printed
from stewart_widgets.analysis.verdict.result import Estimate, Remedy, Verdict
from stewart_widgets.formatting.numbers import counted, listed
from stewart_widgets.inputs.design import Design

NOTICEABLE_VIF = 4.0  # a standard error twice as large

# Each is asked about the terms that those before it left unexplained.
CAUSES = (
    levels.single_columns,
    construction.powers_and_products,
    construction.uncentred_moderators,
    lags.distributed_lags,
    construction.same_variables,
    levels.within_levels,
    overlap.still_precise,
    overlap.overlap,
)


@dataclass(frozen=True)
class Case:
    headline: str
    findings: Sequence[str]
    remedies: Sequence[Remedy]
    estimates: Sequence[Estimate] = ()


def judge(evidence: Evidence) -> Verdict:
    case = _with_rows(evidence, _with_effects(evidence, _with_focus(evidence, _case(evidence))))
    found = [findings.model_kind(evidence), *case.findings]
    return Verdict(
        severity=evidence.severity,
        slope_severity=evidence.slope_severity,
        kind=evidence.kind,
        variables=tuple(evidence.harmed),
        unharmed=tuple(evidence.unharmed),
        actions=tuple(dict.fromkeys(each.action for each in case.remedies)),
        remedies=tuple(case.remedies),
        estimates=tuple(case.estimates),
        headline=case.headline,
        findings=tuple(paragraph.strip() for paragraph in found if paragraph.strip()),
        advice=" ".join(each.advice for each in case.remedies),
        equations=tuple(findings.equations(evidence)),
        notes=tuple(evidence.design.notes),
    )


def _case(evidence: Evidence) -> Case:
    if too_few_rows(evidence.design):
        return _too_few_rows(evidence)
    if evidence.slope_severity == "exact":
        return _exact(evidence)
    if not evidence.harmed:
        return _slopes_unharmed(evidence)
    return _hidden_intercept(evidence) if evidence.design.implicit_intercept else _harmed(evidence)


def _too_few_rows(evidence: Evidence) -> Case:
    design = evidence.design
    size = counted(len(design.coefficient_labels) + design.absorbed_df, "coefficient")
    finding = (
        f"With {counted(evidence.design.n, 'row')} and {size}, the columns depend on one another "
        "exactly whatever they measure, so "
        f"{design.method} has no unique fit."
    )
    remedies = [
        Remedy("drop or combine", f"Add rows, or drop or combine predictors.{_regained(design)}"),
        Remedy("ridge", "Ridge works as it is, for any λ above 0: sw.ridge(d.design)."),
    ][: 1 + bool(evidence.ridge_call)]
    return Case("There are too few rows for this many predictors.", [finding], remedies)


def _regained(design: Design) -> str:
    """The fewest of the emptiest predictors without which there are surely enough rows."""
    if design.weighted:  # a row that came back might have a weight of zero
        return ""
    gaps = design.gaps
    emptiest = sorted(design.variables & {*gaps}, key=lambda name: (-gaps[name], name))
    rows = design.n + design.n_dropped - sum(gaps.values())
    for count, name in enumerate(emptiest, 1):
        if (rows := rows + gaps[name]) > 2 * (len(design.names) + design.absorbed_df):
            names = listed(emptiest[:count])
            return f" Leaving out {names} would give at least {rows:,} complete rows."
    return ""


def _exact(evidence: Evidence) -> Case:
    cause = identities(evidence)
    near = [term for term in evidence.harmed if term not in cause.terms]
    also = f"Near dependencies also inflate {evidence.with_vifs(near)}. " * bool(near)
    return Case(
        cause.headline, [cause.finding, also + findings.other_slopes(evidence)], cause.remedies
    )


def _harmed(evidence: Evidence) -> Case:
    """With a focus that is harmed, the causes and the advice are those of the focus."""
    concern = [term for term in evidence.harmed if term in evidence.focus] or [*evidence.harmed]
    causes: list[Cause] = []
    left = concern
    for explain in CAUSES:
        if left and (cause := explain(evidence, left)):
            causes.append(cause)
            left = [term for term in left if term not in cause.terms or term in cause.unsettled]
    # Rewriting the formula comes first only if it cures the worst slope.
    causes.sort(
        key=lambda cause: (
            cause.remedies[0].action in ("centre", "recode")
            and (concern[0] not in cause.terms or concern[0] in cause.unsettled)
        )
    )
    grade = evidence.grade(evidence.harmed[concern[0]]).capitalize()
    headline = f"{grade} collinearity harms {listed(concern, MOST_NAMED)}."
    remedies = [remedy for cause in causes for remedy in cause.remedies]
    columns = [evidence.inflation.columns(term) for term in concern]
    slopes = evidence.estimates.slopes([own[0] for own in columns if len(own) == 1])
    beside = [term for term in evidence.harmed if term not in concern]
    found = [
        *(cause.finding for cause in causes),
        findings.intervals(evidence, slopes),
        f"Outside your focus, it also inflates {evidence.with_vifs(beside)}. " * bool(beside)
        + f"{findings.other_slopes(evidence)} {findings.design_grade(evidence)}",
    ]
    estimates = [*slopes, *(each for cause in causes for each in cause.combinations)]
    if len(remedies) > 1:
        remedies = [
            replace(each, action="keep") if each.action == "nothing" else each for each in remedies
        ]
    return Case((len(causes) == 1 and causes[0].headline) or headline, found, remedies, estimates)


def _hidden_intercept(evidence: Evidence) -> Case:
    found = [
        "Some columns add up to a constant, as a factor's full set of dummies does, so they act "
        f"as an intercept. The high values for {evidence.with_vifs(evidence.harmed)} may come "
        "from large means alone, which would harm no slope.",
        findings.design_grade(evidence),
    ]
    last = evidence.owners[evidence.position[evidence.design.implicit_intercept[-1]]]
    formula = evidence.writer.formula(without=[last] * evidence.is_number(last), intercept=True)
    advice = (
        "Diagnose the same model with an intercept in place of one of those "
        f"columns{printed(formula)} The fit is the same, and its centred VIFs show whether a slope "
        "is harmed."
    )
    headline = "This model has an intercept in disguise, which raises its uncentred VIFs."
    return Case(headline, found, [Remedy("centre", advice, formula, "Use an intercept")])


def _slopes_unharmed(evidence: Evidence) -> Case:
    worst, grade = findings.worst_slope(evidence), findings.design_grade(evidence)
    if evidence.kind == "none":
        return Case("No worrying collinearity.", [worst, grade], [Remedy("nothing", "Nothing.")])
    if evidence.kind == "nonessential":
        slight = evidence.inflation.per_df.max() < NOTICEABLE_VIF
        state = "the slopes are unharmed" if slight else "no slope is seriously harmed"
        centre = (
            "Centre the predictors if you want an intercept that means something. "
            "Centring changes no slope, slope standard error or prediction."
        )
        return Case(
            f"Nonessential collinearity only: {state}.",
            [worst, findings.nonessential_only(evidence), grade],
            [
                Remedy("nothing", "Nothing for the slopes: ridge is not needed."),
                Remedy("centre", centre),
            ],
        )
    spread = (
        "The dependence among the predictors is spread thinly over many of them, or "
        "lies within one term's own columns, as it does when a factor's baseline has few rows."
    )
    return Case(
        "The design is ill-conditioned, but no single slope is seriously harmed.",
        [worst, spread, grade],
        [Remedy("nothing", "Nothing, unless you need contrasts that combine many slopes.")],
    )


def _with_focus(evidence: Evidence, case: Case) -> Case:
    focus = [*evidence.focus]
    if not (focus and evidence.harmed):
        return case
    if hurt := [term for term in focus if term in evidence.harmed]:
        first, *others = case.remedies
        what = "inflation" if first.action == "nothing" else "harm"
        lead = f"The {what} reaches your focus: {evidence.with_vifs(hurt)}."
        return replace(case, remedies=[replace(first, advice=f"{lead} {first.advice}"), *others])
    advice = (
        f"Nothing. You care about {evidence.with_vifs(focus)}, and the collinearity leaves "
        f"{number(focus, 'it', 'them')} unharmed: only the variables in a dependency suffer from "
        "it."
    )
    if evidence.design.singular:
        advice += " sw.ols estimates such slopes as the model stands."
    headline = f"{case.headline} Your focus, {listed(focus)}, is unharmed."
    return replace(case, headline=headline, remedies=[Remedy("nothing", advice)])


def _with_effects(evidence: Evidence, case: Case) -> Case:
    if not (cause := levels.within_effects(evidence)):
        return case
    columns = [evidence.position[term] for term in cause.terms if term not in evidence.harmed]
    slopes = evidence.estimates.slopes(columns)
    return Case(
        f"{case.headline} {cause.headline}" if evidence.harmed else cause.headline,
        [cause.finding, findings.intervals(evidence, slopes), *case.findings],
        [*(each for each in case.remedies if each.action != "nothing"), *cause.remedies],
        [*slopes, *case.estimates],
    )


def _with_rows(evidence: Evidence, case: Case) -> Case:
    row, finding = rows.check(evidence)
    if not row:
        return replace(case, findings=[*case.findings, finding])
    hidden = [term for term, value in row.values.items() if value > evidence.limit]
    headline, remedies = (
        f"{case.headline} One row decides the grade: {row.name}.",
        [rows.remedy(row)],
    )
    if not any(term in evidence.harmed for term in evidence.focus or evidence.harmed):
        names = listed(hidden, MOST_NAMED)
        headline = f"One row, {row.name}, hides {row.grade} collinearity in {names}."
    elif case.remedies[0].action == "nothing":
        remedies = [*case.remedies, *remedies]
    else:
        remedies += case.remedies
    first, *others = case.findings
    return Case(headline, [finding, f"With every row: {first}", *others], remedies, case.estimates)
