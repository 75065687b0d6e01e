"""Verdicts that a statistician would sign."""

import numpy as np
import pandas as pd
import pytest

import stewart_widgets as sw
from stewart_widgets.analysis.centring import try_centring
from stewart_widgets.analysis.summaries import tables
from tests.analysis.real_data import real

CARD = (
    "lwage ~ educ*black + exper + I(exper**2) + IQ + KWW + fatheduc + motheduc + C(region)"
    " + south + smsa"
)


@pytest.fixture(scope="module")
def card():
    return sw.Design(sw.load("card"), CARD, weights="weight")


def numbers(rows=200):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal([30, 50, 9, 0], [4, 6, 1, 1], (rows, 4)), columns=[*"abce"])
    return frame.assign(g=rng.choice([*"uvw"], rows), w=rng.uniform(1, 5, rows))


def test_body_fat():
    verdict = sw.diagnose(sw.load("bodyfat"), response="bodyfat").verdict
    assert (verdict.severity, verdict.variables) == ("severe", ("triceps", "thigh", "midarm"))
    assert verdict.actions == ("drop or combine", "ridge")
    assert "up to 27 times" in str(verdict)  # √708.8


def test_theil_is_nonessential_and_needs_no_ridge():
    verdict = sw.diagnose(sw.load("theil"), "consume ~ income + relprice").verdict
    assert (verdict.kind, verdict.variables) == ("nonessential", ())
    for phrase in ("VIF 1.03", "415 (income)", "Only the intercept", "ridge is not needed"):
        assert phrase in str(verdict)


def test_longley_spares_the_armed_forces():
    verdict = sw.diagnose(sw.load("longley"), response="employed").verdict
    assert (verdict.severity, verdict.kind) == ("severe", "mixed")
    assert verdict.variables == ("gnp", "year", "population", "gnp_deflator", "unemployed")


def test_card_finds_both_pairs_and_advises_centring_alone(card):
    d = sw.diagnose(card)
    pairs = [{"black", "educ:black"}, {"exper", "I(exper ** 2)"}]
    assert [set(each.variables) for each in d.dependencies] == pairs
    assert d.verdict.variables[:2] == ("black", "educ:black")
    assert d.verdict.actions == ("centre",)
    assert "Centre educ and exper" in d.verdict.advice
    assert "change no VIF" not in str(d.verdict)


def test_card_centring_promises_the_vifs_that_a_refit_gives(card):
    frame = sw.load("card").dropna(subset=["IQ", "KWW", "fatheduc", "motheduc"])
    for name in ("educ", "exper"):
        frame = frame.assign(**{name: frame[name] - np.average(frame[name], weights=frame.weight)})
    refit = sw.diagnose(frame, CARD, weights="weight").vif
    for term in ("black", "educ:black", "exper", "I(exper ** 2)"):
        assert f"{term} (VIF {refit[term]:.3g})" in sw.diagnose(card).verdict.advice


@pytest.mark.parametrize("rows", [200, 5000])
@pytest.mark.parametrize(
    ("formula", "centred"),
    [
        ("a + I(a**2) + I(a**3) + e", "a"),
        ("a + I(a**2 / 100)", "a"),
        ("a*b*c", "abc"),
        ("a*b + I(a**2) + I(b**2)", "ab"),
        ("a*g", "a"),
        ("(a + I(a**2))*g", "a"),
        ("a + a:b + c + I(c**2)", "bc"),
    ],
)
def test_centring_equals_really_centring_and_keeps_the_fit(formula, centred, rows):
    frame = numbers(rows).assign(y=np.random.default_rng(1).normal(size=rows))
    design = sw.Design(frame, f"y ~ {formula}", weights="w")
    centring = try_centring(design)
    moved = frame.assign(
        **{v: frame[v] - np.average(frame[v], weights=frame.w) for v in centring.variables}
    )
    refit = sw.Design(moved, f"y ~ {formula}", weights="w")
    assert set(centring.variables) == set(centred) & set(design.predictors)
    expected = sw.diagnose(refit).inflation.by_term
    assert centring.inflation.by_term == pytest.approx(expected, rel=1e-5)
    assert sw.ridge(refit).at(0).r_squared == pytest.approx(sw.ridge(design).at(0).r_squared)


def test_a_square_made_by_hand_is_recognised():
    frame = numbers()[["a", "e"]].eval("square = a * a")
    assert sw.diagnose(frame).verdict.actions == ("centre",)


def test_centring_is_not_offered_where_it_would_change_the_model_or_not_help():
    frame = numbers().eval("twin = a + 0.1 * e")
    for formula in ("a + twin", "a + I(a**3)", "a + log(a)"):
        assert "centre" not in sw.diagnose(frame, formula).verdict.actions
    verdict = sw.diagnose(frame, "a + twin + b + I(b**2)").verdict
    assert verdict.actions == ("drop or combine", "ridge", "centre")
    assert "Centre b " in verdict.advice


def test_focus(card):
    assert sw.diagnose(card, focus=["IQ", "region"]).verdict.actions == ("nothing",)
    assert sw.diagnose(card, focus="iq").verdict.headline.endswith("Your focus, IQ, is unharmed.")
    assert "reaches your focus: black" in sw.diagnose(card, focus=["IQ", "black"]).verdict.advice
    with pytest.raises(sw.StewartError, match="Did you mean 'IQ'"):
        sw.diagnose(card, focus="IQs")
    spared = sw.diagnose(sw.load("card"), "age + educ + exper + IQ", focus="IQ").verdict
    assert (spared.severity, spared.actions) == ("exact", ("nothing",))


def test_many_independent_predictors_harm_only_the_intercept():
    d = sw.diagnose(np.random.default_rng(0).normal(10, 3, (2000, 20)))
    assert d.condition_number > 60 and d.verdict.kind == "nonessential"
    assert "ridge" not in d.verdict.actions


def test_a_threshold_never_overrides_the_vifs_and_the_condition_number():
    x = np.random.default_rng(0).normal(1, 1, (100, 3))
    verdict = sw.diagnose(x, thresholds=(1, 1.5)).verdict
    assert (verdict.severity, verdict.actions) == ("none", ("nothing",))


def test_large_means_do_not_make_moderate_harm_sound_severe():
    frame = numbers().eval("twin = a + e")
    verdict = sw.diagnose(frame, "a + twin").verdict
    assert (verdict.severity, verdict.slope_severity) == ("severe", "moderate")
    assert verdict.headline == "Moderate collinearity harms a and twin."


def test_a_full_set_of_dummies_acts_as_an_intercept():
    verdict = sw.diagnose(numbers(), "0 + g + c").verdict
    assert "intercept in disguise" in verdict.headline and "ridge" not in verdict.actions
    assert "disguise" not in sw.diagnose(numbers(), "0 + a + c").verdict.headline


def test_a_rare_baseline_harms_no_factor_and_does_not_fill_the_display():
    rng = np.random.default_rng(0)
    frame = numbers(600).assign(g=["a", *rng.choice([*"uvw"], 599)])
    frame = frame.assign(twin=frame.a + 2 * frame.e)[["g", "b", "a", "twin"]]
    d = sw.diagnose(frame)
    assert d.vif["g[T.u]"] > 100 and d.verdict.variables == ()
    assert [d.design.predictors[j] for j in tables.worst_predictors(d.design, 2)] == ["a", "twin"]
    assert [cell.flag for cell in d.summary().tables[0].columns[1]] == [""] * 7


def test_too_few_rows_names_the_column_whose_gaps_cost_them():
    houses = real("modeldata", "ames")
    verdict = sw.diagnose(houses, response="Sale_Price").verdict
    rows = len(houses.drop(columns="Misc_Feature").dropna())
    assert f"Leaving out Misc_Feature would give at least {rows:,} complete" in " ".join(
        str(verdict).split()
    )
    assert len(verdict.notes) == 4 and "Neighborhood (18)" in verdict.notes[-1]
    assert houses.Neighborhood.nunique() - houses.dropna().Neighborhood.nunique() == 18
