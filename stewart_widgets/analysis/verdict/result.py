"""The verdict as users receive it."""

import math
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from stewart_widgets.formatting.display import Displayed
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.numbers import short
from stewart_widgets.formatting.tables import Summary

Severity = Literal["none", "moderate", "severe", "exact"]
Kind = Literal["none", "essential", "nonessential", "mixed"]
Action = Literal["nothing", "check row", "centre", "recode", "keep", "drop or combine", "ridge"]


@dataclass(frozen=True)
class Remedy:
    """One thing to do.

    Attributes
    ----------
    action
        Its kind, for scripts.
    advice
        In words.
    formula
        The whole of the model that it leads to, if it changes the model.
    label
        A few words for a button that applies `formula`.
    """

    action: Action
    advice: str
    formula: str | None = None
    label: str = ""


@dataclass(frozen=True)
class Estimate:
    """A slope or a combination of slopes, with the ends of its 95% interval."""

    name: str
    estimate: float
    lower: float
    upper: float

    def __str__(self) -> str:
        """With digits enough to tell the ends apart."""
        ratio = abs(self.estimate) / (self.upper - self.lower)
        digits = min(max(3, math.ceil(math.log10(max(ratio, 1))) + 2), 10)
        middle, lower, upper = (short(x, digits) for x in (self.estimate, self.lower, self.upper))
        return f"{middle} ({lower} to {upper})"


@documented
@dataclass(frozen=True, repr=False)
class Verdict(Displayed):
    """How serious the collinearity is, which terms it harms, and what to do.

    It displays as prose, and its attributes say the same for scripts.

    Attributes
    ----------
    headline : str
        The verdict in one sentence.
    findings : tuple of str
        The evidence, a paragraph each.
    advice : str
        What to do, in words.
    severity : str
        The worse of `slope_severity` and the design's grade (condition number above 20 or 30).
    slope_severity : str
        "none"; "moderate" for a VIF above the limit, "severe" above 100, "exact" for an identity.
    kind : str
        "essential" is among the predictors and "nonessential" is with the intercept; or else
        "mixed" or "none".
    variables : tuple of str
        The terms whose slopes are harmed, worst first.
    unharmed : tuple of str
        The terms that take no part in a dependency.
    actions : tuple of str
        What `advice` recommends, from "nothing", "check row", "centre", "recode", "keep",
        "drop or combine" and "ridge".
    remedies : tuple
        The same, one by one. Each has an ``action``, its ``advice`` in words, and the new
        ``formula``, which is None unless the model changes.
    estimates : tuple
        With a response, each harmed slope and each combination that the data determine. Each has
        a ``name``, an ``estimate``, and the ``lower`` and ``upper`` ends of its 95% interval.
    equations : tuple of str
        The dependencies, in the data's units.
    notes : tuple of str
        What was left out of the data, or reinterpreted.

    Methods
    -------
    to_frame

    See Also
    --------
    Diagnostics : Has it as `verdict`, beside the measures behind it.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> verdict = sw.diagnose(sw.load("bodyfat"), response="bodyfat").verdict
    >>> verdict.severity, verdict.variables
    ('severe', ('triceps', 'thigh', 'midarm'))
    """

    severity: Severity
    slope_severity: Severity
    kind: Kind
    variables: tuple[str, ...]
    unharmed: tuple[str, ...]
    actions: tuple[Action, ...]
    remedies: tuple[Remedy, ...]
    estimates: tuple[Estimate, ...]
    headline: str
    findings: tuple[str, ...]
    advice: str
    equations: tuple[str, ...]
    notes: tuple[str, ...]

    def summary(self, *, full: bool = False) -> Summary:
        paragraphs = [*self.findings, f"What to do: {self.advice}"]
        if self.equations:
            paragraphs.append("The dependencies, in the data's units:")
        return Summary(self.headline, paragraphs, self.equations, record=self.notes)

    def __str__(self) -> str:
        summary = self.summary()
        return "\n".join([summary.title, *summary.record, *summary.paragraphs, *summary.equations])

    @documented
    def to_frame(self) -> pd.DataFrame:
        """Put the verdict in one row, for stacking those on several models.

        Returns
        -------
        DataFrame
            ``severity``, ``kind``, ``variables``, ``actions``, ``headline``, ``advice`` and
            ``slope_severity``.

        Examples
        --------
        >>> import stewart_widgets as sw
        >>> verdict = sw.diagnose(sw.load("bodyfat"), response="bodyfat").verdict
        >>> verdict.to_frame()["severity"].tolist()
        ['severe']
        """
        fields = [
            "severity",
            "kind",
            "variables",
            "actions",
            "headline",
            "advice",
            "slope_severity",
        ]
        return pd.DataFrame([{name: getattr(self, name) for name in fields}])
