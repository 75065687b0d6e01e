"""Data and mistakes that several exercises share."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stewart_widgets.analysis.diagnostics import Diagnostics, diagnose
from stewart_widgets.classroom.draws import DECIMALS, Draw
from stewart_widgets.classroom.questions import Number
from stewart_widgets.datasets.bundled import load
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.pair import Pair

STEWART_FOR_VIF = "That is the Stewart index k². VIF is the part of it left after centring."
VIF_FOR_STEWART = "That is the VIF. The Stewart index also counts collinearity with the intercept."
RATIO_FOR_ROOT = "That is the ratio of the eigenvalues. Take its square root."
INTERCEPT_LEFT_OUT = "You left out the intercept. Its column of ones belongs in X."
CENTRED = "That is the value for centred columns, which sets the intercept aside. Do not centre."
STANDARDISED = "That is the standardised coefficient. Multiply by sd(y)/sd(x) for the data's units."
N_TIMES_LAMBDA = "That is n·λ, as scikit-learn and MASS count it. Here λ is added to R itself."
LAMBDA_OVER_N = "That is the fit at λ/n. With z-scores, as in scikit-learn, the penalty is n·λ."
LEAST_SQUARES = "That is the least-squares value, at λ = 0."
MARQUARDT = "That is Marquardt's ridge VIF, which is not the Stewart index k²(λ)."
PERCENTAGE = "That is a percentage. Give a fraction, or add the % sign."
VARIANCE = "That is the variance. Take its square root."
VIF_FOR_ROOT = "The VIF multiplies the variance. The standard error takes its root."
UPSIDE_DOWN = "Put the largest eigenvalue on top."
ONE_PAIR = "That uses one pair only. Regress each predictor on all the others."
NO_INTERCEPT = "The auxiliary regression needs an intercept."
OTHERS_LEFT_OUT = "That leaves out the other predictors. Multiply by the VIF."
FIRST_ALONE = "That is the slope with x₁ alone. Allow for x₂."
INDEPENDENT = "That treats the two slopes as independent. Their errors are negatively correlated."
NOT_INFLATED = "That would hold for uncorrelated predictors."
NONESSENTIAL = "That is only the nonessential part. Add the VIF."


def vif_slips(vif: float) -> dict[str, float]:
    """What is given for a VIF by those who stop one step early, or go one step too far."""
    return {
        "That is the tolerance, 1 − R². The VIF is its reciprocal.": 1 / vif,
        "That is the R² of the auxiliary regression.": 1 - 1 / vif,
        "That is √VIF, the factor for the standard error.": vif**0.5,
    }


def computed_vif_slips(
    diagnosis: Diagnostics, predictors: pd.DataFrame, name: str
) -> dict[str, float]:
    """The same, and the wrong regressions that can be run on data."""
    correlations = np.corrcoef(predictors.to_numpy(float).T)[list(predictors).index(name)]
    return {
        **vif_slips(diagnosis.vif[name]),
        STEWART_FOR_VIF: diagnosis.stewart[name],
        ONE_PAIR: Pair(np.sort(np.abs(correlations))[-2]).vif,
        NO_INTERCEPT: diagnose(predictors, intercept=False).vif[name],
    }


def pair_vif(first: ArrayLike, second: ArrayLike, weights: Floats | None = None) -> float:
    (a, both), (_, b) = np.cov(np.array([first, second]), aweights=weights)
    return Pair(float(both / np.sqrt(a * b))).vif


def pair_slopes(r: float, first: float, second: float, lam: float = 0.0) -> Floats:
    """b₁ and b₂, from the correlation of two predictors and theirs with y."""
    return Pair(r).slopes(np.array([first, second]), lam)


def slope_slips(r: float, first: float, second: float) -> dict[str, float]:
    """What is given for b₁."""
    return {
        FIRST_ALONE: first,
        "That is b₂.": pair_slopes(r, first, second)[1],
        "Divide by 1 − r² as well.": first - r * second,
    }


@cache
def bundled(name: str) -> pd.DataFrame:
    """The complete rows of a bundled data set, read once for a whole class."""
    return load(name).dropna()


def some_rows(draw: Draw, frame: pd.DataFrame, count: int) -> pd.DataFrame:
    rows = sorted(draw.shuffled(range(len(frame)))[:count])
    return frame.take(rows).reset_index(drop=True)


def condition_number_question(diagnosis: Diagnostics, predictors: pd.DataFrame) -> Number:
    """Its slips are the other numbers that go by that name."""
    values, number = predictors.to_numpy(), diagnosis.condition_number
    centred = diagnose(diagnosis.design, scaling="correlation").condition_number
    slips = {
        RATIO_FOR_ROOT: number**2,
        CENTRED: centred,
        INTERCEPT_LEFT_OUT: np.linalg.cond(values / np.linalg.norm(values, axis=0)),
        "That is for unscaled columns, as statsmodels prints it. Scale each to unit length.": (
            diagnose(diagnosis.design, scaling="raw").condition_number
        ),
    }
    prompt = "What is the condition number (intercept included, columns of unit length)?"
    return Number("condition_number", prompt, number, slips).also({UPSIDE_DOWN: 1 / number})


def wrong_sign_data(draw: Draw) -> tuple[pd.DataFrame, str]:
    """Synthetic y on x1, x2 and x3, and the predictor whose least-squares slope is negative.

    Two predictors nearly coincide and both rise with y, so a little ridge turns that slope round.
    """
    n = draw.whole(36, 44)
    shared, gap, other, noise = draw.scores(n, 4).T
    favoured, flipped, third = draw.shuffled(["x1", "x2", "x3"])
    width = draw.between(0.04, 0.08)
    columns = {
        favoured: shared + width * gap,
        flipped: shared - width * gap,
        third: 0.3 * shared + other,
    }
    data = draw.measured(columns, cv=(0.15, 0.3))
    # The lean along the gap is what the sample gets wrong: about 1.2 to 1.9 standard errors.
    lean = draw.between(0.16, 0.22)
    y = shared + draw.between(0.3, 0.6) * other + lean * gap + draw.between(0.7, 0.8) * noise
    data["y"] = (draw.between(15, 60) * (y + 6)).round(DECIMALS)
    return data, flipped
