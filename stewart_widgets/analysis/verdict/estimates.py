"""What the response adds: whether an inflated slope is still precise, and what is determined."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from stewart_widgets.analysis.least_squares import OLSFit
from stewart_widgets.analysis.verdict.result import Estimate
from stewart_widgets.errors import StewartError
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.arrays import Flags, Floats, first_largest
from stewart_widgets.numerics.terms import TermSpace

# A slope is precise if its interval reaches no further than this share of the estimate,
RELATIVE_REACH = 1 / 3
# or than this on the standardised scale, which pins down even a slope of about zero.
STANDARDIZED_REACH = 0.02


class Estimates:
    """Gives nothing where there is no response, or no error to judge an estimate by."""

    def __init__(self, design: Design) -> None:
        self._design, self._names = design, design.predictors

    @cached_property
    def _fit(self) -> OLSFit | None:
        try:
            fit = OLSFit.of(self._design)
            return fit if (fit.errors.se > 0).any() else None
        except StewartError:
            return None

    @cached_property
    def _slopes(self) -> Floats:
        """A row for each predictor: its slope and the ends of its interval."""
        if not self._fit:
            return np.full((len(self._names), 3), np.nan)
        found = np.column_stack([self._fit.coefficients, self._fit.ends()])
        return found[int(self._design.intercept) :]

    @property
    def errors(self) -> str:
        return self._fit.cov if self._fit else ""

    def slopes(self, columns: Sequence[int]) -> list[Estimate]:
        known = [j for j in columns if self._slopes[j, 1] < self._slopes[j, 2]]
        return [Estimate(self._names[j], *self._slopes[j].tolist()) for j in known]

    @cached_property
    def _precise(self) -> Flags:
        slope, _, upper = self._slopes.T
        reach = upper - slope
        precise = reach <= RELATIVE_REACH * np.abs(slope)
        if self._fit and self._design.reported.is_least_squares:
            precise |= reach * self._design.standardizing <= STANDARDIZED_REACH
        return precise

    def are_precise(self, columns: Sequence[int]) -> bool:
        return bool(self._precise[columns].all())

    def combined(self, multipliers: Mapping[int, float]) -> Estimate | None:
        if not self._fit:
            return None
        found = self._fit.contrast({self._names[j]: each for j, each in multipliers.items()})
        return Estimate(self.written(multipliers), found.estimate, *found.conf_int())

    def written(self, multipliers: Mapping[int, float]) -> str:
        """As `OLSFit.contrast` reads it."""
        text = "".join(
            f" {'-' if each < 0 else '+'} {f'{abs(each):g}*' * (abs(each) != 1)}{self._names[j]}"
            for j, each in multipliers.items()
        )
        return text.removeprefix(" +").strip()

    def inflation(self, multipliers: Mapping[int, float]) -> float:
        """The variance of a combination of slopes, over what uncorrelated columns would give."""
        model, columns = self._design.model, [*multipliers]
        scaled = np.array([*multipliers.values()]) / model.scales[columns]
        scaled /= np.abs(scaled).max()
        return float(np.square(scaled @ model.root[columns]).sum() / (scaled @ scaled))

    def best_determined(self, columns: Sequence[int]) -> dict[int, float]:
        """The combination of these slopes with the least inflation, in as few digits as keep it.

        It is the effect of moving the variables together, as they move in the data.
        """
        model = self._design.model
        direction = TermSpace.of(model).best_determined(columns)
        lead = first_largest(1.0 * (np.abs(direction) >= 0.5 * np.abs(direction).max()))
        steps = direction * model.scales[columns]
        exact = dict(zip(columns, (steps / steps[lead]).tolist(), strict=True))
        large = {j for j, size in zip(columns, np.abs(direction), strict=True) if size > 0.1}
        enough = 1.2 * self.inflation(exact)
        for digits in range(1, 7):
            for kept in (large, exact):
                rounded = {j: float(f"{exact[j]:.{digits}g}") for j in columns if j in kept}
                if self.inflation(rounded) <= enough:
                    return rounded
        return exact
