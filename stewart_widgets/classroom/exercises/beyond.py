"""Logistic regression and fixed effects."""

import math

import numpy as np

from stewart_widgets.analysis.least_squares import ols
from stewart_widgets.classroom.draws import Draw
from stewart_widgets.classroom.exercises import common
from stewart_widgets.classroom.problem import Chapter, Problem
from stewart_widgets.classroom.questions import Number, Written
from stewart_widgets.numerics.families import LINKS

chapter = Chapter("beyond")
BIRDS, FIRMS, YEARS = 50, 5, 8
LOGIT = LINKS["logit"].mean  # from log odds to p and p(1 − p)


@chapter.exercise("by hand", "How much does an easy case count?")
def easy_cases(draw: Draw) -> Problem:
    odds, count = draw.between(2, 5), draw.whole(100, 400)
    p, weight = map(float, LOGIT(np.array(odds)))
    return Problem(
        statement=f"""
            A logistic model gives each of {count} invented cases a log odds of {odds:g}. In the
            variances of the slopes, a case with fitted probability $p$ has the weight
            $p(1 - p)$.""",
        questions=[
            Number(
                "weight",
                "What is the weight of one of these cases?",
                weight,
                {"That is p.": p, "That is 1 − p. Multiply by p.": 1 - p},
            ),
            Number(
                "worth",
                "How many cases with p = 0.5 would have the same total weight as all of these?",
                4 * count * weight,
                {"That is the total weight. A case with p = 0.5 weighs 0.25.": count * weight},
            ),
            Written(
                "meaning",
                "Why can the VIF of a logistic model differ from the VIF of its columns?",
                "Cases with p near 0 or 1 have almost no weight. The VIF therefore describes the "
                "cases near the boundary, where the predictors may be far more correlated.",
            ),
        ],
        hint="A log odds of $z$ means a probability of $p = 1/(1 + e^{-z})$.",
        solution=rf"""
            Here $p = {p:.4f}$, so the weight is {weight:.4g}. A case with $p = 0.5$ has the largest
            possible weight, 0.25. So the {count} cases weigh as much as
            ${count} \times {weight:.4g}/0.25 = {4 * count * weight:.1f}$ doubtful ones.""",
        working=f"""
            p = 1 / (1 + np.exp(-{odds:g}))
            weight = p * (1 - p)
            worth = {count} * weight / 0.25""",
    )


@chapter.exercise("compute", "The VIF of a logistic model")
def weighted_vif(draw: Draw) -> Problem:
    everyone, names = common.bundled("penguins"), ["bill_length_mm", "flipper_length_mm"]
    data = common.some_rows(draw, everyone[names], BIRDS)
    # The fit to all the birds, rounded, so that nobody's own birds can be separated.
    bill, flipper = data.to_numpy().T
    p = data["p"] = LOGIT(18.78 + 1.123 * bill - 0.3593 * flipper)[0].round(4)
    plain, weighted, by_p = (common.pair_vif(bill, flipper, w) for w in (None, p * (1 - p), p))
    return Problem(
        statement=f"""
            `data` holds two measurements of {BIRDS} of the Palmer penguins. The column `p` is the
            probability that the bird is a Chinstrap, from a logistic model with these two
            predictors that was fitted to all the birds.""",
        data=data,
        typical=weighted > 2 * plain,
        questions=[
            Number(
                "ordinary",
                "What is the ordinary VIF of the two measurements?",
                plain,
                common.vif_slips(plain),
            ),
            Number(
                "weighted",
                "What is their VIF when each bird has the weight p(1 − p)?",
                weighted,
                {
                    **common.vif_slips(weighted),
                    "That gives every bird the same weight.": plain,
                    "That uses p as the weight. Use p(1 − p).": by_p,
                },
            ),
        ],
        hint="""
            Regress one measurement on the other by weighted least squares, with an intercept. The
            VIF is $1/(1 - R^2)$.""",
        python_hint="`sw.diagnose` takes `weights=`. Leave `p` out of the predictors.",
        solution=f"""
            With equal weights the VIF is {plain:.3f}. With the model's weights it is
            {weighted:.3f}. Only {(p * (1 - p) > 0.05).sum()} of the {BIRDS} birds have a weight
            above 0.05. They lie near the line on which $p = 0.5$, so among them the two
            measurements rise together closely.""",
        working="""
            X, w = data.drop(columns="p").T, data["p"] * (1 - data["p"])
            ordinary, weighted = (
                S[0, 0] * np.linalg.inv(S)[0, 0] for S in (np.cov(X), np.cov(X, aweights=w))
            )""",
    )


@chapter.exercise("by hand", "What the fixed effects take")
def within_share(draw: Draw) -> Problem:
    total, vif = draw.between(10, 60), draw.between(1.1, 2)
    within = float(f"{total * draw.between(0.12, 0.35):.3g}")
    share = (within / total) ** 2
    return Problem(
        statement=f"""
            In an invented panel of schools, spending has a standard deviation of {total:g}. After
            each school's own mean is subtracted, the standard deviation is {within:g}. Both have
            divisor $n$. In a model with fixed effects for schools, spending has a VIF of {vif:g},
            measured within schools.""",
        questions=[
            Number(
                "share",
                "What fraction of the variance of spending lies within schools?",
                share,
                {
                    "That is the ratio of the standard deviations. Square it.": within / total,
                    "That is the fraction between schools.": 1 - share,
                    common.PERCENTAGE: 100 * share,
                },
            ),
            Number(
                "vif",
                "What would its VIF be with a dummy variable for each school but one?",
                vif / share,
                {
                    **common.vif_slips(vif / share),
                    "That is the VIF within schools. The dummies explain more.": vif,
                    "That counts the dummies only. The other predictors count too.": 1 / share,
                },
            ),
        ],
        hint="Of the variance that the dummies leave, the other predictors leave a fraction 1/VIF.",
        solution=f"""
            The dummies leave $({within:g}/{total:g})^2 = {share:.4g}$ of the variance. The other
            predictors leave $1/{vif:g}$ of that, so the VIF with dummies is
            ${vif:g}/{share:.4g} = {vif / share:.2f}$. The two models have the same slope and the
            same standard error. A small VIF within groups does not show what the groups took.""",
        working=f"""
            share = ({within:g} / {total:g}) ** 2
            vif = {vif:g} / share""",
    )


@chapter.exercise("compute", "Within the firms")
def within_the_firms(draw: Draw) -> Problem:
    panel = common.bundled("grunfeld")
    firms, years = (draw.shuffled(sorted(set(panel[name]))) for name in ("firm", "year"))
    rows = panel["firm"].isin(firms[:FIRMS]) & panel["year"].isin(years[:YEARS])
    data = panel.loc[rows, ["firm", "value", "capital", "invest"]].reset_index(drop=True)
    fit = ols(data, "invest ~ value + capital | firm")
    pooled = ols(data.iloc[:, 1:], response="invest").coef["capital"]
    share, slope = fit.design.within_share["value"], fit.coef["capital"]
    return Problem(
        statement=f"""
            `data` holds {YEARS} years for each of {FIRMS} firms from Grunfeld's panel. Regress
            `invest` on `value` and `capital`, with a fixed effect for each `firm`.""",
        data=data,
        typical=share < 0.2 and slope > 0.05,
        questions=[
            Number(
                "share",
                "What fraction of the variance of value lies within firms?",
                share,
                {
                    "That is the ratio of the standard deviations. Square it.": math.sqrt(share),
                    "That is the fraction between firms.": 1 - share,
                    common.PERCENTAGE: 100 * share,
                },
            ),
            Number(
                "slope",
                "What is the slope of capital?",
                slope,
                {"That is the slope without the fixed effects.": pooled},
            ),
        ],
        hint="Subtract each firm's own mean from all three columns, and then fit least squares.",
        python_hint='The formula is `"invest ~ value + capital | firm"`.',
        solution=f"""
            Only a fraction {share:.4g} of the variance of `value` lies within firms. The rest says
            that some firms are larger than others, and the fixed effects remove it. The slope of
            `capital` is {slope:.4g}; without the fixed effects it would be {pooled:.4g}.""",
        working="""
            within = data.drop(columns="firm") - data.groupby("firm").transform("mean")
            share = within["value"].var() / data["value"].var()
            slope = np.linalg.lstsq(within[["value", "capital"]], within["invest"])[0][1]""",
    )
