"""The body fat data. Each version leaves out different women."""

import numpy as np
import pandas as pd

from stewart_widgets.analysis.diagnostics import diagnose
from stewart_widgets.analysis.least_squares import ols
from stewart_widgets.analysis.ridge_path import ridge
from stewart_widgets.classroom.draws import Draw
from stewart_widgets.classroom.exercises import common
from stewart_widgets.classroom.problem import Chapter, Problem
from stewart_widgets.classroom.questions import Number, Written

chapter = Chapter("bodyfat")
KEPT = 14
SOURCE = f"`data` holds {KEPT} of the 20 women in Neter, Wasserman and Kutner's body fat data."


def _some_women(draw: Draw) -> pd.DataFrame:
    return common.some_rows(draw, common.bundled("bodyfat"), KEPT)


@chapter.exercise("compute", "The same diagnosis from fewer women?")
def fewer_women(draw: Draw) -> Problem:
    data, name = _some_women(draw), draw.one_of(["triceps", "thigh", "midarm"])
    predictors = data.iloc[:, :-1]
    fit = ols(data, response="bodyfat")
    diagnosis = diagnose(fit.design)
    return Problem(
        statement=f"{SOURCE} The model regresses `bodyfat` on the other three columns.",
        data=data,
        typical=diagnosis.vif.min() > 50 and max(map(abs, fit.t_values)) < 2,
        questions=[
            Number(
                "vif",
                f"What is the VIF of {name}?",
                diagnosis.vif[name],
                {
                    common.STEWART_FOR_VIF: diagnosis.stewart[name],
                    "The response is not a predictor. Leave it out.": diagnose(data).vif[name],
                },
            ).also(common.computed_vif_slips(diagnosis, predictors, name)),
            common.condition_number_question(diagnosis, predictors),
            Written(
                "comparison",
                "Compare the diagnosis and the slopes with those from all 20 women. Which can you "
                "rely on?",
                "The diagnosis holds: one tight dependency among all three measurements. The "
                "slopes all lie within two standard errors of zero, and can move a long way "
                "when a few women are left out.",
            ),
        ],
        hint="Both measures come from the predictors alone.",
        python_hint='Name the response: `sw.diagnose(data, response="bodyfat")`.',
        solution=f"""
            The VIF of {name} is {diagnosis.vif[name]:.1f} and the condition number is
            {diagnosis.condition_number:.1f}. As in the full data, any one measurement is almost
            fixed by the other two. The dependency is a fact about these measurements, and does
            not come from a few odd cases.""",
        working=f"""
            X = data.drop(columns="bodyfat")
            vif = pd.Series(np.diag(np.linalg.inv(X.corr())), X.columns)["{name}"]
            X = X.assign(ones=1)
            condition_number = np.linalg.cond(X / np.linalg.norm(X, axis=0))""",
    )


@chapter.exercise("compute", "Fragile slopes, steady predictions")
def steady_predictions(draw: Draw) -> Problem:
    data, lam = _some_women(draw), draw.between(0.02, 0.1)
    path = ridge(data, response="bodyfat")
    fit, ordinary, too_much = (path.at(each) for each in (lam, 0, lam * KEPT))
    row, extra = draw.whole(0, KEPT - 1), draw.between(2, 6, 2)
    *woman, measured = data.to_numpy()[row]
    prediction, plain, shrunk = (
        np.dot(each.coef, [1, *woman]) for each in (fit, ordinary, too_much)
    )
    change, plain_change = (extra * each.coef["thigh"] for each in (fit, ordinary))
    return Problem(
        statement=rf"""{SOURCE} Regress `bodyfat` on the other three columns by ridge, with
            $\lambda = {lam}$ on the correlation scale.""",
        data=data,
        typical=abs(plain / prediction - 1) < 0.1 and abs(plain_change / change - 1) > 1,
        starter='sw.RidgeExplorer(data, response="bodyfat")',
        lab="ridge trace",
        questions=[
            Number(
                "prediction",
                f"What body fat does it predict for the woman in row {row} (counting from 0)?",
                prediction,
                {
                    "You left out the intercept.": prediction - fit.coef["Intercept"],
                    "That is her measured value.": measured,
                },
            ).also({common.LEAST_SQUARES: plain, common.N_TIMES_LAMBDA: shrunk}),
            Number(
                "change",
                f"By how much does the prediction change if thigh alone rises by {extra:g}?",
                change,
                {
                    common.STANDARDISED: extra * fit.standardized["thigh"],
                    common.LEAST_SQUARES: plain_change,
                    common.LAMBDA_OVER_N: extra * path.at(lam / KEPT).coef["thigh"],
                },
            ).also({common.N_TIMES_LAMBDA: extra * too_much.coef["thigh"]}),
            Written(
                "contrast",
                "Repeat both by least squares. Which answer moves more, and why?",
                "The change does. A real woman obeys the dependency, so errors in the "
                "slopes cancel in her prediction. Raising thigh alone breaks the dependency, and "
                "asks about a woman unlike any in the data.",
            ),
        ],
        hint=r"""
            The standardised slopes are $(R + \lambda I)^{-1} r_{xy}$. Put them in the data's units;
            the fit passes through the means.""",
        python_hint='`sw.ridge(data, response="bodyfat").at(lam)` has `coef` and `predict`.',
        solution=f"""
            Ridge predicts {prediction:.2f} for her, and least squares {plain:.2f}. Raising thigh
            alone changes the ridge prediction by {change:.4g}, and the least-squares one by
            {plain_change:.4g}. Collinearity does little harm to predictions for
            cases like those observed. It harms questions about one predictor at a time.""",
        working=f"""
            X, y = data.drop(columns="bodyfat"), data["bodyfat"]
            b = np.linalg.solve(X.corr() + {lam} * np.eye(3), X.corrwith(y)) * y.std() / X.std()
            prediction = y.mean() + (X.iloc[{row}] - X.mean()) @ b
            change = {extra} * b["thigh"]""",
    )


@chapter.exercise("compute", "Significant together, but not one by one")
def joint_test(draw: Draw) -> Problem:
    data = _some_women(draw)
    fit = ols(data, response="bodyfat")
    f, t, spare = fit.f_statistic, np.abs(fit.t_values.to_numpy()[1:]).max(), KEPT - 4
    return Problem(
        statement=f"{SOURCE} Regress `bodyfat` on the other three columns by least squares.",
        data=data,
        typical=t < 2 and f > 7,
        questions=[
            Number(
                "f",
                "What is the F statistic for the hypothesis that all three slopes are zero?",
                f,
                {
                    "That is R².": fit.r_squared,
                    "Divide each sum of squares by its degrees of freedom.": f * 3 / spare,
                    "The intercept also takes a degree of freedom.": f * (spare + 1) / spare,
                },
            ),
            Number(
                "t",
                "What is the largest t statistic of a slope, without its sign?",
                t,
                {"That is the square of t.": t**2},
            ),
            Written(
                "puzzle",
                "At the 5% level, F needs to pass 3.71 and t needs to pass 2.23. Explain why the "
                "two tests seem to disagree.",
                "They ask different questions. F asks whether all three measurements can be left "
                "out together, and they cannot. Each t asks whether one can be left out while the "
                "other two stay. It can, because those two carry almost the same information.",
            ),
        ],
        hint=f"$F = (R^2/3)/((1 - R^2)/{spare})$. Each $t$ is a slope over its standard error.",
        python_hint='`sw.ols(data, response="bodyfat")` has `f_statistic` and `t_values`.',
        solution=f"""
            With $R^2 = {fit.r_squared:.4f}$, $F = {f:.2f}$, which is far above 3.71. The largest
            $t$ is only {t:.3f}. A significant $F$ with no significant slope is the classic sign of
            collinearity. The measurements matter, but the data cannot say which of them does.""",
        working=f"""
            X, y = np.column_stack([np.ones({KEPT}), data.drop(columns="bodyfat")]), data["bodyfat"]
            b, (rss,), *_ = np.linalg.lstsq(X, y)
            s2 = rss / {spare}
            f = (((y - y.mean()) ** 2).sum() - rss) / 3 / s2
            t = np.abs(b / np.sqrt(s2 * np.diag(np.linalg.inv(X.T @ X))))[1:].max()""",
    )


@chapter.exercise("compute", "What is left of a measurement")
def what_is_left(draw: Draw) -> Problem:
    data = _some_women(draw).iloc[:, :-1]
    name, other, _ = draw.shuffled(data.columns.tolist())
    sd, vif = data[name].std(), diagnose(data).vif[name]
    left, beside_one = sd / np.sqrt([vif, common.pair_vif(data[name], data[other])])
    divisor = f"Divide the sum of squares by {KEPT - 1}, as the question asks."

    def slips(value: float, spare: int) -> dict[str, float]:
        return {common.VARIANCE: value**2, divisor: value * np.sqrt((KEPT - 1) / spare)}

    return Problem(
        statement=f"""{SOURCE} A slope can use only the part of its predictor that the other
            predictors do not explain. Measure that part of {name} by the standard deviation of its
            residuals, with divisor {KEPT - 1}. Give each regression an intercept.""",
        data=data,
        questions=[
            Number(
                "after_one",
                f"How much of {name} is left after regressing it on {other} alone?",
                beside_one,
                slips(beside_one, KEPT - 2),
            ),
            Number(
                "after_both",
                "How much is left after regressing it on both of the others?",
                left,
                slips(left, KEPT - 3),
            ),
        ],
        hint=r"The residuals' standard deviation is the predictor's, times $\sqrt{1 - R^2}$.",
        solution=rf"""
            The standard deviation of {name} is {sd:.3f}. After {other}, {beside_one:.4g} is left,
            and after both only {left:.4g}. The slope of {name} in the full model rests on these
            very small differences. Its VIF is $({sd:.3f}/{left:.4g})^2 = {vif:.0f}$.""",
        working=f"""
            def left(others):
                X, x = np.column_stack([np.ones({KEPT}), others]), data["{name}"]
                return (x - X @ np.linalg.lstsq(X, x)[0]).std()

            after_one, after_both = left(data["{other}"]), left(data.drop(columns="{name}"))""",
    )
