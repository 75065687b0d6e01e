"""Small inputs of the kinds that trip other tools."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import stewart_widgets as sw
from tests.numerics import literal

pytestmark = pytest.mark.filterwarnings("error")

A = pd.DataFrame(
    {"a": [1, 1, 2, 3, 4], "b": [2, 2, 3, 2, 1], "c": [4, 6, 7, 8, 9], "d": [4, 3, 4, 5, 4]}
)
B = pd.DataFrame({"x": [1, 2, 3, 4, 5], "z": [2, 1, 4, 3, 5]})
B_VIFS = pytest.approx({"x": 25 / 9, "z": 25 / 9})
routes = pytest.mark.parametrize("formula", [None, "."], ids=["plain", "formula"])


@routes
@pytest.mark.parametrize(
    "frame",
    [A, A * 1e-11, A * 1e150, A * 1e-200, A.assign(const=1), A.assign(const=-0.1), A.astype("i1")],
)
def test_a_in_any_units_or_with_its_own_constant(frame, formula):
    d = sw.diagnose(frame, formula)
    assert_allclose(d.vif, [22.95, 3, 12.95, 3])
    assert d.stewart.index.tolist() == ["Intercept", *A]
    assert d.stewart["Intercept"] == pytest.approx(136.875)
    assert d.verdict.variables == ("a", "c") and "22.95" in repr(d)


def test_a_column_of_ones_is_the_intercept_even_with_none_asked_for():
    d = sw.diagnose(A.assign(const=1), intercept=False)
    assert d.intercept and d.stewart["Intercept"] == pytest.approx(136.875)


@routes
def test_an_exact_sum_spares_an_unrelated_column(formula):
    other = [3, 1, 1, 7, 2]
    d = sw.diagnose(B.assign(s=B.x + B.z, other=other), formula)
    assert d.vif.tolist() == [*[np.inf] * 3, pytest.approx(literal.vif(B.assign(o=other))[2])]
    assert [str(each) for each in d.dependencies if each.exact] == ["s = x + z"]
    assert np.isfinite(d.stewart["Intercept"]) and d.condition_number == np.inf


@routes
@pytest.mark.parametrize(
    "extra", [{"flat": 0}, {"one": 1, "flat": 7.3}, {"one": 1, "flat": "same"}, {"flat": False}]
)
def test_constants_are_left_out_and_reported(extra, formula):
    d = sw.diagnose(B.assign(**extra), formula)
    assert d.vif.to_dict() == B_VIFS
    assert any("flat" in note and note.endswith(": constant.") for note in d.design.notes)


def test_a_full_set_of_dummies():
    d = sw.diagnose(pd.get_dummies(pd.Series([*"abcabca"])).assign(x=[1, 5, 2, 7, 3, 3, 9]))
    assert str(d.dependencies[0]) == "c = 1 - a - b"
    assert np.isinf(d.stewart).tolist() == [True, True, True, True, False]


def test_too_few_rows():
    x, y, _ = literal.random_model(0, n=3, q=4)
    assert "too few rows" in sw.diagnose(x).verdict.headline
    assert_allclose(sw.ridge(x, response=y).at(0.1).coef, literal.ridge_operator(x, 0.1) @ y)
    with pytest.raises(sw.StewartError, match="too few rows"):
        sw.ridge(x, response=y).at(0)


@routes
@pytest.mark.parametrize(
    ("dtype", "gap"),
    [(float, None), ("f4", None), ("Int64", None), ("Float32", None), ("int64[pyarrow]", None)]
    + [(object, gap) for gap in (None, pd.NA, np.nan, "", "NA", ".")],
)
def test_a_missing_value_drops_its_row_and_every_display_says_so(dtype, gap, formula):
    if "pyarrow" in str(dtype):
        pytest.importorskip("pyarrow")
    frame = pd.DataFrame({"x": range(1, 7), "z": pd.Series([*B.z, gap], dtype=dtype)})
    design = sw.Design(frame.assign(y=[1, 3, 2, 5, 9, 4]), formula, response="y")
    d, path = sw.diagnose(design), sw.ridge(design)
    assert d.vif.to_dict() == B_VIFS and (d.n, d.n_dropped) == (5, 1)
    others = [d.verdict, path.at(1), sw.pcr(design, components=1), sw.compare(design, lam=1)]
    for shown in (design, d, path, *others):
        assert "Dropped 1 row with missing values in z" in repr(shown)
        assert "Dropped 1 row with missing values in z" in shown._repr_html_()


@routes
@pytest.mark.parametrize("convert", [str, " {} ".format, "{}.0e0".format, Decimal])
def test_numbers_held_as_objects_are_one_slope(convert, formula):
    assert sw.diagnose(B.assign(z=B.z.map(convert)), formula).vif.to_dict() == B_VIFS


@routes
@pytest.mark.parametrize("word", ["oops", "<5", "1,5", "1_000"])
def test_a_stray_word_is_named_with_its_column_and_row(word, formula):
    frame = B.assign(z=["2", "1", word, "3", "5"]).set_axis([*"pqrst"])
    with pytest.raises(sw.StewartError, match=f"'z'.*row r holds '{word}'"):
        sw.diagnose(frame, formula)


@routes
@pytest.mark.parametrize(
    "values",
    [
        [*"vwxyz"],
        pd.Categorical([*"vwxyz"]),
        ["v", "w", None, "y", "z"],
        pd.date_range("2020-01-01", periods=5),
        [f"2020-01-0{day}" for day in (1, 1, 2, 2, 3)],
    ],
)
def test_names_ids_and_dates_are_left_out_and_reported(values, formula):
    d = sw.diagnose(B.assign(who=values), formula)
    assert d.vif.to_dict() == B_VIFS and "Left out who" in repr(d)


@routes
@pytest.mark.parametrize("dtype", [bool, "boolean", object, str, "category"])
def test_a_flag(dtype, formula):
    flag = pd.Series([False, False, True, False, True]).astype(dtype)
    assert_allclose(sw.diagnose(B[["x"]].assign(g=flag), formula).vif, [1.5, 1.5])


def test_a_variable_and_its_log():
    assert sw.diagnose(B, "x + log(x)").vif.round(2).tolist() == [18.98, 18.98]


@routes
def test_an_integer_categorical_is_a_factor_of_the_levels_that_occur(formula):
    g = pd.Categorical([1, 2, 3, 1, 2, 3, 4], categories=[0, 1, 2, 3, 4])
    d = sw.diagnose(pd.DataFrame({"x": [1, 2, 4, 3, 7, 5, None], "g": g}), formula)
    assert d.vif.index.tolist() == ["x", "g[T.2]", "g[T.3]"]
    assert d.gvif["df"].to_dict() == {"x": 1, "g": 2}


@routes
@pytest.mark.parametrize("unit", [1, 1e6, 1e-30])
def test_weights(unit, formula):
    frame = pd.concat([B, B[:1] * 9], ignore_index=True)
    d = sw.diagnose(frame.assign(w=np.array([1, 1, 1, 1, 10, 0]) * unit), formula, weights="w")
    assert d.vif.round(6).tolist() == [5.975724] * 2
    assert (d.n, d.n_dropped) == (5, 0) and "1 row of weight zero" in repr(d)


def test_units_do_not_make_a_condition_number():
    frame = pd.DataFrame({"x": [-1e4, 1e4, -1e4, 1e4], "z": [-1, -1, 1, 1]})
    assert sw.diagnose(frame).condition_number == pytest.approx(1)


def test_a_single_predictor():
    d = sw.diagnose(B[["x"]])
    assert (d.vif["x"], d.stewart["x"]) == pytest.approx((1, 1 + 9 / 2))


def test_the_intercept_is_not_shrunk():
    frame = pd.DataFrame({"x1": [-1, -1, 1, 1], "x2": [-1, 1, -1, 1], "y": [0, 2, 4, 6]})
    assert_allclose(sw.ridge(frame, response="y").at(1).coef, [3, 1, 0.5])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sw.diagnose(B.assign(z=[1, 2, -np.inf, 3, 4])), "'z' has an infinite.*row 2"),
        (lambda: sw.diagnose(B.assign(z=["1", "2", "inf", "3", "4"])), "'z' has an infinite"),
        (lambda: sw.diagnose(B, response=[1, 2, 3, np.inf, 4]), "'y' has an infinite"),
        (lambda: sw.diagnose(B, "x + log(z - 1)"), r"'log\(z - 1\)' has an infinite.*row 1"),
        (lambda: sw.diagnose(B, weights=[1, -1, 1, 1, 1]), "Row 1 has a negative weight"),
        (lambda: sw.diagnose(B, weights=[1, np.inf, 1, 1, 1]), "infinite weight"),
        (lambda: sw.diagnose(B, weights=[1e308] * 5), "weights.*too large"),
        (lambda: sw.diagnose(B, weights=[0] * 5), "No rows are left"),
        (lambda: sw.ridge(B, response="z").at(-1), "λ.*-1"),
        (lambda: sw.ridge(B, response="z", lams=[1, -1]), "not negative"),
        (lambda: sw.diagnose(B[["x", "z", "x"]]), "Duplicate column name 'x'"),
        (lambda: sw.diagnose(B.set_axis([1, "1"], axis=1)), "Duplicate column name '1'"),
        (lambda: sw.diagnose(B.rename(columns={"z": "Intercept"})), "named 'Intercept'"),
        (lambda: sw.diagnose(B[:0]), "no rows"),
        (lambda: sw.diagnose(B[:1]), "No predictor varies"),
        (lambda: sw.diagnose(B * 1j), "complex"),
        (lambda: sw.diagnose(B.assign(z=[[1]] * 5)), "'z' holds lists"),
        (lambda: sw.diagnose(sw.load("bodyfat"), response="bodyfta"), "Did you mean 'bodyfat'"),
    ],
)
def test_errors_name_their_cause(call, message):
    with pytest.raises(sw.StewartError, match=message):
        call()


@routes
@pytest.mark.parametrize("name", ["a b", "größe", "$x$", "<i>", "=1+1", "50%_a&b", "PENALTY"])
def test_odd_names_work_and_stay_text(name, formula):
    frame = A.rename(columns={"a": name})
    d, fit = sw.diagnose(frame, formula), sw.ridge(frame, formula, response="d").at(0.1)
    assert d.vif[name] == pytest.approx(22.95)
    assert fit.predict(frame).mean() == pytest.approx(4)
    for shown in (d, fit):
        assert name in repr(shown)
        assert not any(raw in shown._repr_html_() for raw in ("<i>", "$x$", "a&b"))


def test_dates_of_any_century_are_days_and_are_not_mixed_with_durations():
    written = ["1500-03-01", "2024-01-31 00:00:00.000000001", "2263-01-01", "1970-01-02"]
    table = pd.DataFrame({"when": written, "y": [1.0, 3, 2, 5]})
    days = np.array([each[:10] for each in written], dtype="datetime64[D]").astype(float)
    slope = sw.ols(table, "y ~ when").coef["when"]
    assert slope == pytest.approx(np.polyfit(days, table.y, 1)[0])
    table["when"] = [*written[:3], pd.Timedelta(days=2)]
    with pytest.raises(sw.StewartError, match="both dates and durations"):
        sw.ols(table, "y ~ when")


@pytest.mark.parametrize("intercept", [True, False])
def test_the_largest_float_is_refused_by_name(intercept):
    table = pd.DataFrame({"a": [0, np.finfo(float).max]})
    with pytest.raises(sw.StewartError, match=r"'a' has a value too large.*row 1"):
        sw.diagnose(table, intercept=intercept)
