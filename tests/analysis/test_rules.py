"""The nine rules for choosing λ."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import RidgeCV

import stewart_widgets as sw
from tests.analysis.real_data import real
from tests.numerics import literal

# Computed independently from each rule's definition.
BODY_FAT = {
    "hoerl_kennard": 0.000431686,
    "hkb": 0.001275764,
    "lawless_wang": 0.04647766,
    "kibria": 0.01244678,
    "gcv": 0.00108217,
    "loo": 0.00184954,
    "cp": 0.00108175,
    "vif": 0.00546313,
    "stewart": 0.05494192,
}
NEED_VARIANCE = ["hoerl_kennard", "hkb", "lawless_wang", "kibria", "cp"]


def body_fat(**options):
    return sw.ridge(sw.load("bodyfat"), response="bodyfat", **options)


@pytest.mark.parametrize("lams", [None, [5.0]])
def test_body_fat_whatever_the_grid(lams):
    assert body_fat(lams=lams).rules()["lam"].to_dict() == pytest.approx(BODY_FAT, rel=5e-6)


def test_body_fat_with_the_intercept_penalised():
    path = body_fat(scaling="unit_length")
    assert path.choose("hkb") == pytest.approx(2.38958e-5, rel=5e-6)
    assert path.choose("stewart", 64.4293) == pytest.approx(0.00947713, rel=5e-6)
    assert path.at(path.choose("stewart")).stewart.max() == pytest.approx(path.thresholds.moderate)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("scaling", literal.SCALINGS)
@pytest.mark.parametrize("shape", ["tall", "wide", "singular", "lone dummy"])
def test_leave_one_out_equals_refits(shape, scaling, weighted):
    x, y, w = literal.random_model(
        11, n=6 if shape == "wide" else 14, q=8 if shape == "wide" else 4
    )
    if shape != "tall":
        x[:, 3] = x[:, 0] - x[:, 1] if shape == "singular" else np.arange(len(x)) == 2
    w, lams = w if weighted else None, [1e-4, 0.02, 3.0]
    path = sw.ridge(x, response=y, weights=w, scaling=scaling, lams=lams)
    assert_allclose(path.loo, [literal.leave_one_out(x, y, lam, scaling, w) for lam in lams])


def test_leave_one_out_at_zero_is_press():
    x, y, _ = literal.random_model(2, n=5000, q=3)
    full = np.c_[np.ones(5000), x]
    basis = np.linalg.qr(full)[0]
    press = np.mean(((y - basis @ (basis.T @ y)) / (1 - np.sum(basis**2, axis=1))) ** 2)
    assert sw.ridge(x, response=y).loo[0.0] == pytest.approx(press, rel=1e-10)


def brute_force(x, y, w, scaling, lams):
    """Each criterion at each λ, from the whole matrix I − H."""
    n, root = len(x), np.sqrt(literal.mean_one(w, len(x)))
    z = literal.scaled(x, scaling, w)[0] * root[:, None]
    basis = np.linalg.svd(root[:, None])[0][:, int(scaling == "correlation") :]
    left, singular, _ = np.linalg.svd(basis.T @ z)
    e = np.zeros(len(left))
    e[: len(singular)] = singular**2 * (singular > 1e-11 * singular[0])
    left, response = basis @ left, y * root
    spare = np.einsum("ij,lj,kj->lik", left, lams[:, None] / (e + lams[:, None]), left)
    residuals, slack = spare @ response, np.einsum("lii->li", spare)
    rss = np.sum(residuals**2, axis=1)
    curves = {"gcv": rss / slack.sum(axis=1) ** 2, "loo": np.sum((residuals / slack) ** 2, axis=1)}
    if (e == 0).any():
        variance = np.mean((response @ left[:, e == 0]) ** 2)
        curves["cp"] = rss / variance + 2 * (n - slack.sum(axis=1))
    return curves


@pytest.mark.parametrize("scaling", literal.SCALINGS)
@pytest.mark.parametrize("shape", ["tall", "wide", "singular"])
def test_the_minimum_is_global(shape, scaling):
    several = 0
    for seed in range(25):
        x, y, w = literal.random_model(
            seed, n=5 if shape == "wide" else 9, q=5, noise=seed % 5 + 0.3
        )
        if shape == "singular":
            x[:, 4] = x[:, 0] + x[:, 1]
        w = w if seed % 2 else None
        path = sw.ridge(x, response=y, weights=w, scaling=scaling)
        for rule, curve in brute_force(x, y, w, scaling, np.logspace(-10, 11, 850)).items():
            lam = np.clip([path.choose(rule)], 1e-16, 1e30)
            # An optimum at 0, which has no fit, gives way to a λ whose fit is within 1e-6 of it.
            slack = 1e-5 if path.design.singular and curve[0] < curve.min() * (1 + 1e-8) else 1e-8
            assert brute_force(x, y, w, scaling, lam)[rule][0] <= curve.min() * (1 + slack), seed
            falls = np.diff(curve)[np.abs(np.diff(curve)) > 1e-9 * curve[1:]] < 0
            several += np.count_nonzero(np.diff(np.r_[1, falls, 0]) < 0) > 1
    assert several > 0


def test_an_optimum_at_infinity_or_zero_is_reported_as_that():
    x = np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]] * 2)
    useless = sw.ridge(x, response=x[:, 0] * x[:, 1] + 0.01 * x[:, 0]).rules()
    perfect = sw.ridge(x, response=x @ [1, 2]).rules()
    for rule in ("gcv", "loo", "cp"):
        assert useless.loc[rule, "lam"] == np.inf and "infinity" in useless.loc[rule, "note"]
        assert useless.loc[rule, "df"] == 0
        assert perfect.loc[rule, "lam"] == 0 and "least squares" in perfect.loc[rule, "note"]


def test_theil_needs_no_ridge_and_says_why():
    row = sw.ridge(sw.load("theil"), "consume ~ income + relprice").rules().loc["stewart"]
    assert row["lam"] == 0 and "nonessential" in row["note"]


def test_a_singular_design_uses_its_rank():
    x, y, _ = literal.random_model(4, n=15, q=3)
    x[:, 2] = x[:, 0] + x[:, 1]
    z = literal.scaled(x, "correlation")[0]
    shortest = np.linalg.pinv(z, 1e-10) @ y
    variance = np.sum((y - y.mean() - z @ shortest) ** 2) / (15 - 2 - 1)
    path = sw.ridge(x, response=y)
    assert path.choose("hkb") == pytest.approx(2 * variance / (shortest @ shortest))
    assert literal.stewart(z, path.choose("stewart")).max() == pytest.approx(10)


def test_without_residual_degrees_of_freedom():
    x, y, _ = literal.random_model(4, n=4, q=6)
    path = sw.ridge(x, response=y)
    for rule in NEED_VARIANCE:
        with pytest.raises(sw.StewartError, match="no residual degrees of freedom"):
            path.choose(rule)
    lams = path.rules()["lam"]
    assert set(lams.index[lams.isna()]) == set(NEED_VARIANCE)


@pytest.mark.parametrize("limit", [0.5, 3, 200])
def test_the_vif_rule_meets_its_limit(limit):
    r = sw.load("bodyfat").drop(columns="bodyfat").corr().to_numpy()
    inverse = np.linalg.inv(r + body_fat().choose("vif", limit) * np.eye(3))
    assert np.diag(inverse @ r @ inverse).max() == pytest.approx(limit)


@pytest.mark.parametrize(
    ("scaling", "rule", "limit", "message"),
    [
        ("raw", "stewart", None, "Pass limit="),
        (None, "stewart", 1, "never falls below 1"),
        (None, "gcv", 10, "takes no limit"),
        (None, "GVC", None, "Did you mean 'gcv'"),
        (None, "vif", -1, "limit"),
    ],
)
def test_refusals(scaling, rule, limit, message):
    with pytest.raises(sw.StewartError, match=message):
        body_fat(scaling=scaling).choose(rule, limit)


def test_editing_tall_data_afterwards_is_noticed():
    x, y, _ = literal.random_model(2, n=400_000, q=3)
    path = sw.ridge(x, response=y)
    x[:, 0] *= 2
    with pytest.raises(sw.StewartError, match="has changed"):
        path.choose("loo")


def test_wide_data_with_repeated_rows_gets_a_lambda_that_predicts():
    """Here GCV's λ predicts five times worse than the response's mean."""
    prints = real("modeldata", "permeability_qsar")
    lam = sw.ridge(prints, response="permeability").choose()
    y, x = prints.pop("permeability"), prints.loc[:, prints.std() > 0]
    z = (x - x.mean()) / x.std(ddof=0)
    peer = RidgeCV(len(y) * np.geomspace(1e-5, 1e3, 161)).fit(z, y)
    assert lam == pytest.approx(peer.alpha_ / len(y), rel=0.1)


def test_a_rule_given_for_a_lambda_is_pointed_to_choose():
    with pytest.raises(sw.StewartError, match=r"at\(path.choose\('gcv'\)\)"):
        sw.ridge(sw.load("bodyfat"), response="bodyfat").at("gcv")
