"""A methods paragraph: what was done to this model, with the works to cite."""

import importlib.metadata
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from stewart_widgets.analysis.comparison import Comparison
from stewart_widgets.analysis.components import PCRFit
from stewart_widgets.analysis.diagnostics import Diagnostics, diagnose
from stewart_widgets.analysis.least_squares import OLSFit
from stewart_widgets.analysis.ridge_fit import RidgeFit
from stewart_widgets.analysis.selection.result import Selection
from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.display import Displayed
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import counted, listed, short, typeset
from stewart_widgets.formatting.references import REFERENCES
from stewart_widgets.formatting.tables import Summary
from stewart_widgets.inputs.design import Design
from stewart_widgets.inputs.sources.reported import INTERCEPT
from stewart_widgets.numerics.spectrum import Scaling
from stewart_widgets.views.exports.estimates import Findings, cross_product, model_kind
from stewart_widgets.views.naming import Labels, Naming

_DONE = re.compile("^(Dropped|Left out) ")
_SCALED: dict[Scaling, str] = {
    "correlation": "centred and scaled to unit length",
    "unit_length": "scaled to unit length but not centred",
    "raw": "in their raw units",
}
_RULES = {
    "hoerl_kennard": ("the Hoerl–Kennard rule", "hoerl1970"),
    "hkb": ("the Hoerl–Kennard–Baldwin rule", "hoerl1975"),
    "lawless_wang": ("the Lawless–Wang rule", "lawless1976"),
    "kibria": ("Kibria's geometric-mean rule", "kibria2003"),
    "gcv": ("generalised cross-validation", "golub1979"),
    "loo": ("leave-one-out cross-validation",),
    "cp": ("Mallows' Cp",),
    "vif": ("taking the least value that brings every ridge VIF within its limit", "marquardt1970"),
    "stewart": ("taking the least value that brings every k²(λ) within its limit", "rodriguez2021"),
}
# A word in the name of the standard errors, and what to cite for it.
_ERRORS = {
    "HC0": ["white1980"],
    **{name: ["white1980", "mackinnon1985"] for name in ("HC1", "HC2", "HC3")},
    "clustered": ["liang1986"],
}


@documented
@dataclass(frozen=True, repr=False)
class Methods(Displayed):
    """A paragraph for a paper's methods section, and the works that it cites.

    `methods` returns it. Printed, it is the paragraph and then the references.

    Attributes
    ----------
    text : str
        The paragraph.
    references : list of str
    bibtex : str

    See Also
    --------
    methods : Makes it.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> said = sw.methods(sw.diagnose(sw.load("bodyfat"), response="bodyfat"))
    >>> "@article{stewart1987," in said.bibtex
    True
    """

    text: str
    _keys: tuple[str, ...]

    @property
    def references(self) -> list[str]:
        """The works cited, in alphabetical order."""
        return [str(REFERENCES[key]) for key in self._keys]

    @property
    def bibtex(self) -> str:
        """The same works, for a .bib file."""
        return "\n".join(REFERENCES[key].bibtex(key) for key in self._keys)

    def __str__(self) -> str:
        return "\n\n".join([self.text, *self.references])

    def summary(self, *, full: bool = False) -> Summary:
        return Summary("Methods", [self.text, *self.references])


def _number(value: float, digits: int = 3) -> str:
    return "infinite" if math.isinf(value) else typeset(short(value, digits))


class _Writer:
    """Each method gives the sentences on one analysis. `cited` gathers their sources."""

    def __init__(self, design: Design, labels: Labels | None) -> None:
        self.design, self.name, self.cited = design, Naming(labels, design), set[str]()

    def cite(self, *keys: str) -> str:
        self.cited.update(keys)
        return f" ({'; '.join(REFERENCES[key].cited for key in keys)})" if keys else ""

    def names(self, terms: Any) -> str:
        return listed([self.name(term) for term in terms], 12)

    def model(self, fit: OLSFit | None) -> Iterator[str]:
        design = self.design
        terms, rows = self.names(design.terms), counted(design.n, "observation")
        effects = f"fixed effects for {self.names(design.absorbed)}"
        kind = model_kind(design).replace(f"within {listed(design.absorbed)}", effects)
        kind = kind and f" ({kind})"
        if design.response:
            how = "a generalised linear model" if design.family else "least squares"
            how = f" by {how}" * bool(fit and not design.reported.model)
            opening = f"We regressed {self.name(design.response)}{how} on {terms}"
        else:
            opening = f"We examined the predictors {terms}"
        yield f"{opening}, using {rows}{kind}."
        yield from (_DONE.sub(lambda m: f"We {m[0].lower()}", note) for note in design.notes)
        if fit:
            keys = [key for word, keys in _ERRORS.items() if word in fit.cov for key in keys]
            yield f"Standard errors are {fit.cov}{self.cite(*keys)}.".replace(") (", "; ")

    def whole_terms(self) -> Iterator[str]:
        if len(self.design.terms) < len(self.design.predictors):
            yield (
                "A term of several columns was judged whole, by its generalised VIF to the power "
                f"1/df{self.cite('fox1992')}."
            )

    def diagnosis(self, diagnosis: Diagnostics) -> Iterator[str]:
        design, inflation, stewart = diagnosis.design, diagnosis.inflation, diagnosis.stewart
        ones = ", the intercept included" * diagnosis.has_ones
        yield (
            "Collinearity was assessed with variance inflation factors, or VIFs"
            f"{self.cite('marquardt1970')}, and with Stewart's index k²{self.cite('stewart1987')} "
            f"and the condition number{self.cite('belsley1980')}, both computed with the columns "
            f"{_SCALED[diagnosis.scaling]}{ones}."
        )
        if design.family:
            yield "These are for the columns weighted as in the last step of the fit."
        if design.absorbed:
            yield "These are for the variation that the fixed effects leave."
        yield from self.whole_terms()
        if design.singular:
            exact = self.names(term for term, vif in inflation.by_term.items() if math.isinf(vif))
            yield f"An exact dependency involves {exact}, whose coefficients are not all estimable."
            return
        limit, (worst, largest) = _number(inflation.limit), inflation.ranked[0]
        harmed = [f"{self.name(term)} ({_number(vif)})" for term, vif in inflation.harmed.items()]
        if harmed:
            yield f"The VIF exceeded {limit} for {listed(harmed)}."
        else:
            yield (
                f"No term's VIF exceeded {limit}; the largest was {_number(largest)}, for "
                f"{self.name(worst)}."
            )
        yield (
            f"The largest k² was {_number(stewart.max())}, and the condition number was "
            f"{_number(diagnosis.condition_number)}."
        )

    def ridge(self, fit: RidgeFit, rule: str | None = None) -> Iterator[str]:
        all_columns = fit.has_ones and INTERCEPT not in fit.unpenalized
        how, *keys = _RULES[rule] if rule else ("",)
        yield (
            f"Ridge estimates{self.cite('hoerl1970')} add λ = {_number(fit.lam, 4)} to the "
            f"diagonal of {cross_product(self.design)}, with the columns {_SCALED[fit.scaling]}"
            f"{', so the intercept is penalised too' * all_columns}, and are reported in "
            f"{self.design.reported.units}."
        )
        if fit.unpenalized:
            yield f"We did not penalise {self.names(fit.unpenalized)}."
        if rule:
            yield f"We chose λ by {how}{self.cite(*keys)}."
        if fit.lam:
            yield "Ridge estimates are biased, so we did not test them."

    def components(self, fit: PCRFit) -> Iterator[str]:
        yield (
            f"Principal-component regression kept {fit.components:,} of "
            f"{counted(len(self.design.predictors), 'component')}, which hold "
            f"{fit.variance_share:.1%} of the predictors' variance."
        )

    def selection(self, selection: Selection) -> Iterator[str]:
        never = f", and never dropping {self.names(selection.keep)}" * bool(selection.keep)
        yield (
            f"We dropped the term with the largest variance inflation factor, or VIF"
            f"{self.cite('marquardt1970')}, for as long as it exceeded {_number(selection.limit)}, "
            f"keeping a main effect while its interaction or power remained{never}."
        )
        yield from self.whole_terms()
        yield f"This removed {self.names(selection.dropped) or 'no term'}."
        yield f"The largest remaining VIF was {_number(selection.vif.max())}."


def _sentences(writer: _Writer, result: Any) -> Iterator[str]:
    if result.design.trouble:  # ridge is then the only fit
        fit, rule = (
            (result.ridge, result.rule) if isinstance(result, Comparison) else (result, None)
        )
        yield from (*writer.model(None), *writer.ridge(fit, rule))
        return
    if isinstance(result, Diagnostics | OLSFit | Comparison):
        findings = Findings.of(result)
        yield from writer.model(findings.fit)
        yield from writer.diagnosis(findings.diagnosis)
        if isinstance(result, Comparison):
            yield from writer.ridge(result.ridge, result.rule)
            yield from writer.components(result.pc) if result.pc else ()
        return
    yield from writer.model(None)
    if isinstance(result, Selection):
        yield from writer.selection(result)
    else:
        yield from writer.diagnosis(diagnose(result.design))
        yield from (writer.ridge if isinstance(result, RidgeFit) else writer.components)(result)


@documented
def methods(result: Any, *, labels: Labels | None = None) -> Methods:
    """Write a paragraph for a paper's methods section.

    It has this model's own figures, and cites the source of each method used.

    Parameters
    ----------
    result : result
        That of `diagnose`, `ols`, `compare`, `select` or `pcr`, or a ridge fit at one λ.
    $labels

    Returns
    -------
    Methods
        With `text`, `references` and `bibtex`. `export` saves it like any result.

    Raises
    ------
    StewartError
        For any other kind of result, such as a whole ridge path.

    See Also
    --------
    export : The table that goes with the paragraph.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> said = sw.methods(sw.ols(sw.load("bodyfat"), response="bodyfat"))
    >>> said.text.split(". ")[0]
    'We regressed bodyfat by least squares on triceps, thigh and midarm, using 20 observations'
    >>> said.references[-1][:65]
    'Stewart, G. W. (1987). Collinearity and least squares regression.'
    """
    if not isinstance(result, Diagnostics | OLSFit | Comparison | Selection | RidgeFit | PCRFit):
        raise StewartError(
            f"A {type(result).__name__} has no methods paragraph. Pass the result of sw.diagnose, "
            "sw.ols, sw.compare, sw.select or sw.pcr, or path.at(lam)."
        )
    writer = _Writer(result.original if isinstance(result, Selection) else result.design, labels)
    software = f"We used stewart-widgets {importlib.metadata.version('stewart-widgets')}."
    text = " ".join([*_sentences(writer, result), software])
    return Methods(text, tuple(sorted(writer.cited)))
