"""Diagnosing collinearity."""

import itertools
import math

import numpy as np
import pandas as pd

from stewart_widgets.analysis.diagnostics import diagnose
from stewart_widgets.classroom.draws import Draw
from stewart_widgets.classroom.exercises import common
from stewart_widgets.classroom.problem import Chapter, Problem
from stewart_widgets.classroom.questions import Choice, Number, Written
from stewart_widgets.formatting.numbers import fixed, listed, significant
from stewart_widgets.numerics.pair import Pair

chapter = Chapter("diagnosing")


def _hidden_sum(draw: Draw) -> pd.DataFrame:
    """Five synthetic predictors: one is nearly the sum of two, and the other two are a decoy."""
    first, second, error, decoy, rest = draw.scores(40, 5).T
    values = [first, second, first + second + draw.between(0.1, 0.22) * error]
    values += [decoy, 0.8 * decoy + 0.6 * rest]
    names = draw.shuffled(["x1", "x2", "x3", "x4", "x5"])
    return draw.measured(dict(zip(names, values, strict=True)), cv=(0.3, 0.6))


def _who_is_involved(draw: Draw, last_row: pd.Series) -> tuple[Choice, str]:
    shares = {str(name): share for name, share in last_row.items() if name != "Intercept"}
    members = tuple(name for name in shares if shares[name] > 0.5)
    others = [each for each in itertools.combinations(shares, 3) if each != members]
    wrong = dict.fromkeys(
        map(listed, draw.shuffled(others)[:3]),
        "At least one of those has little of its variance tied to the largest condition index.",
    )
    wrong[listed([name for name in shares if name not in members])] = (
        "Those two are the most correlated pair, but their variance belongs to a harmless index."
    )
    prompt = "Which predictors make up the harmful dependency?"
    return draw.choice("members", prompt, listed(members), wrong), listed(members)


@chapter.exercise("by hand", "From an auxiliary regression to a VIF")
def auxiliary_regression(draw: Draw) -> Problem:
    total = draw.between(200, 900)
    residual = float(f"{total / draw.between(12, 45):.3g}")
    n, vif = draw.whole(40, 120), total / residual
    return Problem(
        statement=f"""
            In a study of {n} cases, $x_1$ has a sum of squares about its mean of {total:g}.
            Regressing it on the other predictors and an intercept leaves a residual sum of squares
            of {residual:g}.""",
        questions=[
            Number(
                "vif",
                "What is the VIF of x₁?",
                vif,
                {
                    "That is the R² of the auxiliary regression.": 1 - 1 / vif,
                    "That is the tolerance, 1 − R². The VIF is its reciprocal.": 1 / vif,
                    "R² is already squared.": 1 / (1 - (1 - 1 / vif) ** 2),
                },
            ).also(common.vif_slips(vif)),
            Number(
                "cases",
                "About how many cases like these would make its slope as precise as it would be "
                f"in {n} cases with uncorrelated predictors?",
                n * vif,
                {"More cases divide the variance, not the standard error.": n * math.sqrt(vif)},
            ),
        ],
        hint=r"The slope's variance is $\sigma^2$ over that residual sum of squares.",
        solution=rf"""
            $1 - R^2 = {residual:g}/{total:g}$, and the VIF is its reciprocal, {vif:.2f}. Sums of
            squares grow in step with $n$, so undoing the inflation takes
            ${n} \times {vif:.2f} \approx {n * vif:.0f}$ cases. Collinearity costs what a smaller
            sample would.""",
        working=f"""
            vif = {total:g} / {residual:g}
            cases = {n} * vif""",
    )


@chapter.exercise("read a table", "Eigenvalues and variance proportions")
def read_the_table(draw: Draw) -> Problem:
    diagnosis = diagnose(_hidden_sum(draw))
    eigenvalues = [float(significant(each)) for each in diagnosis.eigenvalues]
    proportions = diagnosis.variance_proportions
    table = pd.DataFrame(
        [[fixed(share, 2) for share in row] for row in proportions.to_numpy()],
        pd.Index(map(significant, eigenvalues), name="eigenvalue"),
        proportions.columns,
    )
    ratio = eigenvalues[0] / eigenvalues[-1]
    question, members = _who_is_involved(draw, proportions.iloc[-1])
    return Problem(
        statement="""
            The table comes from synthetic data with an intercept and five predictors, each column
            scaled to unit length. A row gives an eigenvalue of $X'X$, and the proportion of each
            coefficient's variance that it accounts for.""",
        table=table,
        questions=[
            Number(
                "condition_number",
                "What is the condition number?",
                math.sqrt(ratio),
                {
                    common.RATIO_FOR_ROOT: ratio,
                    common.UPSIDE_DOWN: ratio**-0.5,
                    "The largest eigenvalue is not 1.": eigenvalues[-1] ** -0.5,
                },
            ),
            question,
        ],
        hint="Find the smallest eigenvalue, and read along its row for proportions above 0.5.",
        solution=rf"""
            The condition number is
            $\sqrt{{{eigenvalues[0]}/{eigenvalues[-1]}}} = {math.sqrt(ratio):.2f}$. In the last
            row, {members} each have more than half of their variance tied to the smallest
            eigenvalue. They form the dependency, and it does no harm to the other two slopes.""",
        working=f"condition_number = np.sqrt({eigenvalues[0]} / {eigenvalues[-1]})",
    )


@chapter.exercise("mystery data", "A dependency that no correlation shows")
def mystery_dependency(draw: Draw) -> Problem:
    data = _hidden_sum(draw)
    diagnosis = diagnose(data)
    worst = str(diagnosis.vif.idxmax())
    pairwise = np.abs(np.triu(np.corrcoef(data.to_numpy().T), 1)).max()
    question, members = _who_is_involved(draw, diagnosis.variance_proportions.iloc[-1])
    return Problem(
        statement="""
            `data` holds five synthetic predictors for a model with an intercept. A colleague finds
            no correlation above 0.85 and declares them free of collinearity. Look for yourself.""",
        data=data,
        starter="data.corr().round(2)",
        questions=[
            Number(
                "largest_vif",
                "What is the largest VIF?",
                diagnosis.vif[worst],
                {
                    common.STEWART_FOR_VIF: diagnosis.stewart[worst],
                    common.ONE_PAIR: Pair(pairwise).vif,
                    common.NO_INTERCEPT: (diagnose(data, intercept=False).vif.max()),
                },
            ).also(common.vif_slips(diagnosis.vif[worst])),
            common.condition_number_question(diagnosis, data),
            question,
            Written(
                "reply",
                "Reply to your colleague in two or three sentences.",
                f"A correlation compares two columns, but this dependency needs three: {members}. "
                "The most correlated pair is harmless. Regressing each predictor on all the "
                "others, as VIF does, finds what pairs cannot.",
            ),
        ],
        hint="""
            Regress each predictor on all the others. The condition number is the largest singular
            value of the scaled $X$ over the smallest.""",
        python_hint="`sw.diagnose(data)` has `vif`, `condition_number` and `variance_proportions`.",
        solution=f"""
            The largest VIF is {diagnosis.vif[worst]:.1f}, for {worst}, and the condition number is
            {diagnosis.condition_number:.1f}. The last row of the variance proportions picks out
            {members}: one is nearly a weighted sum of the other two, which are themselves
            uncorrelated. The largest correlation, {pairwise:.2f}, is between the two predictors
            that do no harm.""",
        working="""
            largest_vif = np.diag(np.linalg.inv(data.corr())).max()
            X = np.column_stack([np.ones(len(data)), data])
            condition_number = np.linalg.cond(X / np.linalg.norm(X, axis=0))""",
    )


@chapter.exercise("by hand", "Small correlations, large VIF")
def small_correlations(draw: Draw) -> Problem:
    gap = draw.between(0.005, 0.06)
    r, most = round(1 - gap, 5), math.sqrt(gap / 2)
    c = round(most * math.sqrt(1 - 1 / draw.between(4, 15)), 4)
    vif = 1 / (1 - 2 * c**2 / gap)
    return Problem(
        statement=f"""
            Two standardised control variables, $x_2$ and $x_3$, have correlation $r = {r}$. The
            predictor that you care about, $x_1$, has correlation $c = {c}$ with $x_2$, and
            correlation $-c$ with $x_3$.""",
        questions=[
            Number(
                "vif",
                "What is the VIF of x₁?",
                vif,
                {**common.vif_slips(vif), common.ONE_PAIR: Pair(c).vif},
            ),
            Number(
                "largest",
                "With the same r, at which c would the dependency become exact?",
                most,
                {"That is c². Take its square root.": most**2},
            ),
            Written(
                "reason",
                "How can x₁ have a large VIF when it is so unlike each control?",
                "The VIF measures how well the best combination of the controls predicts x₁. Here "
                "that is their difference. It varies very little, and x₁ follows it closely.",
            ),
        ],
        hint="Find the variance of $x_2 - x_3$, and then its correlation with $x_1$.",
        solution=rf"""
            The sum $x_2 + x_3$ is uncorrelated with $x_1$, so only the difference helps to predict
            it. The difference has variance $2(1 - r)$, and covariance $2c$ with $x_1$. So
            $R^2 = 2c^2/(1 - r) = {1 - 1 / vif:.4f}$, and the VIF is {vif:.2f}. The dependency is
            exact when $R^2 = 1$, at $c = \sqrt{{(1 - r)/2}} = {most:.4g}$.""",
        working=f"""
            R = np.array([[1, {c}, -{c}], [{c}, 1, {r}], [-{c}, {r}, 1]])
            vif = np.linalg.inv(R)[0, 0]
            largest = np.sqrt((1 - {r}) / 2)""",
    )
