"""Diagnosis and ridge, from arrays, frames and formulas, beside the usual ways."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.outliers_influence import variance_inflation_factor

import stewart_widgets as sw
from benchmarks.measuring import Race, race
from benchmarks.workloads import Floats, frame, full_diagnosis, predictors, response, rng, survey

FORMULA = "y ~ x1*x2 + I(x3**2) + x3 + x4 + x5 + x6 + C(region) + C(school)"
NUMPY = "`inv(corrcoef)`"
LAMS = np.geomspace(1e-6, 10, 200)


def statsmodels_vifs(with_ones: Floats | pd.DataFrame) -> list[float]:
    values = np.asarray(with_ones)
    return [variance_inflation_factor(values, j) for j in range(values.shape[1])]


def inverse_correlation(x: Floats | pd.DataFrame) -> Floats:
    return np.linalg.inv(np.corrcoef(np.asarray(x).T)).diagonal()


def _against_statsmodels(work: str, x: Floats | pd.DataFrame, goal: float | None) -> Race:
    return race(
        f"`diagnose`, {work}",
        lambda: full_diagnosis(x),
        "statsmodels' VIF for each column",
        lambda: statsmodels_vifs(sm.add_constant(x)),
        goal,
    )


def _against_numpy(work: str, x: Floats | pd.DataFrame, goal: float | None = None) -> Race:
    return race(
        f"`diagnose`, {len(x):,} × {x.shape[1]:,} {work}",
        lambda: full_diagnosis(x),
        NUMPY,
        lambda: inverse_correlation(x),
        goal,
    )


def _vif_alone() -> Iterator[Race]:
    fat = sw.load("bodyfat").iloc[:, :3]
    yield race(
        "`.vif` alone, body fat",
        lambda: sw.diagnose(fat).vif,
        "statsmodels' VIF for each column",
        lambda: statsmodels_vifs(sm.add_constant(fat)),
        2,
    )
    for x in (predictors(30_000, 200), predictors(10_000, 2_000)):
        yield race(
            f"`.vif` alone, {len(x):,} × {x.shape[1]:,}",
            lambda x=x: sw.diagnose(x).vif,
            NUMPY,
            lambda x=x: inverse_correlation(x),
            1,
        )


def _displayed() -> Iterator[Race]:
    for rows, ill, goal in ((10_000, False, 0.4), (10_000, True, None), (50, False, None)):
        x = predictors(rows, 2_000, ill=ill)
        yield race(
            f"`diagnose`, displayed, {rows:,} × 2,000{', badly conditioned' * ill}",
            lambda x=x: sw.diagnose(x)._repr_html_(),
            NUMPY,
            lambda x=x: inverse_correlation(x),
            goal,
        )


def _diagnosis() -> Iterator[Race]:
    yield _against_statsmodels("body fat", sw.load("bodyfat").iloc[:, :3], 1)
    yield _against_statsmodels("100,000 × 50 array", predictors(100_000, 50), 500)
    yield _against_numpy("array", predictors(500, 8))
    yield _against_numpy("array", predictors(100_000, 10))
    yield _against_numpy("array", predictors(30_000, 200))
    tall = predictors(1_000_000, 20)
    yield _against_numpy("array", tall, 2.5)
    yield _against_numpy("array, means far from zero", tall + 1000)
    yield _against_numpy("DataFrame", frame(tall), 2.5)
    gappy = frame(tall).mask(rng.random(tall.shape) < 0.005)
    yield race(
        "the same, with 0.5% of cells missing",
        lambda: full_diagnosis(gappy),
        "`dropna`, then the same",
        lambda: inverse_correlation(gappy.dropna()),
    )
    for rows, columns, goal in ((1_000_000, 20, 2), (200_000, 50, None), (30_000, 200, None)):
        ill = predictors(rows, columns, ill=True)
        yield race(
            f"`diagnose`, {rows:,} × {columns} array, badly conditioned",
            lambda ill=ill: full_diagnosis(ill),
            "`numpy.linalg.svd`, values only",
            lambda ill=ill: np.linalg.svd(ill, compute_uv=False),
            goal,
        )
    for rows in (1_000, 200_000):
        data = survey(rows)
        yield race(
            f"`diagnose`, formula with factors, {rows:,} rows",
            lambda data=data: full_diagnosis(data, FORMULA),
            "statsmodels' formula, then `inv(corrcoef)`",
            lambda data=data: inverse_correlation(smf.ols(FORMULA, data).exog[:, 1:]),
            1.5,
        )


def _ridge(rows: int, columns: int, goal: float | None, *, ill: bool = False) -> Iterator[Race]:
    x = predictors(rows, columns, ill=ill)
    y, size = response(x), f"{rows:,} × {columns}{', badly conditioned' * ill}"

    def whole_path() -> object:
        path = sw.ridge(x, response=y, lams=LAMS)
        return path.coef, path.stewart, path.loo

    yield race(
        f"`ridge`, leave-one-out, 200 λ, {size}",
        whole_path,
        "scikit-learn's `RidgeCV`",
        lambda: make_pipeline(StandardScaler(), RidgeCV(rows * LAMS)).fit(x, y),
        goal,
    )


def _components() -> Race:
    x = predictors(100_000, 50)
    y = response(x)
    return race(
        "`pcr`, 10 components, 100,000 × 50",
        lambda: sw.pcr(x, response=y, components=10).coef,
        "scikit-learn's `PCA` and regression",
        lambda: make_pipeline(StandardScaler(), PCA(10), LinearRegression()).fit(x, y),
    )


def _standard_errors() -> Iterator[Race]:
    x = predictors(1_000_000, 10)
    y, ones, groups = response(x), sm.add_constant(x), rng.integers(50_000, size=len(x))
    yield race(
        "`ols` with HC3, 1,000,000 × 10",
        lambda: sw.ols(x, response=y, cov="HC3").se,
        "statsmodels' `OLS`",
        lambda: sm.OLS(y, ones).fit(cov_type="HC3").bse,
    )
    yield race(
        "the same, with 50,000 clusters",
        lambda: sw.ols(x, response=y, cluster=groups).se,
        "statsmodels' `OLS`",
        lambda: sm.OLS(y, ones).fit(cov_type="cluster", cov_kwds={"groups": groups}).bse,
    )


def results() -> Iterator[Race]:
    yield from _vif_alone()
    yield from _diagnosis()
    yield from _displayed()
    yield from _ridge(200, 6, None)
    yield from _ridge(100_000, 50, 60)
    yield from _ridge(300_000, 12, None, ill=True)
    yield _components()
    yield from _standard_errors()
