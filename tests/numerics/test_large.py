"""The shortcuts for many rows and many columns give what the plain formulas give."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import threadpoolctl
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import brentq

import stewart_widgets as sw
from stewart_widgets.numerics import cholesky, criteria, gram, threads
from tests.numerics import literal

SEEDED = settings(max_examples=25, deadline=None, derandomize=True)


def correlated(rows, columns, common=1.0, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, columns)) + common * rng.normal(size=(rows, 1)) + 3


def on_threads(monkeypatch, count):
    monkeypatch.setattr(threads, "_blas_threads", lambda: count)


def blas_threads():
    return [each["num_threads"] for each in threadpoolctl.threadpool_info()]


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("kind", ["plain", "far from zero", "ill-conditioned", "with gaps"])
def test_the_number_of_threads_changes_no_digit(monkeypatch, kind, order):
    x = np.array(correlated(170_001, 6) + 1e4 * (kind == "far from zero"), order=order)
    if kind == "ill-conditioned":
        x[:, 5] = x[:, 0] + x[:, 1] + 1e-4 * x[:, 5]
    if kind == "with gaps":
        x[::7, 2] = x[-1, 4] = np.nan
    found = []
    for count in (1, 3):
        on_threads(monkeypatch, count)
        found.append(sw.diagnose(x).vif.tolist())
    assert found[0] == found[1]
    assert_allclose(found[0], literal.vif(x[~np.isnan(x).any(axis=1)]), rtol=1e-8)


@pytest.mark.parametrize("has_small_kernels", [False, True])
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("shape", [(700, 1), (1024, 2), (2100, 44), (2100, 45), (100, 63)])
def test_products_in_pieces_on_any_processor(monkeypatch, shape, order, has_small_kernels):
    monkeypatch.setattr(gram, "_has_small_kernels", lambda: has_small_kernels)
    x, turn = np.array(correlated(*shape), order=order), correlated(shape[1], shape[1])
    for whitening, z in ((None, x), (turn, x @ turn)):
        expected = np.triu(np.einsum("ij,ik->jk", z, z))
        assert_allclose(np.triu(gram.gram(x, 1024, whitening)), expected, rtol=1e-12)


@SEEDED
@given(st.integers(0, 99), st.integers(2, 40), st.floats(0, 300))
def test_the_check_on_cross_products_errs_only_toward_caution(seed, columns, common):
    r = np.corrcoef(correlated(90, columns, common, seed).T)
    lower, condition = np.linalg.cholesky(r), np.linalg.cond(r)
    assert not cholesky._is_condition_under(lower, condition * 0.999)
    assert cholesky._is_condition_under(lower, condition * 1.001 * np.sqrt(columns))


def test_gaps_are_counted_under_their_own_columns():
    table = pd.DataFrame(correlated(9_000, 4), columns=[*"abcd"], copy=False)
    table.iloc[:5, 1] = table.iloc[-2:, 3] = np.nan
    [note] = sw.diagnose(table, "~ d + a + b").verdict.notes
    assert "7 " in note and "b (5)" in note and "d (2)" in note


def test_work_is_shared_and_blas_is_given_back_even_after_an_error(monkeypatch):
    on_threads(monkeypatch, 2)
    meeting = threading.Barrier(2, timeout=30)  # which one thread alone could never pass
    with threadpoolctl.threadpool_limits(2):
        before = blas_threads()
        assert threads.total(lambda item: meeting.wait() * 0 + item, range(8)) == 28
        with pytest.raises(ZeroDivisionError):
            threads.total(lambda item: 1 // item, range(8))
        assert blas_threads() == before


def test_callers_on_threads_of_their_own(monkeypatch):
    on_threads(monkeypatch, 2)
    x = correlated(150_000, 6)
    with threadpoolctl.threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        before = blas_threads()
        for vif in pool.map(lambda _: sw.diagnose(x).vif, range(8)):
            assert_allclose(vif, np.linalg.inv(np.corrcoef(x.T)).diagonal(), rtol=1e-10)
        assert blas_threads() == before


@SEEDED
@given(st.integers(0, 99), st.integers(2, 120), st.floats(0.01, 8))
def test_factors_of_the_shares_keep_every_entry(seed, count, decades):
    eigenvalues = 10 ** (-decades * np.random.default_rng(seed).random((count, 1)))
    lams = np.r_[0, np.geomspace(1e-9, 100, 150)]
    shares = lams / (eigenvalues + lams)
    product = criteria._times(np.eye(count), criteria._factors(shares, 10**6))
    assert_allclose(product, shares, rtol=1e-12, atol=0)


def test_leave_one_out_on_many_rows_is_that_of_the_hat_matrix(monkeypatch):
    on_threads(monkeypatch, 2)
    x, lams = correlated(21_000, 40), np.r_[0, np.geomspace(1e-6, 10, 80)]
    y = x[:, :3].sum(axis=1) + 30 * np.random.default_rng(1).normal(size=len(x))
    path = sw.ridge(x, response=y, lams=lams)
    removed = path.shrinkage.spectrum.removal(lams).T
    assert len(criteria._factors(removed, len(x))) == 2
    z, centred = (x - x.mean(axis=0)) / x.std(axis=0) / np.sqrt(len(x)), y - y.mean()

    def expected(lam):
        solved = z @ np.linalg.inv(z.T @ z + lam * np.eye(40))
        leverage = 1 / len(x) + (solved * z).sum(axis=1)
        return np.mean(np.square((centred - solved @ (z.T @ centred)) / (1 - leverage)))

    assert_allclose(path.loo.iloc[::16], [*map(expected, lams[::16])], rtol=1e-12)
    best = path.choose("loo")
    assert expected(best) < min(expected(best * 1.01), expected(best / 1.01))


def test_few_rows_and_many_columns():
    x = correlated(12, 170)
    vectors = sw.diagnose(x).eigenvectors.to_numpy()
    assert_allclose(vectors @ vectors.T, np.eye(171), atol=1e-13)
    path = sw.ridge(x, response=x[:, 0] * x[:, 1], lams=[0.01])
    expected = 1.01 * np.linalg.inv(np.corrcoef(x.T) + 0.01 * np.eye(170)).diagonal()
    assert_allclose(path.stewart.iloc[0], expected, rtol=1e-9)


@SEEDED
@given(st.floats(0, 1.5), st.floats(0, 2), st.floats(0.5, 2))
def test_bounds_on_the_centred_condition_number_never_mislead(common, mean, times):
    x = correlated(700, 160, common) - 3 + mean * np.linspace(0, 1, 160)
    exact = np.sqrt(np.linalg.cond(np.corrcoef(x.T)))
    for limit in (20, exact * times * 1.001):
        assert sw.Design(x).model.is_centred_condition_over(limit) == (exact > limit)


@SEEDED
@given(st.integers(0, 999), st.floats(1.01, 9))
def test_the_least_lambda_that_reaches_a_limit(seed, limit):
    x = correlated(30, 4, 20, seed)

    def excess(lam):
        inverse = np.linalg.inv(np.corrcoef(x.T) + lam * np.eye(4))
        return (1 + lam) * inverse.diagonal().max() - limit

    found = sw.ridge(x, response=x[:, 0] * x[:, 1]).choose("stewart", limit=limit)
    assert found == pytest.approx(brentq(excess, 0, 1e4, xtol=1e-14), rel=1e-8)
