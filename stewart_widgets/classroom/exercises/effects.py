"""What collinearity does."""

import math
from statistics import NormalDist

import numpy as np

from stewart_widgets.classroom.draws import Draw
from stewart_widgets.classroom.exercises import common
from stewart_widgets.classroom.problem import Chapter, Problem
from stewart_widgets.classroom.questions import Number, Written
from stewart_widgets.numerics.pair import Pair

chapter = Chapter("effects")


@chapter.exercise("predict, then slide", "Two predictors draw closer")
def two_predictors(draw: Draw) -> Problem:
    r, step = draw.correlation(2, 6), draw.one_of([2, 3, 4])
    closer = round(1 - (1 - r) / step**2, 4)
    vif, closer_vif = Pair(r).vif, Pair(closer).vif
    se = draw.between(0.2, 2)
    return Problem(
        statement=f"""
            Two predictors have correlation $r = {r}$. Had they been uncorrelated, with all else
            the same, the first slope would have had a standard error of {se}. Make your prediction
            first, then test it with a correlation slider, and last work out the two numbers.""",
        starter="sw.CorrelationLab(rho=0, predictors=2)",  # at r, it would print the VIF
        lab="correlation",
        slide=(
            "To test your prediction, move ρ from 0.8 to 0.95, and watch the standard error of x1. "
            "That move divides the gap between ρ and 1 by four. By how much is the gap divided in "
            "the first question?"
        ),
        questions=[
            draw.choice(
                "prediction",
                f"Predict: if r rose to {closer}, the standard error would be multiplied by about",
                str(step),
                {
                    "1": "r barely moves, but what matters is its distance from 1.",
                    str(step**2): "That is the factor for the variance.",
                    str(step**4): "The variance goes as 1/(1 − r²), not as its square.",
                    f"1/{step}": "Closer predictors are harder to tell apart, so the error grows.",
                },
            ),
            Number(
                "vif",
                f"What is the VIF at r = {r}?",
                vif,
                {
                    "You used r where the formula has r².": 1 / (1 - r),
                    "That is the tolerance, 1 − R². The VIF is its reciprocal.": 1 / vif,
                    "That is √VIF, the factor for the standard error.": math.sqrt(vif),
                },
            ).also(common.vif_slips(vif)),
            Number(
                "se",
                f"What is the slope's standard error at r = {r}?",
                se * math.sqrt(vif),
                {common.VIF_FOR_ROOT: se * vif},
            ),
        ],
        hint="With two predictors, regressing one on the other gives $R^2 = r^2$.",
        solution=rf"""
            The VIF is $1/(1 - r^2) = {vif:.3f}$. It multiplies the variance, so the standard error
            is ${se} \times \sqrt{{{vif:.3f}}} = {se * math.sqrt(vif):.4f}$. At $r = {closer}$ the
            VIF is {closer_vif:.2f}, and the standard error is {math.sqrt(closer_vif / vif):.2f}
            times as large again. Near 1, $1 - r^2$ is about $2(1 - r)$, so dividing the gap
            $1 - r$ by {step**2} multiplies the standard error by about {step}.""",
        working=f"""
            vif = 1 / (1 - {r} ** 2)
            se = {se} * np.sqrt(vif)""",
    )


@chapter.exercise("by hand", "A nudge of 0.01")
def nudge(draw: Draw) -> Problem:
    r = draw.correlation(20, 60)
    first = round((1 + r) * draw.between(0.2, 0.4), 3)
    second = round(first - (1 - r) * draw.between(0.1, 0.3), 4)
    nudged = round(first + 0.01, 3), round(second - 0.01, 4)
    before, after = common.pair_slopes(r, first, second), common.pair_slopes(r, *nudged)
    return Problem(
        statement=f"""
            Two standardised predictors have correlation $r = {r}$, and their correlations with $y$
            are {first} and {second}. A second sample gives the same $r$, but {nudged[0]} and
            {nudged[1]}: each has moved by only 0.01.""",
        questions=[
            Number(
                "before",
                "What is the standardised slope b₁ in the first sample?",
                before[0],
                common.slope_slips(r, first, second),
            ),
            Number(
                "after", "What is b₁ in the second sample?", after[0], {"That is b₂.": after[1]}
            ).also(common.slope_slips(r, *nudged)),
            Written(
                "sum",
                "Work out b₁ + b₂ in each sample, and explain what you find.",
                "The sum is (r₁ + r₂)/(1 + r), which the nudge leaves alone. The data settle the "
                "joint effect well; only its split between the predictors is fragile.",
            ),
        ],
        hint="Solve $b_1 + r b_2 = r_1$ and $r b_1 + b_2 = r_2$. Try adding and subtracting them.",
        solution=f"""
            The normal equations give $b_1 = (r_1 - r r_2)/(1 - r^2)$, which is {before[0]:.4f} in
            the first sample and {after[0]:.4f} in the second. Adding them gives
            $b_1 + b_2 = (r_1 + r_2)/(1 + r) = {before.sum():.4f}$ both times. Subtracting gives
            $b_1 - b_2 = (r_1 - r_2)/(1 - r)$, where the small divisor magnifies the nudge.""",
        working=f"""
            before = ({first} - {r} * {second}) / (1 - {r} ** 2)
            after = ({nudged[0]} - {r} * {nudged[1]}) / (1 - {r} ** 2)""",
    )


@chapter.exercise("simulation", "What other samples would say")
def sampling_spread(draw: Draw) -> Problem:
    n, r, sigma = 30, draw.correlation(15, 40), draw.between(0.5, 15)
    first, gap = draw.scores(n, 2).T
    data = draw.measured({"x1": first, "x2": r * first + math.sqrt(1 - r**2) * gap}, (0.2, 0.4))
    data = (data / data.std(ddof=0)).round(3)
    vif = common.pair_vif(*data.to_numpy().T)
    centred = (data - data.mean()).to_numpy()
    root = sigma * np.linalg.pinv(centred)
    one, total = math.hypot(*root[0]), math.hypot(*root.sum(axis=0))
    return Problem(
        statement=rf"""
            Keep the {n} synthetic rows of `data` fixed. Simulate $y = 1 + x_1 + x_2 + \varepsilon$
            at least 50,000 times, with independent normal errors of standard deviation {sigma},
            and fit each sample by least squares with an intercept. Answers within 1.5% count.""",
        data=data,
        questions=[
            Number(
                "sd_slope",
                "What is the standard deviation of b₁ over the samples?",
                one,
                {
                    common.VARIANCE: one**2,
                    common.NOT_INFLATED: one / math.sqrt(vif),
                },
                tolerance=0.015,
            ),
            Number(
                "sd_sum",
                "What is the standard deviation of b₁ + b₂?",
                total,
                {common.INDEPENDENT: (math.hypot(*root.flat))},
                tolerance=0.015,
            ).also({common.VARIANCE: total**2}),
        ],
        hint="$X$ never changes, so work out $(X'X)^{-1}X'$ once and apply it to every sample.",
        python_hint="`np.linalg.lstsq(X, Y)` fits every column of `Y` at once.",
        solution=rf"""
            The simulation approaches $\sigma^2 (X'X)^{{-1}}$, which gives {one:.4g} for $b_1$ and
            {total:.4g} for the sum. The sum of two uncertain slopes is {one / total:.1f} times
            steadier than either, because their errors have correlation $-r = -{r}$: when one
            slope comes out too high, the other comes out too low by nearly as much.""",
        working=f"""
            X = np.column_stack([np.ones(len(data)), data])
            errors = np.random.default_rng(1).normal(0, {sigma}, (len(data), 50_000))
            b = np.linalg.lstsq(X, X.sum(axis=1, keepdims=True) + errors)[0]
            sd_slope, sd_sum = b[1].std(), (b[1] + b[2]).std()""",
    )


@chapter.exercise("by hand", "The chance of a wrong sign")
def wrong_sign(draw: Draw) -> Problem:
    r, slope = draw.correlation(8, 40), draw.between(0.5, 6)
    vif = Pair(r).vif
    plain = float(f"{slope / draw.between(0.5, 1.7) / math.sqrt(vif):.3g}")
    se, below = plain * math.sqrt(vif), NormalDist().cdf
    chance, square = below(-slope / se), slope**2 + se**2
    return Problem(
        statement=f"""
            A predictor has a true slope of {slope:g}, and the errors are normal. If it were
            uncorrelated with the one other predictor, its estimate would have a standard deviation
            of {plain:g}. In fact the two have correlation $r = {r}$.""",
        questions=[
            Number(
                "chance",
                "What is the probability that the estimate is negative?",
                chance,
                {
                    "That is the chance of the right sign.": 1 - chance,
                    "That counts both tails. Only one gives a negative estimate.": 2 * chance,
                    common.VIF_FOR_ROOT: below(-slope / (plain * vif)),
                    common.PERCENTAGE: 100 * chance,
                },
            ),
            Number(
                "square",
                "Over many samples, what is the mean of the estimate's square?",
                square,
                {
                    "That is the square of the mean. Add the variance.": slope**2,
                    "That is the variance. Add the square of the mean.": se**2,
                },
            ),
        ],
        hint="The estimate is normal, and its mean is the true slope. Find its standard deviation.",
        python_hint="`statistics.NormalDist(mean, sd).cdf(0)` is the chance of a value below 0.",
        solution=rf"""
            The VIF is {vif:.2f}, so the standard deviation is
            ${plain:g} \times \sqrt{{{vif:.2f}}} = {se:.4g}$. Zero is {slope / se:.3f} standard
            deviations below the true slope, which gives a probability of {chance:.4f}. The mean
            square is ${slope:g}^2 + {se:.4g}^2 = {square:.4g}$. The estimate is right on average,
            but it is often too large, and sometimes it has the wrong sign.""",
        working=f"""
            from statistics import NormalDist

            sd = {plain:g} / np.sqrt(1 - {r} ** 2)
            chance = NormalDist({slope:g}, sd).cdf(0)
            square = {slope:g} ** 2 + sd**2""",
    )
