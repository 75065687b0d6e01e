import base64
import gzip
import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import stewart_widgets as sw
from stewart_widgets.inputs.design import Design
from stewart_widgets.inputs.rows import RowStore
from tests.workbench.driving import Bench, plain, run_script

FAT = sw.load("bodyfat")


@pytest.fixture
def bench():
    bench = Bench()
    bench.do("step", "remedies")
    return bench


def slopes(bench):
    return sw.ols(bench.design).coef.to_numpy()


def test_a_drop_shows_before_and_after_and_can_be_undone(bench):
    first = bench.design
    bench.do("drop", ["thigh"])
    before, after = (smf.ols(f"bodyfat ~ triceps + midarm{x}", FAT).fit() for x in (" + thigh", ""))
    for fit, when in ((before, "before"), (after, "after")):
        slope, upper = fit.params["triceps"], fit.conf_int()[1]["triceps"]
        assert f"{when} {slope:#.3g} ± {upper - slope:#.3g}" in bench.text
    assert f"{before.rsquared:.3f} → {after.rsquared:.3f}" in bench.text
    assert "before 708.8 ▲after 1.265" in bench.text
    bench.press("Undo")
    assert bench.design is first


def test_a_drop_is_painted_before_any_row_is_read(monkeypatch):
    frame = FAT.assign(
        thigh=FAT["thigh"].mask(FAT.index < 2), midarm=FAT["midarm"].mask(FAT.index < 3)
    )
    bench, events = Bench(frame), []
    bench.do("response", "bodyfat")
    bench.do("step", "remedies")
    for owner, name in ((Design, "__init__"), (RowStore, "__iter__")):
        real = getattr(owner, name)
        spy = lambda *a, real=real, **k: events.append("rows") or real(*a, **k)  # noqa: E731
        monkeypatch.setattr(owner, name, spy)
    bench._panel.observe(lambda change: events.append(plain(change.new)), "markup")
    bench.do("drop", ["thigh"])  # midarm lacks the same rows
    assert "thighbefore" in events[0]
    assert bench.design.n == 17
    bench.press("Undo")
    events.clear()
    bench.do("drop", ["midarm"])
    assert events[0] == "rows"
    assert bench.design.n == 18


def test_with_no_intercept_the_next_factor_takes_every_level():
    frame = sw.load("penguins").dropna()[["body_mass_g", "species", "sex"]]
    bench = Bench(frame)
    bench.choose(response="body_mass_g", intercept=False)
    bench.do("drop", ["species"])
    np.testing.assert_allclose(slopes(bench), frame.groupby("sex")["body_mass_g"].mean())


def test_centring_leaves_the_slopes_and_takes_the_index_down_to_the_vif(bench):
    before = slopes(bench)
    bench.do("centre", ["triceps", "thigh", "midarm"])
    np.testing.assert_allclose(slopes(bench)[1:], before[1:])
    np.testing.assert_allclose(bench.diagnosis.stewart[1:], [708.843, 564.343, 104.606], rtol=1e-4)
    assert "gone" not in bench.text.partition("Grey is before")[0]


@pytest.mark.parametrize("sign", [1, -1])
def test_an_index_adds_standard_scores_the_right_way_up(sign):
    bench = Bench(FAT.assign(thigh=sign * FAT["thigh"]))
    bench.do("response", "bodyfat")
    bench.do("index", ["triceps", "thigh"])
    scores = (FAT / FAT.std(ddof=0)).assign(index=lambda z: z["triceps"] + z["thigh"])
    expected = sm.OLS(FAT["bodyfat"], sm.add_constant(np.c_[scores["index"], FAT["midarm"]])).fit()
    np.testing.assert_allclose(slopes(bench), expected.params, rtol=5e-3)


def test_an_average_keeps_the_fixed_effects_and_the_weights():
    frame = sw.load("grunfeld")
    bench = Bench(frame)
    bench.choose(response="invest", fixed_effects=["firm"], weights="year")
    bench.do("average", ["value", "capital"])
    expected = smf.wls(
        "invest ~ I((value + capital) / 2) + firm", frame, weights=frame["year"]
    ).fit()
    assert slopes(bench) == pytest.approx([expected.params.iloc[-1]])


def test_the_advice_on_a_square_is_taken_with_one_click():
    age = np.linspace(30, 60, 80)
    noise = np.random.default_rng(0).normal(size=80)
    bench = Bench(pd.DataFrame({"age (y)": age, "age²": age**2, "y": age + noise}))
    bench.do("response", "y")
    bench.do("step", "remedies")
    before = sw.ols(bench.design).r_squared
    bench.press(next(each.label for each in bench.diagnosis.verdict.remedies if each.formula))
    assert bench.diagnosis.vif.max() < 2
    assert sw.ols(bench.design).r_squared == pytest.approx(before)


def test_the_steps_of_select_spare_the_focus_and_are_undone_together(bench):
    bench.do("example", "longley")
    original = bench.design
    focus = sw.select(original).dropped[0]
    bench.do("focus", focus, True)
    bench.press("Drop by VIF")
    expected = sw.select(original, keep=focus)
    assert bench.design.predictors == expected.kept
    bench.press("Undo")
    assert bench.design is original
    bench.press("Drop by VIF")
    bench.do("centre", [focus])
    bench.press("Start again")
    assert bench.design is original


@pytest.mark.parametrize(
    ("action", "said"),
    [
        (("drop", []), "First tick one"),
        (("average", ["thigh"]), "First tick two"),
        (("drop", ["triceps", "thigh", "midarm"]), "must stay"),
        (("vif_limit", 0), "The VIF limit must"),
    ],
)
def test_a_refusal_leaves_the_model_alone(bench, action, said):
    before = bench.design
    bench.do(*action)
    assert said in bench.text
    assert bench.design is before


def test_a_logit_has_its_own_intervals_and_under_separation_still_has_ridge(bench):
    bench.do("example", "penguins")
    bench.do("drop", ["body_mass_g"])
    expected = smf.logit(bench.design.formula, sw.load("penguins")).fit(disp=0)
    slope, upper = expected.params.iloc[1], expected.conf_int()[1].iloc[1]
    assert f"after {slope:#.3g} ± {upper - slope:#.3g}" in bench.text

    bench.do("role", "species", "factor")
    assert bench.diagnosis is None
    assert "species" in bench.text.partition("Try a remedy")[0]
    bench.do("step", "takeaway")
    for kind in ("word", "excel", "script"):
        assert bench.do("download", kind)[1], bench.error
    assert np.isfinite(
        run_script(bench.do("download", "script")[1])[0]["with_ridge"].ridge.coef
    ).all()


def test_an_explorer_belongs_to_one_model(bench):
    bench.do("step", "ridge")
    first = bench.children[1]
    first.lam = 0.02
    again = run_script(bench.code)[0]["explorer"]
    assert again.fit.coef["triceps"] == pytest.approx(0.555, abs=5e-4)  # as it is published
    bench.do("drop", ["thigh"])
    assert first.comm is None
    assert bench.children[1].path.design.predictors == ["triceps", "midarm"]
    assert "lam=0.02" not in bench.code
    bench.do("response", None)
    assert bench.explorer is None
    assert "Ridge needs a response" in bench.text


def test_the_vif_limit_reaches_the_verdict_and_the_script_and_outlives_the_data():
    bench = Bench(vif_limit=1.2)
    bench.do("example", "bodyfat")
    bench.do("drop", ["thigh"])  # which leaves VIFs of 1.27
    assert "harms triceps and midarm" in bench.text
    assert "sw.diagnose(model, vif_limit=1.2)" in bench.code


def test_the_ridge_step_names_variables_as_the_other_steps_do():
    frame = FAT.rename(columns={"midarm": "mid arm"}).assign(**{"the site": [1, 2] * 10})
    bench = Bench(frame)
    bench.choose(response="bodyfat", factors=["the site"])
    bench.do("average", ["triceps", "thigh"])
    bench.do("centre", ["mid arm"])
    bench.do("step", "ridge")
    packed = re.search('data-stewart-packed="(.*?)"', bench.explorer.html(picture=False))[1]
    state = json.loads(gzip.decompress(base64.b64decode(packed)))
    names = {"Average of triceps and thigh", "mid arm - 27.62", "the site: 2", "Intercept"}
    assert set(re.findall('data-variable="(.*?)"', state["html"])) == names
    assert not re.search(r"`|\b(I|C|center)\(", plain(state["html"]) + str(state["sources"]))
