"""An identity that missing values break, as in the NSFH example. All data here are synthetic."""

import numpy as np
import pandas as pd

from stewart_widgets.analysis.diagnostics import diagnose
from stewart_widgets.classroom.draws import Draw
from stewart_widgets.classroom.exercises import common
from stewart_widgets.classroom.problem import Chapter, Problem
from stewart_widgets.classroom.questions import Number, Written

chapter = Chapter("nsfh")


@chapter.exercise("mystery data", "The regression that should not exist")
def broken_identity(draw: Draw) -> Problem:
    n = 60
    start, length = draw.scores(n, 2).T
    columns = {
        "age_at_union": (18 + 7 * np.exp(0.5 * start)).round(1),
        "duration": (draw.between(7, 11) * np.exp(0.5 * length)).round(1),
    }
    columns["age"] = (columns["age_at_union"] + columns["duration"]).round(1)
    filled, count = draw.one_of(list(columns)), draw.whole(3, 6)
    values = columns[filled]
    # A value near the mean would hardly break the identity, and one far out would wreck it.
    candidates = np.argsort(np.abs(values - values.mean()), kind="stable")[n // 3 : -n // 6]
    gaps = draw.shuffled(candidates.tolist())[:count]
    values[gaps] = np.delete(values, gaps).mean().round(3)
    data = pd.DataFrame(columns)
    diagnosis = diagnose(data)
    return Problem(
        statement=f"""
            `data` describes {n} synthetic people. Age should equal age at union plus the union's
            duration, which would make a regression on all three impossible. Yet it runs, because
            someone filled the gaps in one column with that column's mean.""",
        data=data,
        typical=10 < diagnosis.vif["duration"] < 100,
        questions=[
            draw.choice(
                "filled",
                "Which column was filled in?",
                filled,
                dict.fromkeys(columns, "It still varies among the rows that break the identity."),
            ),
            Number(
                "vif",
                "What is the VIF of duration?",
                diagnosis.vif["duration"],
                {common.STEWART_FOR_VIF: diagnosis.stewart["duration"]},
            ).also(common.computed_vif_slips(diagnosis, data, "duration")),
            Written(
                "advice",
                "Which rows tell the three slopes apart? What would you advise?",
                f"Only the {count} rows with a filled-in value, so the separate slopes reflect the "
                "filling and not the people. Drop one of the three variables, and interpret the "
                "other two accordingly. Ridge would hide the problem without answering it.",
            ),
        ],
        hint="List the rows where the identity fails. What do they have in common?",
        solution=f"""
            The identity fails in {count} rows, and all of them have the same `{filled}`. They alone
            keep the VIF of duration at {diagnosis.vif["duration"]:.2f}; without them it would be
            infinite. Whatever separates the three slopes comes from invented values, so the
            remedy is to drop one variable.""",
        working="""
            broken = data[(data["age"] - data["age_at_union"] - data["duration"]).abs() > 1e-6]
            vif = pd.Series(np.diag(np.linalg.inv(data.corr())), data.columns)["duration"]""",
    )


@chapter.exercise("proof", "Better data, worse VIF")
def missing_share(draw: Draw) -> Problem:
    share, start, length = draw.between(0.02, 0.09), draw.between(5, 8, 2), draw.between(8, 14, 2)
    weight = length**2 / (start**2 + length**2)
    duration = 1 + weight * (1 - share) / share
    return Problem(
        statement=f"""
            In a very large imaginary survey, age at union and duration are independent, with
            standard deviations {start:g} and {length:g}, and age is their sum. A fraction
            $m = {share}$ of the ages is missing completely at random, and is replaced by the mean
            age. All three are used as predictors.""",
        questions=[
            Number(
                "vif_age",
                "What is the VIF of age?",
                1 / share,
                {
                    "Filling in also lowers the variance of age, by the factor 1 − m.": (
                        1 / (1 - (1 - share) ** 2)
                    ),
                    "That is the R² of the auxiliary regression.": 1 - share,
                },
            ).also({**common.vif_slips(1 / share), "That is the VIF of duration.": duration}),
            Number(
                "vif_duration",
                "What is the VIF of duration?",
                duration,
                {
                    "That is the VIF of age.": 1 / share,
                    "That is the VIF of age at union.": 1 + (1 - weight) * (1 - share) / share,
                },
            ).also(common.vif_slips(duration)),
            Written(
                "proof",
                "Derive the VIF of age in terms of m. What happens as the survey improves?",
                "Filling multiplies both the variance of age and its covariance with true age by "
                "1 − m. The other two predictors reproduce true age, so R² = 1 − m and the VIF is "
                "1/m. As m falls to 0 the identity returns and the VIF grows without limit.",
            ),
        ],
        hint="Write the covariance matrix of the three. A filled-in age adds nothing to any entry.",
        solution=rf"""
            Let $v$ be the variance of true age. Recorded age has variance $(1 - m)v$ and the same
            covariance with true age, so $R^2 = 1 - m$ and its VIF is $1/m = {1 / share:.2f}$. Put
            another way, it is $1 - m$ times true age, plus noise of variance $m(1 - m)v$. Given age
            at union, it therefore reveals duration with a signal-to-noise ratio of
            $(1 - m) \times {length:g}^2/(mv)$. The VIF of duration is 1 plus that ratio,
            {duration:.2f}.""",
        working=f"""
            u, d, seen = {start:g} ** 2, {length:g} ** 2, 1 - {share}
            S = np.array([[u, 0, seen * u], [0, d, seen * d], [seen * u, seen * d, seen * (u + d)]])
            _, vif_duration, vif_age = np.diag(S) * np.diag(np.linalg.inv(S))""",
    )


@chapter.exercise("by hand", "One fit, written three ways")
def same_fit(draw: Draw) -> Problem:
    length = draw.between(0.2, 1.5)
    start = round(length + draw.between(0.1, 1.2), 3)
    return Problem(
        statement=f"""
            In an invented survey, age is exactly age at union plus the union's duration. A
            regression without age gives a slope of {start} for age at union, and {length} for
            duration. Now fit age and age at union instead, and leave out duration.""",
        questions=[
            Number(
                "age",
                "What is the slope of age?",
                length,
                {
                    "That would be its slope beside duration.": start,
                    "Age does not take the sum of the two slopes.": start + length,
                },
            ),
            Number(
                "age_at_union",
                "What is the slope of age at union now?",
                start - length,
                {"That was its slope with duration held fixed. Now age is held fixed.": start},
            ),
            draw.choice(
                "fit",
                "How does the new R² compare with the old one?",
                "It is exactly the same",
                {
                    "It is larger": "The new columns are combinations of the old ones.",
                    "It is smaller": "Duration is age less age at union, so nothing has been lost.",
                    "It depends on the data": "Each pair of columns can be made from the other.",
                },
            ),
        ],
        hint="In the first fitted equation, replace duration by age minus age at union.",
        solution=f"""
            Write $u$ for age at union and $a$ for age. The first fit is
            ${start}u + {length}(a - u)$, which is ${start - length:.3f}u + {length}a$. The fitted
            values are the same, and so is $R^2$. But the slope of $u$ has a new meaning: at a fixed
            age, a union that began a year later is also a year shorter.""",
        working=f"age, age_at_union = {length}, {start} - {length}",
    )


@chapter.exercise("proof", "Which answer does ridge pick?")
def ridge_picks_one(draw: Draw) -> Problem:
    first, second = draw.between(0.2, 2), draw.between(0.2, 2)
    start, length = draw.between(4, 7, 2), draw.between(9, 14, 2)
    age = (first * start**2 + second * length**2) / (2 * (start**2 + length**2))
    return Problem(
        statement=rf"""
            In an invented survey, age at union ($u$) and duration ($d$) are uncorrelated, with
            standard deviations {start:g} and {length:g}. Age is exactly their sum. Least squares
            without age gives slopes of {first:g} for $u$ and {second:g} for $d$. Now fit all three
            by ridge on the correlation scale, and let $\lambda$ fall towards 0.""",
        questions=[
            Written(
                "proof",
                "Show that age can be given any slope t without changing the fitted values. Which "
                "t does ridge choose, and what does that choice tell you about age?",
                "Give age the slope t, and subtract t from each of the other two. The change in "
                "the fit is t(age − u − d) = 0. As all these fits are equally good, ridge takes "
                "the one with the least sum of squared standardised slopes. That is a property of "
                "the penalty. It says nothing about the effect of age.",
            ),
            Number(
                "age",
                "What slope does ridge give to age, in the data's own units?",
                age,
                {
                    "That penalises the raw slopes. Multiply each by its standard deviation.": (
                        (first + second) / 3
                    ),
                    "That is its slope when it is the only predictor.": 2 * age,
                },
            ),
        ],
        hint="Write the penalty as a function of $t$: each slope squared, times its variance.",
        solution=rf"""
            Age has variance ${start:g}^2 + {length:g}^2 = {start**2 + length**2:.2f}$. The penalty
            is proportional to ${start:g}^2({first:g} - t)^2 + {length:g}^2({second:g} - t)^2 +
            {start**2 + length**2:.2f}\,t^2$. Its derivative is zero at $t = {age:.4g}$. The data
            fit every other $t$ equally well, so this number comes from the penalty alone.""",
        working=f"""
            u, d = {start:g} ** 2, {length:g} ** 2
            age = (u * {first:g} + d * {second:g}) / (u + d + (u + d))""",
    )
