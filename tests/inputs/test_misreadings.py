"""Ordinary input that could be misread gives the right model, with a word on each judgement."""

import json
import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import statsmodels.formula.api as smf
from click.testing import CliRunner
from numpy.testing import assert_allclose

import stewart_widgets as sw
from stewart_widgets.cli.main import stewart
from tests.numerics import literal

pytestmark = pytest.mark.filterwarnings("error")

FAT = sw.load("bodyfat")
SKINFOLDS = ["triceps", "thigh", "midarm"]
RIDGE = [-7.403, 0.555, 0.368, -0.192]  # DeMaris (2004), Table 6.7


@pytest.mark.parametrize("table", [np.asarray, pl.from_pandas, lambda f: f.to_dict("list")])
def test_data_with_no_index_is_matched_by_position(table):
    fat = FAT.sort_values("thigh")
    fit = sw.ridge(table(fat[SKINFOLDS]), response=fat.bodyfat).at(0.02)
    assert fit.coef.round(3).tolist() == RIDGE and round(fit.r_squared, 3) == 0.782
    weighted = sw.diagnose(table(fat[SKINFOLDS]), weights=fat.bodyfat)
    assert_allclose(weighted.vif, literal.vif(FAT[SKINFOLDS].to_numpy(), FAT.bodyfat.to_numpy()))


def test_matching_by_label_is_recorded():
    design = sw.Design(FAT[SKINFOLDS], response=FAT.bodyfat[::-1])
    assert "by index label" in design.notes[0]


@pytest.mark.parametrize(
    ("data", "response"),
    [
        (pl.from_pandas(FAT), pl.from_pandas(FAT)["bodyfat"]),
        (pl.from_pandas(FAT), pl.from_pandas(FAT).select("bodyfat")),
        (FAT, FAT.bodyfat.to_numpy()),
        (FAT, FAT.bodyfat.tolist()),
        (FAT, np.log(FAT.bodyfat)),
        (FAT, FAT.bodyfat > 20),
        (FAT.to_numpy(), FAT.bodyfat),
    ],
)
@pytest.mark.parametrize("formula", [None, "~ ."])
def test_the_response_is_never_its_own_predictor(data, response, formula):
    assert_allclose(
        sw.diagnose(data, formula, response=response).vif, [708.84, 564.34, 104.61], 1e-4
    )


@pytest.mark.parametrize(
    "made",
    [np.log, np.sqrt, np.square, np.exp, lambda y: np.log(y).round(3), lambda y: y - y.mean()],
)
def test_an_unnamed_function_of_a_column_is_refused_by_name(made):
    with pytest.raises(sw.StewartError, match="exact function of the column 'bodyfat'"):
        sw.diagnose(FAT, response=made(FAT.bodyfat.to_numpy()))


@pytest.mark.parametrize("response", ["bodyfat", FAT.bodyfat.to_numpy()])
def test_a_formula_that_names_the_response_is_refused(response):
    with pytest.raises(sw.StewartError, match="'bodyfat' is both the response and a predictor"):
        sw.diagnose(FAT, "~ thigh + bodyfat", response=response)


def test_a_column_that_merely_rises_with_the_response_stays():
    longley = sw.load("longley")
    others = longley.drop(columns="gnp")
    assert sw.Design(others, response=longley.gnp.to_numpy()).predictors == [*others]


@pytest.mark.parametrize("rows", [5_000, 300_000])
def test_a_result_does_not_follow_later_edits(rows):
    x, y, _ = literal.random_model(3, n=rows, q=4)
    expected = sw.ridge(x.copy(), response=y.copy()).choose("loo")
    path = sw.ridge(x, response=y)
    np.random.default_rng(0).shuffle(y)
    assert path.choose("loo") == pytest.approx(expected, rel=1e-9)
    path = sw.ridge(x, response=y)
    np.random.default_rng(0).shuffle(x[:, 0])
    if rows > 5_000:  # too many rows to copy
        with pytest.raises(sw.StewartError, match="has changed"):
            path.choose("loo")


def test_a_verdict_does_not_follow_later_edits():
    x = np.random.default_rng(0).uniform(20, 30, 9_000)
    frame = pd.DataFrame({"x": x, "square": x**2})
    d = sw.diagnose(frame)
    frame.loc[:, "square"] = x[::-1]
    assert d.verdict.actions == ("centre",)


def test_editing_what_a_result_hands_out_changes_nothing():
    d, path = sw.diagnose(FAT, response="bodyfat"), sw.ridge(FAT, response="bodyfat")
    results = [d, path, path.at(0.02), d.design]
    before = [*map(repr, results), *(each.to_frame().to_csv() for each in results)]
    for result in results:
        for name in filter(lambda name: not name.startswith("_"), dir(result)):
            if isinstance(value := getattr(result, name), pd.Series | pd.DataFrame | np.ndarray):
                value *= 0
            elif isinstance(value, list | dict):
                value.clear()
    assert before == [*map(repr, results), *(each.to_frame().to_csv() for each in results)]


@pytest.mark.parametrize("through", ["frame", "chunks", "fitted"])
def test_a_pickled_fit_holds_no_rows(through):
    x, y, _ = literal.random_model(0, n=3_000, q=2)
    frame, formula = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": y}), "y ~ a * b"
    if through == "fitted":
        path = sw.ridge(smf.ols(formula, frame).fit())
    else:
        path = sw.ridge(frame if through == "frame" else [frame[:9], frame[9:]], formula)
    stored = pickle.dumps(path.at(0.1))
    assert len(stored) < 10_000 and not any(each.tobytes() in stored for each in y)
    fit = pickle.loads(stored)
    assert_allclose(fit.coef, path.at(0.1).coef)
    assert sw.diagnose(fit.design).verdict.advice == sw.diagnose(path.design).verdict.advice
    if through != "fitted":
        assert_allclose(fit.predict(frame), path.at(0.1).predict(frame))
    with pytest.raises(sw.StewartError, match="pickled result holds none"):
        sw.ridge(fit.design).choose("loo")


@pytest.mark.parametrize("wrap", [lambda f: f, lambda f: iter([f[:5000], f[5000:]])])
@pytest.mark.parametrize("period", [2, 4, 20, 160])
def test_advice_does_not_depend_on_the_order_of_the_rows(period, wrap):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(50, 5, 10_240), "post": np.arange(10_240) % period == 1})
    for rows in (frame, frame.sample(frac=1, random_state=0), frame.sort_values("post")):
        assert sw.diagnose(wrap(rows), "~ x*post").verdict.actions == ("centre",)


@pytest.mark.parametrize(
    "term", ["pd.qcut(thigh, 4)", "thigh.rank()", "pd.cut(thigh, 3)", "np.cumsum(thigh)"]
)
def test_a_term_that_new_rows_would_change_is_refused(term):
    fit = sw.ridge(FAT, f"bodyfat ~ midarm + {term}").at(0)
    with pytest.raises(sw.StewartError, match="may depend on the other rows"):
        fit.predict(FAT[:8])


def test_a_fitted_results_term_that_new_rows_would_change_is_refused():
    fit = sw.ridge(smf.ols("bodyfat ~ midarm + I(thigh - thigh.mean())", FAT).fit()).at(0)
    with pytest.raises(sw.StewartError, match="depends on the other rows"):
        fit.predict(FAT[:8])


@pytest.mark.parametrize(
    "term",
    ["pd.cut(thigh, thigh.quantile([0, 0.5, 1]) + [-1, 0, 1])", "I(thigh > np.median(thigh))"],
)
def test_summaries_of_the_fit_serve_for_new_rows(term):
    fit = sw.ridge(FAT, f"bodyfat ~ {term}").at(0)
    expected = FAT.groupby(FAT.thigh > FAT.thigh.median()).bodyfat.transform("mean")
    assert_allclose(fit.predict(FAT[:3]), expected[:3])


BORN = pd.Timestamp("1950-01-13") + pd.to_timedelta(np.arange(40) * 411, "D")
AGE = (pd.Timestamp("2020-06-01") - BORN).days // 365


@pytest.mark.parametrize(
    "born",
    [
        BORN,
        BORN.tz_localize("Asia/Tokyo"),
        BORN.date,
        BORN.to_period("D"),
        BORN - BORN[0],
        *map(BORN.strftime, ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y 08:30", "%d %b %Y"]),
    ],
)
def test_a_date_that_is_named_is_a_number_of_days(born):
    frame = pd.DataFrame({"born": born, "age": AGE, "y": np.arange(40.0) * 411})
    d = sw.diagnose(frame, "~ born + age")
    assert_allclose(d.vif, literal.vif(np.c_[frame.y, AGE]), rtol=1e-6)
    assert "days" in d.verdict.notes[0]
    fit = sw.ridge(frame, "y ~ center(born)").at(0)
    assert fit.coef.iloc[1] == pytest.approx(1)
    assert_allclose(fit.predict(frame[1:2]), [411])
    assert "Left out born: dates" in sw.Design(frame, response="y").notes[0]


def test_dates_that_could_be_read_in_two_ways_are_refused():
    frame = pd.DataFrame({"day": ["01/02/2024", "03/04/2024", "05/01/2024"], "x": [1, 3, 2]})
    with pytest.raises(sw.StewartError, match=r"'01/02/2024'.*two ways"):
        sw.Design(frame, "~ day + x")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", range(1, 21)),
        ("ID", np.arange(20)[::-1] * 7 + 1001),
        ("patient_id", np.arange(20) // 2),
        ("subjectId", range(100, 120)),
        ("obs", range(1, 21)),
        ("Unnamed: 0", np.arange(20) * 3),
        ("rownames", range(1, 21)),
    ],
)
def test_an_identifier_is_a_predictor_only_by_name(name, values):
    frame = FAT.assign(**{name: values})
    design = sw.Design(frame, response="bodyfat")
    assert design.predictors == SKINFOLDS
    assert design.notes[0].startswith(f"Left out {name}: an identifier")
    assert name in sw.Design(frame, f"bodyfat ~ . + `{name}`").predictors


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("year", range(2001, 2021)),
        ("dose", range(1, 21)),
        ("lipid", range(1, 21)),
        ("party_id", np.arange(20) % 7),
        ("case", np.arange(20) % 2),
        ("obs", np.arange(20) ** 2),
        ("index", np.arange(20) * 1.5),
    ],
)
def test_what_only_looks_like_an_identifier_stays(name, values):
    assert name in sw.Design(FAT.assign(**{name: values}), response="bodyfat").predictors


@pytest.mark.parametrize("gaps", [2, 14])
@pytest.mark.parametrize("mark", ["*", "..", "?", "-", "–", "refused"])
def test_a_mark_among_numbers_never_makes_a_factor(mark, gaps, tmp_path):
    frame = FAT.assign(thigh=FAT.thigh.astype(str).mask(FAT.index >= 20 - gaps, mark))
    frame.to_csv(tmp_path / "fat.csv", index=False)
    for data in (frame, tmp_path / "fat.csv"):
        if mark in "*..?":
            d = sw.diagnose(data, response="bodyfat")
            assert_allclose(d.vif, literal.vif(FAT[SKINFOLDS][:-gaps].to_numpy()), rtol=1e-8)
            assert mark in " ".join(d.verdict.notes)
        else:
            with pytest.raises(sw.StewartError, match=rf"'thigh'.*missing=\['{mark}'\]"):
                sw.diagnose(data, response="bodyfat")


def test_a_row_of_a_file_is_counted_as_a_spreadsheet_counts_it(tmp_path):
    FAT.assign(thigh=FAT.thigh.astype(str).mask(FAT.index == 9, "oops")).to_csv(
        path := tmp_path / "fat.csv", index=False
    )
    for build in (
        lambda: sw.Design(path),
        lambda: sw.Design(sw.read(path).sort_values("triceps")[2:]),
        lambda: sw.Design.from_file(path, chunk_rows=4),
    ):
        with pytest.raises(sw.StewartError, match=r"row 11 of fat\.csv"):
            build()


def test_the_record_stands_beside_the_verdict_everywhere(tmp_path):
    frame = FAT.assign(id=range(1, 21), thigh=FAT.thigh.mask(FAT.index == 3))
    total = ",".join(str(round(each, 1)) for each in frame.sum().iloc[:-1])
    (path := tmp_path / "fat.csv").write_bytes(f"{frame.to_csv(index=False)}{total},\n".encode())
    d = sw.diagnose(sw.read(path), response="bodyfat")
    printed = CliRunner().invoke(
        stewart, ["diagnose", str(path), "--response", "bodyfat", "--json"]
    )
    assert d.n == 19 and len(d.verdict.notes) == len(json.loads(printed.output)["notes"]) == 3
    for shown in (
        repr(d),
        d._repr_html_(),
        sw.to_markdown(d, full=True),
        sw.to_latex(d, full=True),
        sw.report_html(d.design),
    ):
        text = " ".join(shown.split())
        for words in ("Dropped 1 row", "Left out id", "row 22"):
            assert text.index(d.verdict.headline) < text.index(words) < text.index("What to do")


@pytest.fixture
def survey(tmp_path):
    rng = np.random.default_rng(2)
    codes = pd.DataFrame({name: rng.choice([1.0, 2, 5], 40) for name in ("item", "happy")})
    codes["x"] = rng.normal(size=40)
    labels = {name: {1: "low", 2: "some", 5: "high"} for name in ("item", "happy")}
    measures = dict.fromkeys(labels, "ordinal")
    path = tmp_path / "survey.sav"
    pyreadstat.write_sav(codes, path, variable_value_labels=labels, variable_measure=measures)
    return sw.read(path), codes


@pytest.mark.parametrize("right", ["center(item)", "I(item == 5)", "C(item)", "np.log(item):x"])
def test_a_response_and_arithmetic_use_the_codes_behind_labels(survey, right):
    labelled, codes = survey
    expected = smf.ols(f"happy ~ x + {right}", codes).fit()
    fit = sw.ridge(labelled, f"happy ~ x + {right}").at(0)
    assert_allclose(fit.predict(labelled), expected.fittedvalues)
    assert any("happy" in note and "codes" in note for note in fit.design.notes)


def test_a_comparison_with_text_uses_the_labels(survey):
    labelled, codes = survey
    means = sw.Design(labelled, "~ I(item == 'high') + x").to_frame()["mean"]
    assert means.iloc[0] == pytest.approx((codes.item == 5).mean())


@pytest.mark.parametrize("wrap", [lambda frame: frame, lambda frame: iter([frame[:1], frame[1:]])])
@pytest.mark.parametrize("words", [("no", "yes"), ("N", "Y"), ("No", "Yes")])
def test_a_response_of_yes_and_no(words, wrap):
    high = FAT.bodyfat > 20
    frame = FAT.assign(bodyfat=np.array(words)[high * 1])
    fit = sw.ridge(wrap(frame), response="bodyfat").at(0)
    assert_allclose(fit.coef, literal.ridge_operator(FAT[SKINFOLDS].to_numpy(), 0) @ high)
    assert f"is 1 for {words[1]!r}" in fit.design.notes[0]


CODED = FAT.assign(g=[*"abcd"] * 5, k=np.arange(20) % 6, **{"class": np.arange(20) % 3})


@pytest.mark.parametrize(
    ("ours", "statsmodels"),
    [
        ("sqrt(thigh) + log(midarm, 2)", "np.sqrt(thigh) + np.log2(midarm)"),
        ("factor(k) + as.factor(g):thigh", "C(k) + C(g):thigh"),
        ("poly(thigh, 2, raw=TRUE)", "thigh + I(thigh**2)"),
        ("C(`class`)", "C(Q('class'))"),
        ("C(class) + exp10(thigh / 50)", "C(Q('class')) + I(10**(thigh / 50))"),
        ("C(g, Treatment(1))", "C(g, Treatment(1))"),
        ("relevel(factor(g), ref='c')", "C(g, Treatment('c'))"),
        ("I(k & 1) + I(k | 4)", "I(k & 1) + I(k | 4)"),
        ("ifelse(thigh > 50, 1, 0)", "I((thigh > 50) * 1)"),
    ],
)
def test_spellings_from_r_and_statsmodels(ours, statsmodels):
    expected = smf.ols(f"bodyfat ~ {statsmodels}", CODED).fit()
    fit = sw.ridge(CODED, f"bodyfat ~ {ours}").at(0)
    assert_allclose(np.sort(fit.coef), np.sort(expected.params), rtol=1e-6)
    assert_allclose(fit.predict(CODED[2:5]), expected.fittedvalues[2:5])


def test_ns_spans_the_natural_splines_with_knots_at_the_quantiles():
    x, knots = FAT.thigh.to_numpy(), FAT.thigh.quantile([0, 0.25, 0.5, 0.75, 1]).to_numpy()
    # The truncated-power basis of Hastie, Tibshirani and Friedman (2009), section 5.2.1.
    d = [(np.clip(x - k, 0, None) ** 3) / (knots[-1] - k) for k in knots[:-1]]
    basis = np.c_[np.ones(20), x, np.array([each - d[-1] for each in d[:-1]]).T]
    fit = sw.ridge(FAT, "bodyfat ~ ns(thigh, df=4)").at(0)
    assert len(fit.coef) == 5
    assert_allclose(fit.predict(FAT[:4]), (basis @ np.linalg.lstsq(basis, FAT.bodyfat)[0])[:4])


@pytest.mark.parametrize(
    ("right", "message"),
    [
        ("thigh + thigh*thigh", r"I\(thigh\*\*2\)"),
        ("thigh + thigh:thigh", r"I\(thigh\*\*2\)"),
        ("g*thigh*thigh", r"I\(thigh\*\*2\)"),
        ("thigh + (thigh)^2", r"I\(thigh\*\*2\)"),
        ("log(thigh)^2", r"I\(log\(thigh\)\*\*2\)"),
        ("I(thigh - mean(thigh))", r"x\.mean\(\)"),
        ("I(k %in% c(1, 2))", "isin"),
        ("arctan(thigh)", "np.arctan"),
        ("Price ($) + thigh", r"`Price \(\$\)`"),
        ("C(g, Treatment('z'))", "base level 'z'"),
    ],
)
def test_a_spelling_that_is_not_ours_gets_ours(right, message):
    with pytest.raises(sw.StewartError, match=message):
        sw.Design(CODED.assign(**{"Price ($)": FAT.midarm}), f"bodyfat ~ {right}")


def test_every_interaction_of_many_predictors():
    x = np.random.default_rng(0).normal(size=(400, 20))
    assert len(sw.Design(x[:, :8], "~ .**8").predictors) == 2**8 - 1
    assert len(sw.Design(x[:, :3], "~ (x1 + x2 + x3)^1000000").predictors) == 7
    with pytest.raises(sw.StewartError, match="the limit is 5,000"):
        sw.Design(x, "~ .**20")


@pytest.mark.parametrize("repeats", [0, 5])
@pytest.mark.parametrize("seed", range(4))
def test_every_rule_can_be_fitted_on_wide_data_or_says_why_not(seed, repeats):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(30, 100))
    y = x[:, :20].sum(axis=1) + rng.normal(size=30)
    data = {"data": np.r_[x, x[:repeats]], "response": np.r_[y, y[:repeats]]}
    path = sw.ridge(**data)
    for rule in ("gcv", "loo", "vif", "stewart"):
        assert path.choose(rule) > 1e-8 and np.isfinite(path.at(path.choose(rule)).coef).all()
    for rule in ("hoerl_kennard", "hkb", "lawless_wang", "kibria", "cp"):
        with pytest.raises(sw.StewartError, match="needs s²"):
            path.choose(rule)
    assert sw.compare(**data).rule == "loo" and path.choose() == path.choose("loo")


def test_a_full_set_of_dummies_is_named_as_the_intercept():
    frame = pd.get_dummies(CODED.g).assign(z=np.sin(np.arange(20)))
    shown = " ".join(repr(sw.diagnose(frame, intercept=False)).split())
    assert "a, b, c and d add up to a constant, which is an implicit intercept" in shown
    assert "no intercept" not in shown


def test_predict_takes_dask_and_chunks():
    fit = sw.ridge(CODED, "bodyfat ~ center(thigh) + g").at(0)
    expected = smf.ols("bodyfat ~ thigh + g", CODED).fit().fittedvalues
    for new in (dd.from_pandas(CODED, npartitions=3), [CODED[:1], CODED[1:]]):
        assert_allclose(fit.predict(new), expected)


def test_numbers_that_numpy_has_no_type_for():
    tenths = pl.from_pandas(FAT[SKINFOLDS] * 10).select(pl.all().round())
    for dtype in (pl.Int128, pl.Decimal(10, 1)):
        assert_allclose(sw.diagnose(tenths.cast(dtype)).vif, [708.84, 564.34, 104.61], 1e-4)


def test_a_broken_character_gives_no_raw_exception():
    names = pd.Index(["a\ud800", *FAT.columns[1:]], dtype=object)
    with pytest.raises(sw.StewartError, match="broken character"):
        sw.diagnose(FAT.set_axis(names, axis=1))
    levels = pd.Series(["a", "b\ud800"] * 10, dtype=object)
    assert "g[T.b\\ud800]" in repr(sw.diagnose(FAT.assign(g=levels)))


@pytest.mark.parametrize(
    "left", ["bodyfat - midarm", "log(bodyfat) - log(midarm)", "bodyfat / 100"]
)
def test_arithmetic_on_the_left_is_arithmetic(left):
    expected = smf.ols(f"I({left.replace('log', 'np.log')}) ~ thigh", FAT).fit()
    assert_allclose(sw.ridge(FAT, f"{left} ~ thigh").at(0).coef, expected.params)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("I(~flag)", CODED.k % 2 == 0),
        ("I(~(flag & (k > 2)))", ~CODED.k.isin([3, 5])),
        ("I((k & 1) == 1)", CODED.k % 2),
    ],
)
def test_logic_on_zeros_and_ones(term, expected):
    means = sw.Design(CODED.assign(flag=CODED.k % 2), f"~ {term}").to_frame()["mean"]
    assert means.iloc[0] == pytest.approx(expected.mean())


@pytest.mark.parametrize(
    ("right", "message"),
    [
        ("I(k == 4 | k == 5)", "each comparison in brackets"),
        ("I(k | thigh == 5)", "each comparison in brackets"),
        ("I(thigh == 4 & k)", "each comparison in brackets"),
        (". - tigh", "Did you mean 'thigh'"),
    ],
)
def test_a_slip_that_would_give_another_model_is_refused(right, message):
    with pytest.raises(sw.StewartError, match=message):
        sw.Design(CODED, f"bodyfat ~ {right}")


def test_in_nests_as_in_r():
    assert list(sw.Design(CODED, "bodyfat ~ thigh %in% g").terms) == ["thigh:g"]


def test_new_data_in_every_form_gives_one_prediction(tmp_path):
    fit = sw.ridge(FAT, "bodyfat ~ midarm + triceps").at(0)
    expected = smf.ols("bodyfat ~ midarm + triceps", FAT).fit().fittedvalues[4]
    case = FAT.iloc[4]
    for new in (case, case.to_dict(), [case.to_dict()], [[case.midarm, case.triceps]], [[*case]]):
        assert fit.predict(new).tolist() == [pytest.approx(expected)]
    (tmp_path / "new.csv").write_text("midarm,triceps\n25,30\n,\n26,31\n")
    with pytest.warns(UserWarning, match="blank row 3"):
        fit.predict(tmp_path / "new.csv")


def test_a_labelled_code_among_measurements_is_named(tmp_path):
    frame = FAT.assign(thigh=FAT.thigh.mask(FAT.index == 3, 999), k=np.arange(20) % 5 + 1.0)
    labels = {"thigh": {999: "Refused"}, "k": {1: "never", 5: "always"}}
    pyreadstat.write_sav(frame, tmp_path / "fat.sav", variable_value_labels=labels)
    (note,) = sw.Design(tmp_path / "fat.sav").notes
    assert "999 is labelled 'Refused'" in note and "missing=[999]" in note


@pytest.mark.parametrize("cells", [("12%", "3.2"), ("$5", "€5")])
def test_a_column_in_two_units_is_refused(cells, tmp_path):
    (tmp_path / "data.csv").write_text(f"a,b\n{cells[0]},1\n0,5\n{cells[1]},2\n", "utf-8")
    with pytest.raises(sw.StewartError, match="different units"):
        sw.read(tmp_path / "data.csv")


@pytest.mark.parametrize("label", ["Grand mean", "All women"])
def test_more_labels_of_a_mean(label, tmp_path):
    rows = pd.concat([FAT, FAT.mean().to_frame(label).T.round(2)]).rename(index="w{}".format)
    rows.rename(index={f"w{label}": label}).to_csv(tmp_path / "fat.csv", index_label="who")
    assert len(sw.read(tmp_path / "fat.csv")) == 20


@pytest.mark.parametrize(("code", "is_named"), [(-99, True), (999, True), (99, False)])
def test_a_usual_code_for_a_gap_is_named(code, is_named, tmp_path):
    FAT.assign(thigh=FAT.thigh.mask(FAT.index == 3, code)).to_csv(tmp_path / "fat.csv", index=False)
    said = (
        f"In thigh, {code} counts as a number, in row 5. If it marks a gap, pass missing=[{code}]."
    )
    assert sw.Design(tmp_path / "fat.csv").notes == [said] * is_named


@pytest.mark.parametrize("term", ["g", "C(g)"])
def test_a_level_that_loses_every_row_is_named(term):
    frame = CODED.assign(thigh=CODED.thigh.mask((CODED.g == "c") | (CODED.index == 0)))
    assert sw.Design(frame, f"~ thigh + {term}").notes[1:] == [f"In {term}, no row of 'c' is left."]


@pytest.mark.parametrize("events", [1, 100])
def test_a_yes_or_no_response_is_traced_to_its_column_however_late_its_events(events):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), columns=["a", "b"])
    frame["event"] = (np.arange(200) >= 200 - events).astype(int)
    assert sw.Design(frame, response=frame["event"].to_numpy()).predictors == ["a", "b"]
