"""The ridge Stewart index and its five propositions."""

import math

from stewart_widgets.analysis.diagnostics import diagnose
from stewart_widgets.analysis.ridge_path import ridge
from stewart_widgets.classroom.draws import Draw
from stewart_widgets.classroom.exercises import common
from stewart_widgets.classroom.problem import Chapter, Problem
from stewart_widgets.classroom.questions import Number, Written
from stewart_widgets.numerics.indices import marquardt_vif, stewart_index
from stewart_widgets.numerics.pair import VECTORS, Pair

chapter = Chapter("propositions")


@chapter.exercise("by hand", "Two indices, and only one stays above 1")
def index_at_lambda(draw: Draw) -> Problem:
    r, lam = draw.correlation(40, 100), draw.between(0.18, 0.6)
    spectrum = Pair(r).eigenvalues, VECTORS
    index, marquardt = stewart_index(*spectrum, lam)[0], marquardt_vif(*spectrum, lam)[0]
    return Problem(
        statement=rf"""
            Two standardised predictors have correlation $r = {r}$, so $R$ has eigenvalues $1 + r$
            and $1 - r$, and every entry of its eigenvectors is $\pm 1/\sqrt 2$. Take
            $\lambda = {lam}$.""",
        questions=[
            Number(
                "stewart",
                "What is the ridge Stewart index k²(λ)?",
                index,
                {
                    common.MARQUARDT: marquardt,
                    common.LEAST_SQUARES: stewart_index(*spectrum)[0],
                    "The stacked column has squared length 1 + λ, not 1.": index / (1 + lam),
                },
            ),
            Number(
                "marquardt",
                "What is Marquardt's ridge VIF?",
                marquardt,
                {
                    "That is k²(λ).": index,
                    "That is the diagonal of (R + λI)⁻¹. Put R between two of those.": (
                        index / (1 + lam)
                    ),
                },
            ).also({common.LEAST_SQUARES: marquardt_vif(*spectrum, 0.0)[0]}),
            Written(
                "meaning",
                "Why can only one of the two be written as 1/(1 − R²) for some regression?",
                "1/(1 − R²) is at least 1. k²(λ) has that form, for the regression of one stacked "
                "column on the rest. Marquardt's VIF is a ratio of variances, and shrinkage takes "
                "it below 1 even for uncorrelated predictors.",
            ),
        ],
        hint=r"""
            The diagonal of $(R + \lambda I)^{-1}$ is $\sum_j v_{ij}^2/(e_j + \lambda)$.
            Marquardt's VIF is the diagonal of $(R + \lambda I)^{-1} R\,(R + \lambda I)^{-1}$.""",
        solution=rf"""
            $k^2(\lambda) = (1 + \lambda)\sum_j v_{{ij}}^2/(e_j + \lambda) = {index:.4f}$, while
            Marquardt's VIF is $\sum_j v_{{ij}}^2 e_j/(e_j + \lambda)^2 = {marquardt:.4f}$. A value
            below 1 cannot be read as "less collinear than orthogonal": it measures shrinkage as
            well as collinearity.""",
        working=f"""
            R = np.array([[1, {r}], [{r}, 1]])
            inverse = np.linalg.inv(R + {lam} * np.eye(2))
            stewart = (1 + {lam}) * inverse[0, 0]
            marquardt = (inverse @ R @ inverse)[0, 0]""",
    )


@chapter.exercise("proof", "The propositions for two predictors")
def prove_the_decline(draw: Draw) -> Problem:
    r, target = draw.correlation(25, 80), draw.between(3, 9, 2)
    lam = r * math.sqrt(target / (target - 1)) - 1
    slope = -2 * r**2 / (1 - r**2) ** 2
    return Problem(
        statement=r"""
            Two centred columns of unit length have correlation $r$, with $0 < |r| < 1$. Stack them
            on $\sqrt\lambda\, I$, and let $k^2(\lambda)$ be the Stewart index of either.""",
        questions=[
            Written(
                "proof",
                "Find k²(λ) in closed form. Prove that it starts at the VIF, falls strictly, and "
                "tends to 1.",
                "Each stacked column has squared length 1 + λ and their product is r, so "
                "k²(λ) = 1/(1 − u) with u = r²/(1 + λ)². At λ = 0, u = r² and k² is the VIF. "
                "u falls strictly to 0 and 1/(1 − u) rises with u, so k² falls strictly to 1.",
            ),
            Number(
                "lam",
                f"For r = {r}, which λ brings k²(λ) down to {target:g}?",
                lam,
                {
                    "That is 1 + λ.": 1 + lam,
                    "You have solved for (1 + λ)² − 1.": (1 + lam) ** 2 - 1,
                },
            ),
            Number(
                "derivative",
                "For the same r, what is the derivative of k²(λ) at λ = 0?",
                slope,
                {"The chain rule brings down a 2 from (1 + λ)².": slope / 2},
            ),
        ],
        hint="Find the squared cosine of the angle between the two stacked columns.",
        solution=rf"""
            Stacking adds $\lambda$ to each squared length and nothing to the inner product, so the
            squared cosine is $u = r^2/(1 + \lambda)^2$ and $k^2(\lambda) = 1/(1 - u)$. As $\lambda$
            grows, $u$ falls strictly from $r^2$ to 0, and $k^2$ from the VIF to 1. Setting
            $k^2 = t$ gives $\lambda = |r|\sqrt{{t/(t - 1)}} - 1 = {lam:.5f}$. The derivative at 0
            is $-2r^2/(1 - r^2)^2 = {slope:.0f}$, nearly $-2\,\mathrm{{VIF}}^2$: the worse the
            collinearity, the more the first drop of $\lambda$ achieves.""",
        working=f"""
            def index(lam):
                return 1 / (1 - {r} ** 2 / (1 + lam) ** 2)

            grid = np.linspace(1, 0, 100_001)
            lam = np.interp({target}, index(grid), grid)
            derivative = (index(1e-7) - index(-1e-7)) / 2e-7""",
    )


@chapter.exercise("compute", "Ridge as extra rows")
def stack_the_rows(draw: Draw) -> Problem:
    (data, name), lam = common.wrong_sign_data(draw), draw.between(0.002, 0.01)
    path = ridge(data, response="y", scaling="unit_length")
    index, start = (path.at(each).stewart[name] for each in (lam, 0))
    no_ones, centred = ridge(data, response="y", intercept=False), ridge(path.design).at(lam)
    return Problem(
        statement=rf"""
            Build $X$ from a column of ones and the synthetic predictors in `data`, and scale each
            column to unit length without centring. Stack it on $\sqrt\lambda\, I$, with
            $\lambda = {lam}$. Then regress the stacked column of {name} on the other three.""",
        data=data.iloc[:, :-1],
        questions=[
            Number(
                "stewart",
                f"What is k²(λ) for {name}: its squared length over the residual sum of squares?",
                index,
                {
                    common.LEAST_SQUARES: start,
                    common.INTERCEPT_LEFT_OUT: no_ones.at(lam).stewart[name],
                    common.CENTRED: centred.stewart[name],
                    "You stacked λ·I. The new rows hold √λ.": path.at(lam**2).stewart[name],
                },
            ).also({common.MARQUARDT: centred.vif_marquardt[name]}),
            Number(
                "at_zero",
                "What value does it approach as λ falls to 0?",
                start,
                {
                    common.VIF_FOR_STEWART: diagnose(path.design).vif[name],
                    "That is the limit as λ grows.": 1,
                },
            ).also({common.INTERCEPT_LEFT_OUT: no_ones.at(0).stewart[name]}),
        ],
        hint="The regression needs no further intercept.",
        python_hint="`np.vstack` adds the rows.",
        solution=rf"""
            The stacked regression gives $k^2(\lambda) = {index:.2f}$. By continuity the limit is
            the ordinary Stewart index, {start:.1f}. Each new row is nonzero in one column only, so
            the other columns cannot reproduce it, and the residual sum of squares is at least
            $\lambda$.""",
        working=f"""
            X = np.column_stack([data["{name}"], np.ones(len(data)), data.drop(columns="{name}")])
            X /= np.linalg.norm(X, axis=0)

            def index(lam):
                stacked = np.vstack([X, np.sqrt(lam) * np.eye(4)])
                column, others = stacked[:, 0], stacked[:, 1:]
                return column @ column / np.linalg.lstsq(others, column)[1][0]

            stewart, at_zero = index({lam}), index(0)""",
    )


@chapter.exercise("by hand", "How fast can the index fall?")
def fastest_fall(draw: Draw) -> Problem:
    e, percent = draw.between(0.001, 0.008), draw.whole(10, 40)
    start, lam = float(f"{draw.between(0.3, 0.6) / e:.3g}"), float(f"{e * draw.between(2, 6):.2g}")
    least, safe = start * e / (e + lam), e * percent / (100 - percent)
    return Problem(
        statement=rf"""
            A column has a Stewart index of {start:g}. The smallest eigenvalue of $X'X$, for columns
            of unit length, is $e = {e}$. The proof of the first proposition shows that ridge takes
            away at most a fraction $\lambda/(e + \lambda)$ of the index.""",
        questions=[
            Number(
                "least",
                f"What is the least value that this allows for k²(λ) at λ = {lam:g}?",
                least,
                {
                    "That is the most that can be lost. Give what is left.": start - least,
                    "That is a fraction. Multiply by the index.": least / start,
                },
            ),
            Number(
                "safe",
                f"Up to which λ is it certain that no more than {percent}% of the index is lost?",
                safe,
                {
                    "There is a λ in the denominator too.": e * percent / 100,
                    "That is the λ at which so much is left, not lost.": e**2 / safe,
                },
            ),
        ],
        hint=r"The fraction that must be left is $e/(e + \lambda)$.",
        solution=rf"""
            At least ${start:g} \times {e}/({e} + {lam:g}) = {least:.4g}$ is left. Setting
            $\lambda/(e + \lambda) = {percent / 100}$ gives $\lambda = {safe:.4g}$. Both answers
            depend on $\lambda/e$ alone. So a $\lambda$ is small only if it is small beside the
            smallest eigenvalue.""",
        working=f"""
            least = {start:g} * {e} / ({e} + {lam:g})
            safe = {e} * {percent / 100} / (1 - {percent / 100})""",
    )
