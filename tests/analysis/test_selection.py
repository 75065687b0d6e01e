import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.utils.estimator_checks import check_estimator

import stewart_widgets as sw
from stewart_widgets.sklearn import VIFSelector
from tests.analysis.real_data import real


def named(x):
    return pd.DataFrame(x, columns=[f"v{j}" for j in range(x.shape[1])])


def by_regressions(data, limit, keep=(), centred=True):
    """The usual recipe, with a regression on the rows for every VIF."""
    data, steps = data - centred * data.mean(), []
    data = data / np.linalg.norm(data, axis=0)
    while data.shape[1] > 1:
        vifs = {}
        for name in data.columns.drop(list(keep)):
            others = data.drop(columns=name).to_numpy()
            gap = data[name] - others @ np.linalg.lstsq(others, data[name], rcond=1e-12)[0]
            vifs[name] = 1 / (gap @ gap) if gap @ gap > 1e-22 else np.inf
        top = max(vifs.values(), default=0)
        if top <= limit:
            break
        steps.append(([name for name in vifs if vifs[name] >= top * (1 - 1e-9)][-1], top))
        data = data.drop(columns=steps[-1][0])
    return steps


def assert_same_steps(selection, expected):
    assert selection.dropped == [name for name, _ in expected]
    np.testing.assert_allclose(selection.steps["vif"], [vif for _, vif in expected], rtol=1e-6)


@pytest.fixture
def people():
    rng = np.random.default_rng(1)
    a, b, c = rng.standard_normal((3, 300))
    group = np.array(list("pqrs"))[np.digitize(a, [-1, 0, 1])]
    twin = np.where(rng.random(300) < 0.04, rng.choice(list("pqrs"), 300), group)
    return pd.DataFrame(
        {"a": a + 20, "b": b + 20, "c": c, "group": group, "twin": twin, "y": a + b * c}
    )


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 9999), st.integers(0, 2), st.booleans(), st.booleans())
def test_the_steps_are_those_of_the_usual_recipe(seed, identities, keeping, intercept):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((60, 3)) @ rng.standard_normal((3, 9))
    x += rng.standard_normal((60, 9)) * rng.uniform(0.05, 1, 9) + 1
    for total in rng.choice(9, identities, replace=False):
        x[:, total] = x[:, total - 1] + 2 * x[:, total - 2]
    data, keep = named(x * 10.0 ** rng.integers(-5, 5, 9)), ["v8", "v7", "v6"] * keeping
    selection = sw.select(data, limit=3, keep=keep, intercept=intercept)
    assert_same_steps(selection, by_regressions(data, 3, keep, intercept))
    assert selection.kept == [name for name in data if name not in selection.dropped]


@pytest.mark.parametrize("gap", [1e-4, 1e-6, 1e-8])
def test_later_steps_keep_their_digits_after_a_nearly_exact_dependency(gap):
    rng = np.random.default_rng(2)
    x = rng.standard_normal((80, 8)) + 2 * rng.standard_normal((80, 1))
    x[:, 2] = x[:, 0] + x[:, 1] + gap * x[:, 2]
    selection, expected = sw.select(named(x), limit=2), by_regressions(named(x), 2)
    assert_same_steps(selection, expected)
    assert selection.steps["vif"].iloc[-1] == pytest.approx(expected[-1][1], rel=1e-11)


def test_more_columns_than_rows():
    data = named(np.random.default_rng(3).standard_normal((10, 25)))
    selection = sw.select(data, limit=5)
    assert_same_steps(selection, by_regressions(data, 5))
    assert "follow the columns' order" in " ".join(repr(selection).split())


def test_of_a_tied_pair_the_later_goes():
    pair = sw.load("bodyfat")[["triceps", "thigh"]]
    assert sw.select(pair, limit=5).dropped == ["thigh"]
    assert sw.select(pair.iloc[:, ::-1], limit=5).dropped == ["triceps"]
    assert sw.select(pair, limit=1).kept == ["triceps"]


@pytest.mark.parametrize("baseline", list("pqs"))
def test_a_factor_goes_whole_by_its_gvif_whatever_its_baseline(people, baseline):
    twin = f"C(twin, contr.treatment('{baseline}'))"
    selection = sw.select(people, f"y ~ c + group + {twin}", limit=5, keep="group")
    r = np.corrcoef(smf.ols("y ~ c + group + twin", people).exog[:, 1:].T)
    own, det = [3, 4, 5], np.linalg.det
    gvif = det(r[np.ix_(own, own)]) * det(np.delete(np.delete(r, own, 0), own, 1)) / det(r)
    assert selection.steps.to_numpy().tolist() == [[twin, pytest.approx(gvif ** (1 / 3)), 3]]
    assert selection.summary().tables[0].columns[-1][0].text == "group"


def test_an_interaction_is_judged_as_the_verdict_judges_it_at_every_baseline(people):
    found = []
    for baseline in "pqs":
        factor = f"C(group, contr.treatment('{baseline}'))"
        design = sw.Design(people, f"y ~ center(a) * {factor}")
        term, vif, _ = sw.select(design, limit=1).steps.iloc[0]
        assert vif == pytest.approx(sw.diagnose(design).inflation.by_term[term])
        found.append(vif)
    assert found == pytest.approx([found[0]] * 3)


def test_a_factor_nested_in_another_is_an_exact_dependency(people):
    people["half"] = np.where(people["group"] < "r", "low", "high")
    assert sw.select(people, "y ~ group + half + c").dropped == ["half"]
    assert sw.select(people, "y ~ half + group + c").dropped == ["group"]


@pytest.mark.parametrize(
    "product", ["a:c", "I(a * c)", "by_hand", "I(a ** 2)", "I(a ** 3)", "I((a - 1) ** 2)"]
)
def test_a_main_effect_stays_while_its_product_does(people, product):
    people = people.assign(by_hand=people.a * people.c, near=people.a + people.b / 20)
    formula = f"y ~ near + {product} + c + a"
    selection = sw.select(people, formula, keep=[product, "near"])
    assert "a" in selection.kept
    assert f"needed by {product}" in " ".join(selection.summary().paragraphs)
    free = sw.select(people, formula, keep="near")
    assert "a" not in free.dropped or free.dropped.index(product) < free.dropped.index("a")


def test_terms_that_are_products_of_each_other_can_still_go():
    a, b = np.random.default_rng(4).choice([-1.0, 1.0], (2, 400), p=[0.01, 0.99])
    a[0] = b[0] = -1
    assert sw.select(pd.DataFrame({"a": a, "b": b, "ab": a * b}), limit=3).dropped == ["ab"]


def test_what_dropping_cost_agrees_with_statsmodels():
    fat = sw.load("bodyfat")
    selection = sw.select(fat, response="bodyfat")
    before = smf.ols("bodyfat ~ triceps + thigh + midarm", fat).fit()
    after = smf.ols("bodyfat ~ thigh + midarm", fat).fit()
    expected = pd.concat([before.params, after.params, before.bse, after.bse], axis=1)
    np.testing.assert_allclose(selection.slopes.drop(columns="change"), expected[2:])
    auxiliary = smf.ols("triceps ~ thigh + midarm", (fat - fat.mean()) / fat.std()).fit()
    np.testing.assert_allclose(selection.stand_ins.loc["triceps"], auxiliary.params[1:])
    assert selection.recovered["triceps"] == pytest.approx(auxiliary.rsquared)
    assert "The sign changes for thigh and midarm." in " ".join(selection.summary().paragraphs)
    assert repr(pickle.loads(pickle.dumps(selection))) == repr(selection)


def test_a_generalised_model_is_fitted_again_at_each_step(people):
    people = people.assign(near=people.a + people.c / 9, far=people.b + people.y / 9)
    people["count"] = np.random.default_rng(5).poisson(np.exp(people.y / 3))
    kept, expected = ["a", "near", "b", "far"], []
    for _ in range(2):
        fit = smf.glm(f"count ~ {'+'.join(kept)}", people, family=sm.families.Poisson()).fit()
        covariance = fit.cov_params().to_numpy()[1:, 1:]
        vifs = covariance.diagonal() * np.linalg.inv(covariance).diagonal()
        expected.append((kept.pop(vifs.argmax()), vifs.max()))
    selection = sw.select(people, "count ~ a + near + b + far", family="poisson", limit=4)
    assert selection.dropped == [name for name, _ in expected]
    np.testing.assert_allclose(selection.steps["vif"], [vif for _, vif in expected], rtol=1e-3)
    after = smf.glm(f"count ~ {'+'.join(kept)}", people, family=sm.families.Poisson()).fit()
    np.testing.assert_allclose(selection.slopes["after"], after.params[kept], rtol=1e-5)
    np.testing.assert_allclose(selection.slopes["se_after"], after.bse[kept], rtol=1e-3)


def test_with_fixed_effects_the_vifs_are_those_within_groups(people):
    people["near"] = people.b + people.c / 5 + 30 * (people.group == "q")
    within = people[["a", "b", "near"]] - people.groupby("group")[["a", "b", "near"]].transform(
        "mean"
    )
    selection = sw.select(people, "y ~ a + b + near | group")
    assert selection.dropped
    assert_same_steps(selection, by_regressions(within, 10))
    after = smf.ols(f"y ~ {'+'.join(selection.kept)} + group", people).fit()
    np.testing.assert_allclose(selection.slopes["se_after"], after.bse[selection.kept])


def test_robust_errors_serve_both_fits_and_are_named():
    fat = sw.load("bodyfat")
    whole = smf.ols("bodyfat ~ triceps + thigh + midarm", fat).fit(cov_type="HC3")
    after = smf.ols("bodyfat ~ thigh + midarm", fat).fit(cov_type="HC3")
    assert "(HC3)" in sw.to_markdown(sw.select(whole))
    slopes = sw.select(fat, response="bodyfat", cov="HC3").slopes
    np.testing.assert_allclose(slopes[["se_before", "se_after"]].T, [whole.bse[2:], after.bse[1:]])


def test_a_model_with_no_fit_is_refused_or_explained():
    fat = sw.load("bodyfat")
    with pytest.raises(sw.StewartError, match="Separation"):
        sw.select(fat.assign(y=1 * (fat.thigh > 51)), "y ~ thigh + triceps", family="binomial")
    constant = sw.Design(fat.assign(bodyfat=1.0), response="bodyfat")
    for result in (sw.select(constant), sw.diagnose(constant)):
        assert "is constant" in sw.to_markdown(result)


def test_both_fits_use_the_same_rows_and_say_so():
    fat = sw.load("bodyfat")
    fat.loc[:2, "triceps"] = np.nan
    selection = sw.select(fat, response="bodyfat", keep="thigh")
    after = smf.ols("bodyfat ~ thigh + midarm", fat.dropna()).fit()
    np.testing.assert_allclose(selection.slopes["after"], after.params[1:])
    assert "Dropped 3 rows" in selection.summary().record[0]


def test_a_slope_in_an_exact_dependency_has_no_value_before(people):
    people["total"] = people.a + people.b
    selection = sw.select(people, "y ~ a + b + c + total")
    assert selection.slopes["before"].isna().tolist() == [True, True, False]
    assert selection.slopes.loc["c", "change"] == pytest.approx(0, abs=1e-10)
    assert selection.summary().tables[0].columns[-1][0].text in ("a and b", "b and a")


def test_the_title_is_true_when_nothing_goes():
    fat = sw.load("bodyfat")
    assert "has a VIF above 800" in repr(sw.select(fat, response="bodyfat", limit=800))
    held = sw.select(fat, response="bodyfat", keep=["triceps", "thigh", "midarm"])
    assert "can be dropped" in repr(held)
    assert "triceps (VIF 709, in keep=)" in repr(held)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"keep": "tricep"}, "Did you mean 'triceps'"), ({"limit": 0.2}, "limit must be")],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(sw.StewartError, match=message):
        sw.select(sw.load("bodyfat"), response="bodyfat", **options)
    with pytest.raises(sw.StewartError, match=message):
        VIFSelector(**options).fit(sw.load("bodyfat"))


def test_the_selector_passes_the_checks_of_scikit_learn():
    check_estimator(VIFSelector(), on_skip=None)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_the_selector_keeps_names_in_a_pipeline(library):
    fat = sw.load("bodyfat").assign(id=range(20), ones=1.0)
    y = fat.pop("bodyfat")
    selector = VIFSelector(keep=[0]).set_output(transform=library)
    model = make_pipeline(selector, LinearRegression()).fit(fat, y)
    assert list(model[:-1].transform(fat).columns) == ["triceps", "midarm", "id"]
    assert selector.dropped_.tolist() == ["ones", "thigh"]


def test_the_selector_respects_polynomial_features(people):
    x = PolynomialFeatures().set_output(transform="pandas").fit_transform(people[["a", "b"]])
    assert VIFSelector().fit(x).get_feature_names_out().tolist() == ["a", "b"]


def test_a_copy_of_a_part_is_not_held_by_its_product(people):
    table = people[["a", "c"]].assign(twice=2 * people.a, product=people.a * people.c)
    assert sw.select(table, keep="product", limit=1e6).dropped == ["twice"]


def test_a_product_of_two_indicators_holds_them():
    a, b = np.random.default_rng(0).random((2, 400)) < [[0.5], [0.97]]
    selection = sw.select(pd.DataFrame({"ab": a & b, "b": b, "a": a}).astype(int), keep="ab")
    assert selection.kept == ["ab", "b", "a"]
    assert "needed by ab). A term stays while a product" in selection.summary().paragraphs[0]


def test_chance_products_of_many_indicators_hold_nothing_in():
    prints = real("modeldata", "permeability_qsar").iloc[:, 1:400]
    kept = prints[sw.select(prints).kept]
    assert np.linalg.inv(kept.corr()).diagonal().max() <= 10
