"""Shortened names stay distinct, and an axis keeps to one style of tick label."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from stewart_widgets.views.plots import style
from stewart_widgets.views.plots.names import shortened

WORDS = st.lists(
    st.sampled_from(["household_", "income", "_adjusted", "1", "2", "[T.", "]"]), min_size=1
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(WORDS.map("".join), max_size=13, unique=True), st.integers(8, 20))
def test_no_two_names_become_one(names, most):
    labels = shortened(names, most)
    assert len(set(labels)) == len(names)
    assert all(len(label) <= most for label in labels)


def test_what_tells_names_apart_is_kept():
    waves = [f"householdIncomeWave{number}Adjusted" for number in (1, 2, 11)]
    assert all(f"e{n}A" in label for n, label in zip((1, 2, 11), shortened(waves, 14), strict=True))


def test_a_label_keeps_as_much_of_its_start_as_fits():
    assert shortened(["Apolipoprotein_E", "Apolipoprotein_A2"], 15)[1] == "Apolipoprote…A2"
    names = [f"Exterior_{n}[T.{level}]" for n in ("1st", "2nd") for level in ("PreCast", "AsbShng")]
    assert shortened(names)[::2] == ["Exterior_1s…PreCast]", "Exterior_2n…PreCast]"]


@pytest.mark.parametrize(
    ("ticks", "labels"),
    [
        ([0, 1e-6, 0.01, 100], ["0", "10⁻⁶", "10⁻²", "10²"]),
        ([-0.001, 1, 10_000], ["−0.001", "1", "10,000"]),
        ([0, 1e-4, 1, 10_000], ["0", "10⁻⁴", "10⁰", "10⁴"]),
    ],
)
def test_one_style_of_tick(ticks, labels):
    ax = Figure().add_subplot(xlim=(ticks[0], ticks[-1]))
    style.set_ticks(ax.xaxis, ticks)
    assert [label.get_text() for label in ax.get_xticklabels()] == labels
