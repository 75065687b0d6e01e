"""Files, the command line, the report, a widget's first appearance, and the book."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import stewart_widgets as sw
from benchmarks.analysis import inverse_correlation
from benchmarks.measuring import Figure, Result, Run, detail, medians, once, python, race
from benchmarks.workloads import frame, full_diagnosis, predictors, survey
from tests.browser.book import build_book

OUR_FIRST_CALL = """
import stewart_widgets as sw
print(sw.diagnose(sw.load("bodyfat"), response="bodyfat"))
"""
STATSMODELS_SCRIPT = """
import sys
import pandas as pd
import statsmodels.api as sm
from statsmodels.stats.outliers_influence import variance_inflation_factor
x = sm.add_constant(pd.read_csv(sys.argv[1]).drop(columns=sys.argv[2])).to_numpy()
print([variance_inflation_factor(x, j) for j in range(1, x.shape[1])])
"""


def _stewart(*arguments: object) -> Run:
    return python("-m", "stewart_widgets", *arguments)


def _files(folder: Path) -> Iterator[Result]:
    for rows, ending, write, read in (
        (2_000, "csv", pd.DataFrame.to_csv, pd.read_csv),
        (200_000, "csv", pd.DataFrame.to_csv, pd.read_csv),
        (500_000, "parquet", pd.DataFrame.to_parquet, pd.read_parquet),
        (10_000, "xlsx", pd.DataFrame.to_excel, lambda at: pd.read_excel(at, engine="calamine")),
    ):
        path = folder / f"{rows}.{ending}"
        write(frame(predictors(rows, 20).round(4)), path, index=False)
        yield race(
            f"`diagnose`, {rows:,} × 20 in a `.{ending}` file",
            lambda path=path: full_diagnosis(path),
            "pandas' reader, then `inv(corrcoef)`",
            lambda path=path, read=read: inverse_correlation(read(path)),
            1.5 if rows == 200_000 else None,
        )


def _commands(folder: Path) -> Iterator[Result]:
    small, large, peer = folder / "fat.csv", folder / "200000.csv", "a script with statsmodels' VIF"
    sw.load("bodyfat").to_csv(small, index=False)
    theirs = python("-c", STATSMODELS_SCRIPT, small, "bodyfat")
    yield race("Import and first `diagnose`", python("-c", OUR_FIRST_CALL), peer, theirs, 2)
    for size, path, response in (("body fat", small, "bodyfat"), ("200,000 × 20", large, "x1")):
        yield race(
            f"`stewart diagnose`, {size}",
            _stewart("diagnose", path, "--response", response),
            peer,
            python("-c", STATSMODELS_SCRIPT, path, response),
        )
        page = "-o", folder / "report.html", "--overwrite"
        (seconds,) = medians(_stewart("report", path, "--response", response, *page))
        yield Figure(f"`stewart report`, {size}", seconds, "s")


def _widgets() -> Iterator[Result]:
    fat, large = sw.load("bodyfat"), survey(200_000)
    for name, make, most in (
        ("`CorrelationLab()`", sw.CorrelationLab, 1_000),
        ("`RidgeExplorer`, body fat", lambda: sw.RidgeExplorer(fat, response="bodyfat"), 1_000),
        ("`RidgeExplorer`, 200,000 × 24", lambda: sw.RidgeExplorer(large, response="y"), None),
    ):
        (seconds,) = medians(lambda make=make: make()._repr_mimebundle_())
        yield Figure(f"{name}: made and displayed", seconds, "s")
        yield detail(
            Figure("…and its size as a page", len(make().html().encode()) / 1000, " kB", most)
        )


def results() -> Iterator[Result]:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        yield from _files(folder)
        yield from _commands(folder)
        yield from _widgets()
        yield Figure("A clean build of this book", once(lambda: build_book(folder)), "s", 180)
