"""The Stewart index."""

import numpy as np
import pandas as pd

from stewart_widgets.analysis.diagnostics import diagnose
from stewart_widgets.classroom.draws import Draw
from stewart_widgets.classroom.exercises import common
from stewart_widgets.classroom.problem import Chapter, Problem
from stewart_widgets.classroom.questions import Number, Written
from stewart_widgets.numerics.pair import Pair

chapter = Chapter("stewart-index")
CV_UPSIDE_DOWN = "CV is sd/mean; you have it upside down."
VIF_ADDED = "The VIF multiplies the whole of 1 + 1/CV²."


def _index(vif: float, mean: float, sd: float) -> float:
    return vif * (1 + (mean / sd) ** 2)


def _index_slips(vif: float, mean: float, sd: float) -> dict[str, float]:
    return {
        common.OTHERS_LEFT_OUT: _index(1, mean, sd),
        common.NONESSENTIAL: _index(vif, mean, sd) - vif,
        CV_UPSIDE_DOWN: _index(vif, sd, mean),
        VIF_ADDED: vif + (mean / sd) ** 2,
    }


@chapter.exercise("by hand", "From VIF to the Stewart index")
def index_by_hand(draw: Draw) -> Problem:
    vif, sd = draw.between(2, 8), draw.between(2, 9)
    mean = round(sd * draw.between(3, 7), 1)
    index = _index(vif, mean, sd)
    return Problem(
        statement=f"""
            In a model with an intercept, a predictor has a VIF of {vif}, a mean of {mean} and a
            standard deviation of {sd} (with divisor $n$).""",
        questions=[
            Number(
                "stewart",
                "What is its Stewart index k²?",
                index,
                {
                    common.VIF_FOR_STEWART: vif,
                    common.NONESSENTIAL: index - vif,
                    CV_UPSIDE_DOWN: _index(vif, sd, mean),
                    VIF_ADDED: vif + (mean / sd) ** 2,
                },
            ).also(_index_slips(vif, mean, sd)),
            Number(
                "essential_share",
                "What fraction of k² would be left after centring?",
                vif / index,
                {
                    common.PERCENTAGE: 100 * vif / index,
                    "That is the nonessential share, which centring removes.": 1 - vif / index,
                },
            ),
        ],
        hint=r"Split $x'x$ into $n\bar x^2$ and the sum of squares about the mean.",
        solution=rf"""
            $k^2 = \mathrm{{VIF}}\,(1 + 1/\mathrm{{CV}}^2)$ with $\mathrm{{CV}} = {sd}/{mean}$, so
            $k^2 = {index:.2f}$. Centring leaves only the VIF, a fraction {vif / index:.5f} of the
            whole. The rest is collinearity with the intercept.""",
        working=f"""
            stewart = {vif} * (1 + ({mean} / {sd}) ** 2)
            essential_share = {vif} / stewart""",
    )


@chapter.exercise("predict, then slide", "Moving the origin")
def moving_the_origin(draw: Draw) -> Problem:
    r, mean, factor = draw.correlation(1.2, 2.5), draw.between(4, 9), draw.one_of([2, 3, 4])
    vif = Pair(r).vif
    near, far = _index(vif, mean, 1), _index(vif, factor * mean, 1)
    return Problem(
        statement=f"""
            Two predictors have standard deviation 1 and correlation {r}, in a model with an
            intercept. The first has mean {mean}. You then add a constant to it, which makes its
            mean {factor} times as large. Predict the effect, then move a slider for the mean.""",
        starter=f"sw.InterceptLab(mean={mean}, rho={r})",
        lab="intercept",
        slide=(
            f"To test your prediction, move the mean from 4 to {4 * factor}, which also makes it "
            f"{factor} times as large. Watch the VIF and k² of x1."
        ),
        questions=[
            draw.choice(
                "prediction",
                "Predict what happens to the first predictor's VIF and k².",
                f"VIF stays the same; k² is multiplied by about {factor**2}",
                {
                    "Both stay the same": "k² uses the uncentred x'x, which grows with the mean.",
                    f"VIF stays the same; k² is multiplied by about {factor}": (
                        "x'x holds the square of the mean."
                    ),
                    f"Both are multiplied by about {factor**2}": (
                        "VIF is built from correlations, and a shift changes none of them."
                    ),
                    f"k² stays the same; VIF is multiplied by about {factor**2}": (
                        "The other way round: VIF is the centred one."
                    ),
                },
            ),
            Number(
                "stewart",
                "What is its k² after the shift?",
                far,
                {
                    common.VIF_FOR_STEWART: vif,
                    "That is k² before the shift.": near,
                    common.OTHERS_LEFT_OUT: far / vif,
                },
            ).also(_index_slips(vif, factor * mean, 1)),
        ],
        hint="Which of the two measures is computed from centred columns?",
        solution=rf"""
            The VIF is $1/(1 - r^2) = {vif:.3f}$ wherever the origin lies. With a standard deviation
            of 1, $k^2 = \mathrm{{VIF}}\,(1 + \bar x^2)$, which goes from {near:.1f} to {far:.1f}:
            {far / near:.1f} times as large. The slopes and their standard errors do not change.
            The intercept does, since it now lies further from the data.""",
        working=f"stewart = (1 + ({factor} * {mean}) ** 2) / (1 - {r} ** 2)",
    )


@chapter.exercise("mystery data", "Every VIF is fine")
def hidden_from_vif(draw: Draw) -> Problem:
    names = ["x1", "x2", "x3", "x4"]
    shared, *own = draw.scores(40, 5).T
    columns = {name: each + 0.4 * shared for name, each in zip(names, own, strict=True)}
    data = draw.measured(columns, cv=(0.4, 0.8))
    shifted = draw.one_of(names)
    data[shifted] = (data[shifted] + data[shifted].std() * draw.between(25, 70)).round(3)
    diagnosis = diagnose(data)
    culprit = str(diagnosis.cv.idxmin())
    return Problem(
        statement="""
            `data` holds four synthetic predictors for a model with an intercept. No VIF is above
            1.1, and yet the condition number is far above 30.""",
        data=data,
        questions=[
            draw.choice(
                "culprit",
                "Which predictor is to blame?",
                culprit,
                dict.fromkeys(names, "Its spread is not small beside its mean. Compare the CVs."),
            ),
            Number(
                "stewart",
                "What is that predictor's Stewart index?",
                diagnosis.stewart[culprit],
                {
                    common.VIF_FOR_STEWART: diagnosis.vif[culprit],
                    common.INTERCEPT_LEFT_OUT: diagnose(data, intercept=False).stewart[culprit],
                },
            ).also(_index_slips(diagnosis.vif[culprit], 1, diagnosis.cv[culprit])),
            Written(
                "remedy",
                "Which estimates are harmed, and what would you do?",
                f"Only the intercept: {culprit} is nearly constant, so it is nearly a multiple of "
                "the column of ones. Centring it changes no slope, slope standard error or "
                "prediction, and gives an intercept that means something. Ridge is not needed.",
            ),
        ],
        hint="VIF cannot see one of the columns of $X$. Which?",
        solution=f"""
            {culprit} has a coefficient of variation of {diagnosis.cv[culprit]:.4f}, so it is nearly
            a multiple of the column of ones. Its $k^2$ is {diagnosis.stewart[culprit]:.1f} although
            its VIF is {diagnosis.vif[culprit]:.2f}. This is nonessential collinearity: it harms
            only the intercept, and centring removes it.""",
        working="""
            X = np.column_stack([np.ones(len(data)), data])
            indices = (X**2).sum(axis=0) * (np.linalg.pinv(X) ** 2).sum(axis=1)
            stewart = indices[1:].max()""",
    )


@chapter.exercise("compute", "Centre first, then square")
def centre_then_square(draw: Draw) -> Problem:
    spread = np.exp(draw.between(0.2, 0.6) * draw.scores(30, 1)[:, 0])
    age = (draw.between(25, 60) + 7 * (spread - spread.min()) / spread.std()).round(1)
    centred = age - age.mean()
    raw, after = (common.pair_vif(x, x**2) for x in (age, centred))
    return Problem(
        statement="""
            `data` holds the ages of 30 synthetic people. A model has an intercept and two
            predictors: age, and the square of age.""",
        data=pd.DataFrame({"age": age}),
        typical=1.2 < after < 5 and raw > 50,
        questions=[
            Number("raw", "What is the VIF of age?", raw, common.vif_slips(raw)),
            Number(
                "centred",
                "Subtract the mean age first, and then square. What is the VIF of age now?",
                after,
                {
                    **common.vif_slips(after),
                    "You squared first. Shifting a finished column never changes a VIF.": raw,
                },
            ),
            Written(
                "meaning",
                "The two models give the same fitted curve. So why does the VIF fall?",
                "The coefficient of age has a new meaning. It was the slope of the curve at age 0, "
                "far from the data. Now it is the slope at the mean age, which the data show well.",
            ),
        ],
        hint="With two predictors, the VIF is $1/(1 - r^2)$. Find $r$ for each pair of columns.",
        solution=f"""
            Over these ages the square is almost a straight line in age, so the VIF is {raw:.1f}.
            The square of the centred age is a different column: it is large for both the youngest
            and the oldest. The VIF falls to {after:.3f}. It stays above 1 because the ages are not
            spread evenly on the two sides of their mean.""",
        working="""
            age = data["age"]
            gap = age - age.mean()
            raw = 1 / (1 - age.corr(age**2) ** 2)
            centred = 1 / (1 - gap.corr(gap**2) ** 2)""",
    )
