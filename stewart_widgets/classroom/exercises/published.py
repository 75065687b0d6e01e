"""Checking a published paper from its table of correlations."""

import math

import numpy as np
import pandas as pd

from stewart_widgets.analysis.diagnostics import diagnose
from stewart_widgets.analysis.least_squares import ols
from stewart_widgets.classroom.draws import Draw
from stewart_widgets.classroom.exercises import common
from stewart_widgets.classroom.problem import Chapter, Problem
from stewart_widgets.classroom.questions import Number, Written
from stewart_widgets.datasets import kerckhoff
from stewart_widgets.formatting.numbers import fixed, listed
from stewart_widgets.inputs.design import Design
from stewart_widgets.numerics.pair import Pair

chapter = Chapter("published")
_CORRELATIONS = kerckhoff.correlations().to_numpy()


def _slope(r: float, first: float, second: float) -> float:
    return float(common.pair_slopes(r, first, second)[0])


@chapter.exercise("read a table", "A regression without the data")
def from_the_table(draw: Draw) -> Problem:
    response = draw.one_of(kerckhoff.NAMES[-3:])
    names = draw.shuffled([name for name in kerckhoff.NAMES if name != response])[:3]
    n, chosen = draw.whole(60, 400), [*names, response]
    places = [*map(kerckhoff.NAMES.index, chosen)]
    table = _CORRELATIONS[np.ix_(places, places)]
    R, r = table[:3, :3], table[:3, 3]
    fit = ols(Design.from_correlation(table, n=n, names=chosen, response=response))
    b, se, vif = fit.standardized.to_numpy(), fit.se[names[0]], diagnose(fit.design).vif[names[0]]
    return Problem(
        statement=f"""
            These correlations are from Kerckhoff's study of {kerckhoff.BOYS} boys. Regress
            {response} on {listed(names)}.""",
        table=pd.DataFrame(
            [[fixed(each, 3) for each in row] for row in table],
            pd.Index(chosen, name="variable"),
            chosen,
        ),
        questions=[
            Number(
                "slope",
                f"What is the standardised slope of {names[0]}?",
                b[0],
                {"That is its correlation with the response. Allow for the other two.": r[0]},
            ),
            Number(
                "se",
                f"What would its standard error be if the table came from only {n} boys?",
                se,
                {
                    common.VARIANCE: se**2,
                    "That is for all the boys.": se * math.sqrt((n - 4) / (kerckhoff.BOYS - 4)),
                },
            ).also({common.NOT_INFLATED: se / math.sqrt(vif), common.VIF_FOR_ROOT: se * vif**0.5}),
        ],
        hint="""
            The slopes are $b = R^{-1}r$, and $R^2 = b'r$. A slope's variance is its VIF times
            $(1 - R^2)/(n - 4)$.""",
        python_hint="`sw.Design.from_correlation` takes a table, and `sw.ols` fits it.",
        solution=rf"""
            Solving the three normal equations gives {b[0]:.4f} for {names[0]}, and
            $R^2 = {b @ r:.4f}$. Its VIF is {vif:.3f}, so the standard error is
            $\sqrt{{{vif:.3f} \times {1 - b @ r:.4f}/{n - 4}}} = {se:.4g}$. The slopes and VIFs need
            only the table. The standard errors also need the number of cases.""",
        working=f"""
            R = np.array({R.tolist()})
            r = np.array({r.tolist()})
            b = np.linalg.solve(R, r)
            slope, se = b[0], np.sqrt(np.linalg.inv(R)[0, 0] * (1 - b @ r) / ({n} - 4))""",
    )


@chapter.exercise("by hand", "Does the star belong there?")
def check_the_star(draw: Draw) -> Problem:
    r, n, second = round(draw.correlation(4, 9), 2), draw.whole(40, 90), draw.between(0.3, 0.5, 2)
    first = round(second + draw.whole(1, 5) / 100, 2)
    sd_x, sd_y = draw.between(2, 9, 2), draw.between(10, 40, 2)
    (slope, other), vif = common.pair_slopes(r, first, second), Pair(r).vif
    r_squared = slope * first + other * second
    t = slope / math.sqrt((1 - r_squared) * vif / (n - 3))
    return Problem(
        statement=f"""
            An invented paper has {n} cases and two predictors with correlation $r = {r}$. Their
            correlations with $y$ are {first} and {second}. The standard deviations are {sd_x:g} for
            $x_1$ and {sd_y:g} for $y$. The paper regresses $y$ on both, and marks the slope of
            $x_1$ as significant at the 5% level.""",
        typical=t < 1.7,
        questions=[
            Number(
                "slope",
                "What is the slope of x₁, in the data's own units?",
                slope * sd_y / sd_x,
                {common.STANDARDISED: slope},
            ).also(
                {
                    why: each * sd_y / sd_x
                    for why, each in common.slope_slips(r, first, second).items()
                }
            ),
            Number(
                "t",
                "What is its t statistic?",
                t,
                {common.NOT_INFLATED: t * math.sqrt(vif), common.VIF_FOR_ROOT: t / math.sqrt(vif)},
            ),
            Written(
                "letter",
                "Write two or three sentences to the authors. Allow for an innocent explanation.",
                f"The table gives t = {t:.2f}, which is not significant. Ask whether the table and "
                "the regression use the same cases, whether the model has further variables, and "
                "which standard errors were used. A difference is a question, and proves no fault.",
            ),
        ],
        hint="""
            Find the standardised slopes, and then $R^2 = b_1 r_1 + b_2 r_2$. The variance of a
            standardised slope is its VIF times $(1 - R^2)/(n - 3)$.""",
        solution=rf"""
            The standardised slope is {slope:.4f}, and multiplying by ${sd_y:g}/{sd_x:g}$ gives
            {slope * sd_y / sd_x:.4g}. With $R^2 = {r_squared:.4f}$ and a VIF of {vif:.2f},
            $t = {t:.3f}$. Significance at the 5% level needs about 2.""",
        working=f"""
            r = np.array([{first}, {second}])
            b = np.linalg.solve([[1, {r}], [{r}, 1]], r)
            slope = b[0] * {sd_y:g} / {sd_x:g}
            t = b[0] / np.sqrt((1 - b @ r) / (1 - {r} ** 2) / ({n} - 3))""",
    )


@chapter.exercise("by hand", "What rounding hides")
def rounding_range(draw: Draw) -> Problem:
    r, second = draw.whole(95, 99) / 100, draw.whole(20, 70) / 100
    first = round(second + draw.whole(3, 8) / 100, 2)
    corner = r + 0.005, first + 0.005, second - 0.005
    printed, largest = _slope(r, first, second), _slope(*corner)
    return Problem(
        statement=f"""
            An invented paper prints its correlations to two decimals. The two predictors have
            $r = {r:.2f}$, and their correlations with $y$ are {first:.2f} and {second:.2f}. So each
            true value may be up to 0.005 above or below the printed one.""",
        typical=_slope(r - 0.005, second + 0.005, first - 0.005) < 0
        and np.dot(common.pair_slopes(*corner), corner[1:]) < 1,
        questions=[
            Number(
                "printed",
                "What standardised slope b₁ do the printed values give?",
                printed,
                common.slope_slips(r, first, second),
            ),
            Number(
                "largest",
                "What is the largest b₁ that the true values could give?",
                largest,
                {
                    "That moves only r. The other two were rounded as well.": (
                        _slope(corner[0], first, second)
                    ),
                    "That leaves r as printed. It was rounded as well.": _slope(r, *corner[1:]),
                },
            ),
        ],
        hint="In $b_1 = (r_1 - r r_2)/(1 - r^2)$, move each value so that $b_1$ rises.",
        solution=f"""
            The printed values give {printed:.4f}. The slope is largest with $r = {corner[0]:.3f}$,
            $r_1 = {corner[1]:.3f}$ and $r_2 = {corner[2]:.3f}$, where it is {largest:.4f}. If the
            paper reported that value, it would agree with its own table. When $r$ is near 1, two
            decimals are too few for a close check.""",
        working=f"""
            def slope(r, r1, r2):
                return (r1 - r * r2) / (1 - r**2)

            printed = slope({r}, {first}, {second})
            largest = slope({r} + 0.005, {first} + 0.005, {second} - 0.005)""",
    )


@chapter.exercise("proof", "A table that no data could give")
def impossible_table(draw: Draw) -> Problem:
    first, second = draw.between(0.78, 0.96), draw.between(0.78, 0.96)
    reach = math.sqrt((1 - first**2) * (1 - second**2))
    least = first * second - reach
    third = round(least - draw.between(0.06, 0.2), 2)
    determinant = reach**2 - (third - first * second) ** 2
    return Problem(
        statement=f"""
            An invented paper prints $r_{{12}} = {first}$, $r_{{13}} = {second}$ and
            $r_{{23}} = {third}$ for three variables. The determinant of a correlation matrix is
            never negative.""",
        typical=third > 0,
        questions=[
            Written(
                "proof",
                "Prove that r₂₃ must lie within √((1 − r₁₂²)(1 − r₁₃²)) of the product r₁₂r₁₃.",
                "The determinant is 1 + 2r₁₂r₁₃r₂₃ − r₁₂² − r₁₃² − r₂₃². Completing the square in "
                "r₂₃ makes it (1 − r₁₂²)(1 − r₁₃²) − (r₂₃ − r₁₂r₁₃)². As this is not negative, the "
                "second term cannot exceed the first.",
            ),
            Number(
                "least",
                "Given the first two correlations, what is the least possible r₂₃?",
                least,
                {
                    "That is the largest possible value.": least + 2 * reach,
                    "That is the middle of the range.": first * second,
                },
            ),
            Number(
                "determinant",
                "What is the determinant of the printed table?",
                determinant,
                {
                    "The product of the three correlations appears twice.": (
                        determinant - first * second * third
                    )
                },
            ),
        ],
        hint="Write out the determinant, and complete the square in $r_{23}$.",
        solution=rf"""
            The determinant is $(1 - r_{{12}}^2)(1 - r_{{13}}^2) - (r_{{23}} - r_{{12}}r_{{13}})^2$.
            So $r_{{23}}$ is at least ${first * second:.4f} - {reach:.4f} = {least:.4f}$. The
            printed value is below that, and the determinant is ${determinant:.4g}$. Rounding cannot
            explain so large a gap. There is a misprint, or the correlations come from different
            cases.""",
        working=f"""
            a, b, c = {first}, {second}, {third}
            least = a * b - np.sqrt((1 - a**2) * (1 - b**2))
            determinant = np.linalg.det([[1, a, b], [a, 1, c], [b, c, 1]])""",
    )
