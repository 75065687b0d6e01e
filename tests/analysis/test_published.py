"""The book's side-by-side tables."""

from dataclasses import replace

import numpy as np
import pytest

import stewart_widgets as sw
from stewart_widgets.analysis.published import bodyfat_table, nsfh_table
from stewart_widgets.inputs.nsfh import couples


def test_every_figure_of_table_6_7_agrees():
    table = bodyfat_table()
    assert "19 of 19 figures agree" in repr(table.estimates)
    assert "24 of 24 figures agree" in repr(table.diagnostics)
    assert repr(table.diagnostics).count("0.000009") == 2
    assert "19 of 19 figures agree" in repr(table) and "24 of 24 figures agree" in repr(table)


@pytest.mark.parametrize("wrong", [-2.856, 2.857])
def test_a_wrong_last_digit_or_sign_is_counted(wrong):
    part = bodyfat_table().estimates
    figures = replace(part, printed=part.printed.replace(-2.857, wrong)).to_frame()
    assert figures.index[~figures["agrees"]].tolist() == [("thigh", "ols")]


def test_table_6_8_compares_sizes_and_says_that_it_is_synthetic():
    table = nsfh_table(sw.load("nsfh_synthetic"))
    figures = table.estimates.to_frame()
    assert figures.xs("ols", level=1)["agrees"].all()
    assert figures.loc[("union_duration", "ols"), "computed"] < 0
    assert not figures.loc[("union_duration", "vif"), "agrees"]
    assert "synthetic" in repr(table.estimates) and "synthetic" in repr(table.diagnostics)


def test_a_short_table_is_turned_with_each_printed_figure_beside_ours():
    couples = sw.load("nsfh_synthetic")
    (table,) = nsfh_table(couples).diagnostics.summary().tables
    assert table.header == ["component 10", "printed", "component 11", "printed"]
    x = couples.drop(columns="disagreement").assign(ones=1).to_numpy()
    ours = f"{np.linalg.cond(x / np.linalg.norm(x, axis=0)):.3f}"
    assert [cell.text for cell in dict(table.rows())["index"]][1:] == ["31.197", ours, "41.329"]


def test_an_extract_with_its_gaps_left_in_is_refused_with_the_identity():
    with pytest.raises(sw.StewartError, match="male_age = male_age_at_union"):
        nsfh_table(couples(filled=False))
