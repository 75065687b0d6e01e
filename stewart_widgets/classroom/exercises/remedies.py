"""What to do about collinearity."""

import math
from functools import cache

import numpy as np
import pandas as pd

from stewart_widgets.analysis.least_squares import ols
from stewart_widgets.analysis.selection.run import select
from stewart_widgets.classroom.draws import Draw
from stewart_widgets.classroom.exercises import common
from stewart_widgets.classroom.problem import Chapter, Problem
from stewart_widgets.classroom.questions import Number, Written

chapter = Chapter("remedies")
PEOPLE = 40


@chapter.exercise("by hand", "Is it precise enough?")
def precise_enough(draw: Draw) -> Problem:
    n, vif, se = draw.whole(200, 900), draw.between(12, 40), draw.between(0.2, 3)
    wanted = float(f"{2 * se / draw.between(1.3, 2.6):.2g}")
    rows = n * (2 * se / wanted) ** 2
    return Problem(
        statement=f"""
            In an invented study of {n} cases, the slope that you care about has a standard error of
            {se:g} and a VIF of {vif:g}. To make your decision, you need to know the slope to within
            {wanted:g}. Take "to within" to mean two standard errors.""",
        questions=[
            Number(
                "uncorrelated",
                "What would the standard error be if the predictors were uncorrelated?",
                se / math.sqrt(vif),
                {
                    common.VIF_FOR_ROOT: se / vif,
                    "The given standard error is already inflated. Divide.": se * math.sqrt(vif),
                },
            ),
            Number(
                "cases",
                "With the correlations as they are, how many cases would you need in all?",
                rows,
                {
                    "More cases divide the variance, not the standard error.": math.sqrt(rows * n),
                    "The margin is two standard errors, not one.": rows / 4,
                    "The given standard error already includes the VIF.": rows * vif,
                },
            ),
        ],
        hint="A variance is proportional to the VIF, and to one over the number of cases.",
        solution=rf"""
            Without collinearity the standard error would be
            ${se:g}/\sqrt{{{vif:g}}} = {se / math.sqrt(vif):.4g}$, which is small enough. With it,
            the margin is {2 * se:.4g}. To bring that down to {wanted:g} takes
            ${n} \times ({2 * se:.4g}/{wanted:g})^2 = {rows:.0f}$ cases. The VIF explains why the
            margin is wide. Only your need tells you whether it is too wide.""",
        working=f"""
            uncorrelated = {se:g} / np.sqrt({vif:g})
            cases = {n} * (2 * {se:g} / {wanted:g}) ** 2""",
    )


@chapter.exercise("by hand", "Keep it or drop it?")
def keep_or_drop(draw: Draw) -> Problem:
    r, first, se = draw.correlation(5, 14), draw.between(0.6, 3), draw.between(0.2, 0.9)
    second = float(f"{se * draw.one_of([0.55, 1.7]) * draw.between(0.8, 1.25):.3g}")
    bias, variance = r * second, se**2 * (1 - r**2)
    error = variance + bias**2
    models = ["The model with both predictors", "The model with x₁ alone"]
    return Problem(
        statement=f"""
            Two predictors have the same standard deviation, and correlation $r = {r}$. Their true
            slopes are {first:g} and {second:g}. With both in the model, the estimate $b_1$ has a
            standard deviation of {se:g}. You drop $x_2$, and keep the same rows.""",
        questions=[
            Number(
                "mean",
                "Over many samples, what is the mean of b₁ now?",
                first + bias,
                {
                    "That is the true slope. But x₁ now also carries part of x₂'s effect.": first,
                    "That is the bias. Add the true slope.": bias,
                    "Only a fraction r of the second slope is passed on.": first + second,
                },
            ),
            Number(
                "error",
                "What is its mean squared error, as an estimate of the true slope of x₁?",
                error,
                {
                    "That is the variance. Add the squared bias.": variance,
                    "That is the squared bias. Add the variance.": bias**2,
                },
            ),
            draw.choice(
                "better",
                "Which model estimates the true slope of x₁ with the smaller mean squared error?",
                models[int(error < se**2)],
                {
                    **dict.fromkeys(models, f"Compare your last answer with {se:g} squared."),
                    "They are equal": "Dropping lowers the variance and adds a bias.",
                },
            ),
        ],
        hint=r"Dropping $x_2$ adds $r\beta_2$ to the mean, and divides the variance by the VIF.",
        solution=rf"""
            The bias is ${r} \times {second:g} = {bias:.4g}$, so the mean is {first + bias:.4g}. The
            variance falls from {se**2:.4g} to {variance:.4g}, and the mean squared error is
            {error:.4g}. Dropping wins only when the true slope of $x_2$ is smaller than the
            standard deviation of its estimate, here {se:g}. In a real study you do not know
            that.""",
        working=f"""
            mean = {first:g} + {r} * {second:g}
            error = {se:g} ** 2 * (1 - {r} ** 2) + ({r} * {second:g}) ** 2""",
    )


@cache
def _heights() -> pd.DataFrame:
    return common.bundled("davis").query("height > weight")[["weight", "height", "repht"]]


@chapter.exercise("compute", "Height, measured twice")
def height_twice(draw: Draw) -> Problem:
    data = common.some_rows(draw, _heights(), PEOPLE)
    fit = ols(data, response="weight")
    both, se = fit.contrast({"height": 1, "repht": 1}), fit.se.iloc[1:]
    return Problem(
        statement=f"""
            `data` holds {PEOPLE} of the people in Davis's study, without the row that was typed
            wrongly. Regress `weight` (kg) on measured `height` and reported height, `repht`
            (cm).""",
        data=data,
        typical=se.min() > 3 * both.se,
        questions=[
            Number(
                "total",
                "By how many kg does predicted weight rise when both heights rise by 10 cm?",
                10 * both.estimate,
                {
                    "That is for 1 cm.": both.estimate,
                    "That raises the measured height only.": 10 * fit.coef["height"],
                },
            ),
            Number(
                "se",
                "What is the standard error of that answer?",
                10 * both.se,
                {
                    "That is for 1 cm.": both.se,
                    common.INDEPENDENT: 10 * math.hypot(*se),
                    common.VARIANCE: 100 * both.se**2,
                },
            ),
        ],
        hint="""
            You need the sum of the two slopes. Its variance is the sum of their variances, plus
            twice their covariance.""",
        python_hint='`sw.ols(data, response="weight").contrast("height + repht")` gives both.',
        solution=f"""
            The separate slopes have standard errors of {se.iloc[0]:.3f} and {se.iloc[1]:.3f}. But
            their covariance is negative, so their sum, {both.estimate:.4f}, has a standard error of
            only {both.se:.4f}. For 10 cm, multiply both by 10. The data answer this question well,
            because people who are taller also report that they are taller.""",
        working=f"""
            X = np.column_stack([np.ones({PEOPLE}), data[["height", "repht"]]])
            b, (rss,), *_ = np.linalg.lstsq(X, data["weight"])
            w = np.array([0, 10, 10])
            total, se = w @ b, np.sqrt(rss / {PEOPLE - 3} * w @ np.linalg.inv(X.T @ X) @ w)""",
    )


@chapter.exercise("compute", "What selection by VIF throws away")
def select_by_vif(draw: Draw) -> Problem:
    a, b, c, error, noise = draw.scores(40, 5).T
    values = [a + b + draw.between(0.2, 0.35) * error, a, b, draw.between(0.4, 1.6) * a + c]
    names = draw.shuffled(["x1", "x2", "x3", "x4"])
    data = draw.measured(dict(zip(names, values, strict=True)), cv=(0.3, 0.6))
    data["y"] = (draw.between(10, 40) * (values[0] + 0.4 * noise + 8)).round(3)
    chosen = select(data, response="y", limit=5)
    (cause, part, *_), (before, after) = names, (ols(data, response="y"), ols(chosen.design))
    return Problem(
        statement="""
            `data` holds synthetic values of `y` and four predictors. Drop the predictor with the
            largest VIF, and work out the VIFs again. Repeat until no VIF is above 5.""",
        data=data,
        typical=list(chosen.dropped) == [cause],
        questions=[
            draw.choice(
                "dropped",
                "Which predictor goes first?",
                cause,
                dict.fromkeys(names, "Another predictor has a larger VIF."),
            ),
            Number(
                "vif",
                "What is the largest VIF among the predictors that are kept?",
                chosen.vif.max(),
                common.vif_slips(chosen.vif.max()),
            ),
            Number(
                "slope",
                f"Regress y on the predictors that are kept. What is the slope of {part}?",
                after.coef[part],
                {common.STANDARDISED: after.standardized[part]},
            ),
            Written(
                "judgement",
                "Now fit all four predictors. What would a reader of the smaller model get wrong?",
                f"In the full model only {cause} has a slope that differs from zero, and it is "
                "clear despite its VIF. The rule drops it, since the rule never looks at y. The "
                "smaller model then gives its effect to two predictors that have none.",
            ),
        ],
        hint="The VIFs are the diagonal of the inverse of the predictors' correlation matrix.",
        python_hint='`sw.select(data, response="y", limit=5)` has `dropped`, `vif` and `design`.',
        solution=f"""
            {cause} has the largest VIF and goes first. The largest VIF is then
            {chosen.vif.max():.3f}, so the rule stops. The slope of {part} becomes
            {after.coef[part]:.4g}, with $t = {after.t_values[part]:.1f}$. Yet these data were made
            so that `y` depends on {cause} alone, and the full model finds that, with
            $t = {before.t_values[cause]:.1f}$. Small VIFs do not make a model right.""",
        working=f"""
            X = data.drop(columns="y")
            while (vifs := np.diag(np.linalg.inv(X.corr()))).max() > 5:
                X = X.drop(columns=X.columns[vifs.argmax()])
            vif, X = vifs.max(), X.assign(ones=1)
            slope = pd.Series(np.linalg.lstsq(X, data["y"])[0], X.columns)["{part}"]""",
    )


@chapter.exercise("mystery data", "One row hides the collinearity")
def one_row_decides(draw: Draw) -> Problem:
    n, r = 30, draw.correlation(20, 70)
    first, gap = draw.scores(n, 2).T
    data = draw.measured({"x1": first, "x2": r * first + math.sqrt(1 - r**2) * gap}, (0.05, 0.1))
    odd, *others = draw.shuffled(range(n))[:4]
    data.loc[odd, "x2"] = round(data["x2"][odd] + draw.between(3, 7) * data["x2"].std(), 3)
    values = data.to_numpy()
    every, without = (common.pair_vif(*rows.T) for rows in (values, np.delete(values, odd, 0)))
    return Problem(
        statement=f"""
            `data` holds {n} synthetic rows of two predictors. One value was typed wrongly. The rows
            are counted from 0.""",
        data=data,
        questions=[
            Number("every_row", "What is the VIF of x1?", every, common.vif_slips(every)),
            draw.choice(
                "odd",
                "Which row has the mistake?",
                f"row {odd}",
                {f"row {row}": "That row lies close to the line of the others." for row in others},
            ),
            Number(
                "without",
                "What is the VIF of x1 without that row?",
                without,
                {**common.vif_slips(without), "That is the VIF with every row.": every},
            ),
        ],
        hint="Plot one predictor against the other.",
        python_hint="`sw.diagnose(data).influence` gives the VIFs without each row.",
        solution=f"""
            With every row the VIF is {every:.3f}, which looks safe. Row {odd} lies far from the
            line that the others follow, and without it the VIF is {without:.2f}. So nearly all that
            separates the two slopes comes from one wrong value. A small VIF can be bad news.""",
        working=f"""
            every_row, without = (
                1 / (1 - rows["x1"].corr(rows["x2"]) ** 2) for rows in (data, data.drop({odd}))
            )""",
    )
