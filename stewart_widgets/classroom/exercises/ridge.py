"""Ridge regression and principal components."""

import numpy as np

from stewart_widgets.analysis.components import pcr
from stewart_widgets.analysis.ridge_path import ridge
from stewart_widgets.classroom.draws import Draw
from stewart_widgets.classroom.exercises import common
from stewart_widgets.classroom.problem import Chapter, Problem
from stewart_widgets.classroom.questions import Number, Written
from stewart_widgets.formatting.numbers import listed
from stewart_widgets.numerics.pair import Pair

chapter = Chapter("ridge")


@chapter.exercise("by hand", "Ridge with two predictors")
def ridge_by_hand(draw: Draw) -> Problem:
    r, lam, second = draw.correlation(30, 90), draw.between(0.05, 0.2), draw.between(0.25, 0.6)
    first = round(second + draw.between(0.03, 0.05), 3)
    ordinary, shrunk = (common.pair_slopes(r, first, second, each) for each in (0, lam))
    of_sum, kept = Pair(r).retention(lam)
    return Problem(
        statement=rf"""
            Two standardised predictors have correlation $r = {r}$, and their correlations with $y$
            are {first} and {second}. Ridge adds $\lambda = {lam}$ to the diagonal of $R$.""",
        questions=[
            Number(
                "slope",
                "What is the ridge estimate of the standardised slope b₁?",
                shrunk[0],
                {
                    common.LEAST_SQUARES: ordinary[0],
                    "That is b₂.": shrunk[1],
                    "Dividing by 1 + λ works only when r = 0.": ordinary[0] / (1 + lam),
                },
            ).also({common.FIRST_ALONE: first}),
            Number(
                "kept",
                "What fraction of the least-squares difference b₁ − b₂ does ridge keep?",
                kept,
                {
                    "That is the fraction kept of the sum b₁ + b₂.": of_sum,
                    "That is the fraction removed.": 1 - kept,
                    common.PERCENTAGE: 100 * kept,
                },
            ),
        ],
        hint=r"Add and subtract the two equations in $(R + \lambda I)\,b = r_{xy}$.",
        solution=rf"""
            The sum is $(r_1 + r_2)/(1 + r + \lambda) = {shrunk.sum():.4f}$ and the difference is
            $(r_1 - r_2)/(1 - r + \lambda) = {shrunk[0] - shrunk[1]:.4f}$, so
            $b_1 = {shrunk[0]:.4f}$, against {ordinary[0]:.3f} by least squares. Ridge keeps
            $(1 - r)/(1 - r + \lambda) = {kept:.4f}$ of the difference, and
            {of_sum:.3f} of the sum. It shrinks most where the data say least.""",
        working=f"""
            total = ({first} + {second}) / (1 + {r} + {lam})
            difference = ({first} - {second}) / (1 - {r} + {lam})
            slope = (total + difference) / 2
            kept = difference / (({first} - {second}) / (1 - {r}))""",
    )


@chapter.exercise("predict, then slide", "A slope with the wrong sign")
def ridge_on_data(draw: Draw) -> Problem:
    (data, flipped), lam = common.wrong_sign_data(draw), draw.between(0.1, 0.4)
    path, n = ridge(data, response="y"), len(data)
    fit, ordinary = path.at(lam), path.at(0)
    slopes = fit.standardized.index.drop("Intercept", errors="ignore")
    turned = next(name for name in slopes if fit.coef[name] * ordinary.coef[name] < 0)
    *among, correlations = np.corrcoef(data.to_numpy().T)[:, :-1]
    twin = slopes[among[list(slopes).index(flipped)].argsort()[-2]]
    with_y = [f"{r:.2f} for {name}" for name, r in zip(slopes, correlations, strict=True)]
    return Problem(
        statement=rf"""
            `data` holds {n} synthetic cases of `y` and three predictors. Look at the correlations
            and the least-squares slopes, and make your prediction. Then raise $\lambda$ to {lam},
            on the correlation scale.""",
        data=data,
        starter='sw.RidgeExplorer(data, response="y")',
        lab="ridge trace",
        slide=(
            f"The correlations with y are {listed(with_y)}. The slider starts at least squares. "
            "Its stops are round values, so test your prediction by moving λ from 0 to 0.1, where "
            "the sign has already changed."
        ),
        questions=[
            draw.choice(
                "prediction",
                "Predict: which slope changes sign on the way?",
                turned,
                {
                    **dict.fromkeys(slopes, "That slope already agrees with its correlation."),
                    "none of them": "Ridge pulls the slopes of near twins towards each other.",
                },
            ),
            Number(
                "slope",
                f"What is the ridge slope of {twin} at λ = {lam}, in the data's own units?",
                fit.coef[twin],
                {
                    common.STANDARDISED: fit.standardized[twin],
                    common.LEAST_SQUARES: ordinary.coef[twin],
                    common.LAMBDA_OVER_N: path.at(lam / n).coef[twin],
                    common.N_TIMES_LAMBDA: path.at(lam * n).coef[twin],
                },
            ),
            Number(
                "alpha",
                "Which alpha gives this fit in scikit-learn's Ridge, after StandardScaler?",
                n * lam,
                {
                    "z-scores have Z'Z = n·R, so the penalty must be scaled to match.": lam,
                    "Multiply by n; do not divide.": lam / n,
                    "StandardScaler divides by n, not by n − 1.": (n - 1) * lam,
                },
            ),
        ],
        hint=r"""
            The standardised slopes are $(R + \lambda I)^{-1} r_{xy}$. scikit-learn adds alpha to
            the diagonal of $Z'Z$, where $Z$ holds z-scores with divisor $n$.""",
        python_hint='`sw.ridge(data, response="y").at(lam)` has `coef` and `equivalents()`.',
        solution=rf"""
            {flipped} and {twin} are near twins and both rise with `y`, yet least squares gives
            {flipped} a slope of {ordinary.coef[flipped]:.3g}. Ridge shares their joint effect
            between them: at $\lambda = {lam}$ the slopes are {fit.coef[flipped]:.4g} for {flipped}
            and {fit.coef[twin]:.4g} for {twin}. For z-scores $Z'Z = nR$, so scikit-learn needs
            $\alpha = n\lambda = {n * lam:.4g}$.""",
        working=f"""
            X, y = data.drop(columns="y"), data["y"]
            b = np.linalg.solve(X.corr() + {lam} * np.eye(3), X.corrwith(y))
            slope = (b * y.std() / X.std())["{twin}"]
            alpha = len(data) * {lam}""",
    )


@chapter.exercise("compute", "Dropping the smallest component")
def drop_a_component(draw: Draw) -> Problem:
    data, flipped = common.wrong_sign_data(draw)
    fit = pcr(data, response="y", components=2)
    one, every = (pcr(fit.design, components=count) for count in (1, 3))
    eigenvalues = fit.shrinkage.spectrum.eigenvalues
    left = (1 / eigenvalues[:2]).sum() / (1 / eigenvalues).sum()
    return Problem(
        statement="""
            `data` holds synthetic values of `y` and three predictors. Regress `y` on the two
            leading principal components of the predictors' correlation matrix.""",
        data=data,
        questions=[
            Number(
                "slope",
                f"What is the slope of {flipped}, in the data's own units?",
                fit.coef[flipped],
                {
                    common.STANDARDISED: fit.standardized[flipped],
                    "That keeps all three components, which is least squares.": every.coef[flipped],
                    "That keeps one component. Keep two and drop one.": one.coef[flipped],
                },
            ),
            Number(
                "variance_left",
                "What fraction of the standardised slopes' total variance is left?",
                left,
                {
                    "That is the predictors' variance. The slopes' goes as Σ1/eⱼ.": (
                        fit.variance_share
                    ),
                    common.PERCENTAGE: 100 * left,
                },
            ).also({"That is the fraction removed.": 1 - left}),
            Written(
                "price",
                "What has been assumed in exchange, and when would that be a bad bargain?",
                "That the true slopes have no part along the dropped eigenvector: here, that the "
                "two near twins have equal standardised effects. If y really depends on their "
                "difference, the estimate is biased and more data will not cure it.",
            ),
        ],
        hint=r"Each component kept adds $\sigma^2/e_j$ to the total variance.",
        python_hint="Use `sw.pcr`.",
        solution=rf"""
            The slope of {flipped} goes from {every.coef[flipped]:.3g} to {fit.coef[flipped]:.4g}.
            The eigenvalues are {eigenvalues[0]:.4g}, {eigenvalues[1]:.4g} and {eigenvalues[2]:.4g}.
            The last carries {1 - fit.variance_share:.2%} of the predictors' variance but nearly
            all of $\sum 1/e_j$, so dropping it leaves a fraction {left:.4g} of the slopes'.""",
        working=f"""
            X, y = data.drop(columns="y"), data["y"]
            e, V = np.linalg.eigh(X.corr())  # the smallest comes first
            b = V[:, 1:] @ (V[:, 1:].T @ X.corrwith(y) / e[1:])
            slope = (b * y.std() / X.std())["{flipped}"]
            variance_left = (1 / e[1:]).sum() / (1 / e).sum()""",
    )


@chapter.exercise("by hand", "The price of ridge")
def price_of_ridge(draw: Draw) -> Problem:
    r, lam, second = draw.correlation(8, 30), draw.between(0.04, 0.2), draw.between(0.1, 0.3, 2)
    first = round(second + draw.between(0.2, 0.6, 2), 2)
    of_sum, of_gap = Pair(r).retention(lam)
    mean, other = Pair(r).expected_slopes(np.array([first, second]), lam)
    return Problem(
        statement=rf"""
            Two standardised predictors have correlation $r = {r}$, and their true standardised
            slopes are {first} and {second}. You fit ridge with $\lambda = {lam}$ to many samples
            that all have these predictors.""",
        questions=[
            Number(
                "mean",
                "What is the mean of the ridge estimate b₁ over the samples?",
                mean,
                {
                    common.LEAST_SQUARES: first,
                    "That is b₂.": other,
                    "Dividing by 1 + λ works only when r = 0.": first / (1 + lam),
                },
            ),
            Number(
                "variance_left",
                "What fraction of the least-squares variance of b₁ − b₂ is left?",
                of_gap**2,
                {
                    "That multiplies the estimate. Its variance takes the square.": of_gap,
                    "That is the fraction removed.": 1 - of_gap**2,
                    common.PERCENTAGE: 100 * of_gap**2,
                },
            ),
        ],
        hint=r"""
            Ridge multiplies the least-squares $b_1 + b_2$ by $(1 + r)/(1 + r + \lambda)$, and
            $b_1 - b_2$ by $(1 - r)/(1 - r + \lambda)$. Least squares is unbiased.""",
        solution=f"""
            Ridge keeps a fraction {of_sum:.4f} of the sum, and {of_gap:.4f} of the difference.
            Half of the two results, added together, is the mean of $b_1$: {mean:.4f}, where the
            truth is {first}. That bias is the price. In return, the variance of the difference is
            multiplied by ${of_gap:.4f}^2 = {of_gap**2:.4g}$.""",
        working=f"""
            R = np.array([[1, {r}], [{r}, 1]])
            mean = np.linalg.solve(R + {lam} * np.eye(2), R @ [{first}, {second}])[0]
            variance_left = ((1 - {r}) / (1 - {r} + {lam})) ** 2""",
    )
