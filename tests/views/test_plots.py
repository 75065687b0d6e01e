"""What is drawn, against the published body fat table and plain linear algebra."""

import io

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.text import Text

import stewart_widgets as sw
from stewart_widgets.views.plots.confidence import ellipse_outline
from tests.views.frames import NAMES, awkward, exact

OF_DIAGNOSIS = ["stewart_split", "variance_proportions"]
OF_PATH = [
    *("ridge_trace", "coefficient_traces", "stewart_trace", "vif_trace"),
    *("cross_validation", "ellipses"),
]
FAT = sw.load("bodyfat")
X, Y = FAT.drop(columns="bodyfat"), FAT["bodyfat"].to_numpy()
R = X.corr().to_numpy()
Z = ((X - X.mean()) / X.std(ddof=0)).to_numpy() / np.sqrt(20)


@pytest.fixture(scope="module")
def path():
    return sw.ridge(FAT, response="bodyfat")


def line(ax, label):
    (found,) = (each for each in ax.lines if each.get_label().startswith(label))
    return found.get_xydata()


def dots(ax):
    return np.array([each.get_xydata()[0] for each in ax.lines if each.get_marker() == "o"])


def inverse(lam):
    return np.linalg.inv(R + lam * np.eye(3))


def slopes(lam):
    return inverse(lam) @ X.corrwith(FAT["bodyfat"]).to_numpy()


def draw(name, frame, **model):
    result = (sw.diagnose if name in OF_DIAGNOSIS else sw.ridge)(frame, response="y", **model)
    figure = np.ravel(getattr(sw.plots, name)(result))[0].figure
    figure.savefig(io.BytesIO(), format="png", dpi=40)
    return figure


def words(figure):
    return " ".join(each.get_text().replace("\n", " ") for each in figure.findobj(Text))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ridge_trace", slopes),
        ("stewart_trace", lambda lam: (1 + lam) * np.diag(inverse(lam))),
        ("vif_trace", lambda lam: np.diag(inverse(lam) @ R @ inverse(lam))),
    ],
)
def test_traces_and_their_marks(path, name, expected):
    ax = getattr(sw.plots, name)(path, mark=0.0234)
    for column, variable in enumerate(X):
        lams, heights = line(ax, variable).T
        assert len(lams) > 20
        assert heights == pytest.approx([expected(lam)[column] for lam in lams], rel=1e-8)
    assert dots(ax) == pytest.approx(np.column_stack([[0.0234] * 3, expected(0.0234)]))


def test_trace_against_degrees_of_freedom(path):
    df, heights = line(sw.plots.ridge_trace(path, against="df"), "thigh").T
    assert df == pytest.approx([np.trace(inverse(lam) @ R) for lam in path.lams])
    assert heights == pytest.approx([slopes(lam)[1] for lam in path.lams])


def test_coefficient_traces_mark_the_published_ridge_column(path):
    marked = [dots(ax)[0, 1] for ax in sw.plots.coefficient_traces(path, mark=0.02)]
    assert marked == pytest.approx([-7.403, 0.555, 0.368, -0.192], abs=5e-4)


@pytest.mark.parametrize("scaling", ["unit_length", "correlation"])
def test_split_bars_end_at_vif_and_stewart(scaling):
    ax = sw.plots.stewart_split(sw.diagnose(FAT, response="bodyfat", scaling=scaling))
    essential, rest, ones = (
        [bar.get_x() + bar.get_width() for bar in bars] for bars in ax.containers
    )
    full = sm.add_constant(X).to_numpy()
    assert essential == pytest.approx([708.843, 564.343, 104.606], abs=5e-4)
    assert [bar.get_x() for bar in ax.containers[1]] == pytest.approx(essential)
    assert ones + rest == pytest.approx(
        np.diag(full.T @ full) * np.diag(np.linalg.inv(full.T @ full))
    )
    assert [each.get_text() for each in ax.get_yticklabels()] == ["Intercept", *X]


def test_infinite_bars_reach_the_edge_and_say_so():
    figure = draw("stewart_split", exact())
    ax = figure.axes[0]
    at_edge = [bar.get_width() + 1 == pytest.approx(ax.get_xlim()[1]) for bar in ax.containers[0]]
    assert at_edge == [True, True, True, False]
    assert words(figure).count("∞ (VIF ∞)") == 3


def test_proportions_are_the_published_ones_weakest_first():
    ax = sw.plots.variance_proportions(sw.diagnose(FAT, response="bodyfat"))
    shares = np.asarray(ax.collections[0].get_array())
    published = [[0.9990, 0.9985, 0.9996, 0.9917], [0.0006, 0.0002, 0.0003, 0.0069]]
    assert shares[:2] == pytest.approx(np.array(published), abs=6e-5)
    assert [each.get_text() for each in ax.get_yticklabels()][:2] == ["▲ 677.4", "18.57"]
    assert ax.yaxis_inverted()


def test_cross_validation_curves_and_minima():
    ax = sw.plots.cross_validation(sw.ridge(FAT, response="bodyfat", lams=[0, 0.1, 1]))
    for (lam, gcv), (_, loo) in zip(line(ax, "GCV"), line(ax, "Leave-one-out"), strict=True):
        hat = 1 / 20 + Z @ inverse(lam) @ Z.T
        residuals = Y - hat @ Y
        assert gcv == pytest.approx(20 * residuals @ residuals / (20 - np.trace(hat)) ** 2)
        assert loo == pytest.approx(np.mean((residuals / (1 - np.diag(hat))) ** 2))
    assert dots(ax)[:, 0] == pytest.approx([0.00108217, 0.00184954], rel=1e-5)
    assert dots(ax)[0, 1] == line(ax, "GCV")[:, 1].min()
    assert ax.get_ylim()[0] < dots(ax)[:, 1].min() < dots(ax)[:, 1].max() < ax.get_ylim()[1]


def test_an_optimum_at_infinity_is_named_and_has_no_dot():
    frame = pd.DataFrame({"a": [-1, -1, 1, 1] * 2, "y": [1, -1, 1, -1, 2, -2, 2, -2.1]})
    figure = draw("cross_validation", frame)
    assert "λ → ∞" in words(figure)
    assert len(dots(figure.axes[0])) == 0


def test_the_least_squares_ellipse_is_where_the_f_test_just_rejects(path):
    ax = sw.plots.ellipses(path, ["thigh", "midarm"], lams=[0, 0.02], level=0.9)
    ols = sm.OLS(Y, sm.add_constant(X)).fit()
    for point in line(ax, "λ = 0 ")[::12]:
        assert ols.f_test((np.eye(4)[2:], point)).pvalue == pytest.approx(0.1)
    gain = (inverse(0.02) @ Z.T)[1:] / (X.std(ddof=0).to_numpy()[1:, None] * np.sqrt(20))
    offsets = line(ax, "λ = 0.02") - gain @ Y
    distances = np.einsum("ij,ij->i", offsets @ np.linalg.inv(ols.scale * gain @ gain.T), offsets)
    assert distances == pytest.approx(2 * 2.668, rel=1e-3)  # the 90% point of F(2, 16)


@settings(derandomize=True, deadline=None)
@given(st.floats(-0.999, 0.999), st.floats(-12, 12), st.floats(0.1, 5))
def test_an_outline_keeps_one_distance_in_any_units(rho, power, radius):
    sd = np.array([10**power, 3.0])
    correlation = np.array([[1, rho], [rho, 1]])
    unit = ellipse_outline(sd, correlation * np.outer(sd, sd), radius) / sd - 1
    assert np.einsum("ij,ij->i", unit @ np.linalg.inv(correlation), unit) == pytest.approx(
        radius**2
    )
    assert np.ptp(unit, axis=0) == pytest.approx(2 * radius, rel=1e-3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", OF_DIAGNOSIS + OF_PATH)
def test_names_stay_text_and_notes_are_printed(name):
    frame = awkward([*NAMES, r"$\nonsense{$"])
    frame.attrs["note"] = "These data are synthetic."
    before = dict(matplotlib.rcParams)
    figure = draw(name, frame)
    assert "Dropped 1 row" in words(figure)
    assert "These data are synthetic." in words(figure)
    assert not any(t.get_parse_math() for t in figure.findobj(Text) if "$x$" in t.get_text())
    assert dict(matplotlib.rcParams) == before


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", OF_DIAGNOSIS + OF_PATH)
@pytest.mark.parametrize(
    ("frame", "model"),
    [(exact(), {}), (exact()[["x", "y"]], {}), (exact()[["x", "z", "y"]], {"intercept": False})],
    ids=["exact", "one predictor", "no intercept"],
)
def test_unusual_models_have_finite_axes(name, frame, model):
    ax = draw(name, frame, **model).axes[0]
    assert ax.has_data()
    assert np.isfinite([*ax.get_xlim(), *ax.get_ylim()]).all()


@pytest.mark.parametrize("name", [*OF_DIAGNOSIS, "ridge_trace", "stewart_trace", "vif_trace"])
def test_hundreds_of_predictors_are_cut_to_the_worst(name):
    frame = awkward([f"v{j}" for j in range(200)], rows=260)
    frame["v199"] = frame["v198"] + 0.01 * frame["v199"] ** 2 / 25
    text = words(draw(name, frame))
    assert "of 200" in text
    assert "v199" in text


def test_given_axes_are_used_and_wrong_input_is_explained(path):
    diagnosis = sw.diagnose(path.design)
    for name in [*OF_DIAGNOSIS, "ridge_trace", "stewart_trace", "cross_validation", "ellipses"]:
        right, wrong = (diagnosis, path) if name in OF_DIAGNOSIS else (path, diagnosis)
        ax = plt.figure().add_subplot()
        assert getattr(sw.plots, name)(right, ax=ax) is ax
        with pytest.raises(sw.StewartError, match="needs the result of"):
            getattr(sw.plots, name)(wrong)
        assert len(plt.get_fignums()) == 1
        plt.close("all")
    with pytest.raises(sw.StewartError, match="Did you mean 'thigh'"):
        sw.plots.ellipses(path, ["triceps", "thig"])
    with pytest.raises(sw.StewartError, match="no residual degrees"):
        sw.plots.ellipses(sw.ridge(FAT.head(4), response="bodyfat"))


@pytest.mark.parametrize("name", [*OF_DIAGNOSIS, "influence", *OF_PATH])
def test_a_figure_for_a_paper_has_its_labels_and_no_title_or_notes(name):
    result = (sw.ridge if name in OF_PATH else sw.diagnose)(
        FAT.mask(FAT.iloc[0] == FAT), "bodyfat ~ thigh + I(thigh**2)"
    )

    def said(**options):
        axes = np.ravel(getattr(sw.plots, name)(result, **options))
        return axes[0].get_title("left"), words(axes[0].figure)

    assert "Dropped" in said()[1]
    title, text = said(labels={"thigh": "Thigh girth"}, title=False, notes=False)
    assert title == ("Intercept" if name == "coefficient_traces" else "")
    assert "Dropped" not in text
    assert "thigh" not in text
    assert ("Thigh girth²" in text) == (name != "cross_validation")
    assert "Costs in $ and $" in said(title="Costs in $ and $")[1]


@pytest.mark.parametrize("name", OF_PATH[:4])
def test_the_marked_lambda_is_named(path, name):
    figure = np.ravel(getattr(sw.plots, name)(path, mark=0.0123, notes=False))[0].figure
    assert "0.0123" in words(figure)


def test_a_rule_is_named_at_its_mark_and_its_key_outlasts_the_notes(path):
    text = words(sw.plots.ridge_trace(path, mark="gcv", rules=True, notes=False).figure)
    assert f"λ = {path.choose('gcv'):.3g} (GCV)" in text
    assert "Kibria" in text
    assert "Scaling" not in text


def test_long_notes_leave_room_for_the_plot_and_still_say_synthetic():
    data = sw.load("nsfh_synthetic")
    constants = pd.DataFrame(1.0, data.index, [f"an_unused_constant_{k}" for k in range(200)])
    padded = data.join(constants)
    padded.attrs = data.attrs
    figure = sw.plots.stewart_split(sw.diagnose(padded)).figure
    figure.draw_without_rendering()
    note = max(figure.findobj(Text), key=lambda text: len(text.get_text()))
    assert "ynthetic" in note.get_text() and "stand in full" in " ".join(note.get_text().split())
    assert note.get_window_extent().y0 >= 0
