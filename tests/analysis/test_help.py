"""What a user reads after `sw.diagnose?`, and is offered after `fit.`."""

import ast
import inspect
import pydoc
import re
import subprocess
import sys
from functools import reduce

import pytest
from IPython.core.completer import IPCompleter, provisionalcompleter
from IPython.core.oinspect import Inspector
from numpydoc.docscrape import NumpyDocString
from numpydoc.validate import validate

import stewart_widgets as sw
import stewart_widgets.sklearn
from stewart_widgets import classroom
from stewart_widgets.datasets.bundled import DATASETS

# numpydoc and IPython read every member of a widget's class.
pytestmark = pytest.mark.filterwarnings("ignore:Widget.*is deprecated")


def sections(public):
    return NumpyDocString(inspect.getdoc(public))


def members(owner):
    """The attributes and methods that a class's docstring lists, each with its type."""
    found = sections(owner)
    return {each.name: each.type for each in [*found["Attributes"], *found["Methods"]]}


def named(path):
    return reduce(getattr, path.split("."), sw)


NAMES = [
    *(name for name in sw.__all__ if name != "plots"),
    *(f"plots.{name}" for name in sw.plots.__all__),
    *(f"classroom.{name}" for name in classroom.__all__),
    "sklearn.VIFSelector",
]
CLASSES = [name for name in NAMES if inspect.isclass(named(name)) and name != "StewartError"]
# Under its first name, each method that the package itself defines.
METHODS = list(
    {
        inspect.getdoc(method): f"{name}.{each.name}"
        for name in reversed(CLASSES)
        for each in sections(named(name))["Methods"]
        if (method := getattr(named(name), each.name)).__module__.startswith("stewart_widgets")
        and each.name != "close"  # ipywidgets' own, extended
    }.values()
)
CALLS = [name for name in [*NAMES, *METHODS] if name != "StewartError"]


def is_only_returned(public):
    return inspect.isclass(public) and not sections(public)["Parameters"]


@pytest.mark.parametrize("name", [*NAMES, *METHODS])
def test_numpydoc_finds_no_fault(name):
    waived = set()
    if name in METHODS:
        waived |= {"ES01", "SA01"}  # no extended summary or See Also: its class has both
    if is_only_returned(named(name)):
        waived |= {"PR01"}  # no Parameters, since users never call its constructor
    faults = validate(f"stewart_widgets.{name}")["errors"]
    assert [fault for fault in faults if fault[0] not in waived] == []


@pytest.mark.parametrize("name", CALLS)
def test_help_stands_alone_and_states_the_true_defaults(name):
    public = named(name)
    assert not re.search(r"[Aa]s for `|\$\w", inspect.getdoc(public))
    parameters = inspect.signature(public).parameters
    for each in sections(public)["Parameters"]:
        default = parameters[each.name.lstrip("*")].default
        if stated := each.type.partition(", default ")[2]:
            assert ast.literal_eval(stated) == default, each.name
        elif each.type.endswith(", optional"):
            assert default in (None, (), "") or repr(default) == "<factory>", each.name
        else:
            assert default is inspect.Parameter.empty, each.name


@pytest.mark.parametrize("name", [*NAMES, *METHODS])
def test_see_also_names_what_exists(name):
    scopes = ["", name.rpartition(".")[0] + "."]
    for others, _ in sections(named(name))["See Also"]:
        for other, _ in others:
            paths = {scope + other.removeprefix("stewart_widgets.") for scope in scopes}
            assert paths & {*NAMES, *(f"{c}.{m}" for c in CLASSES for m in members(named(c)))}


@pytest.mark.parametrize("name", CALLS)
def test_signatures_hold_only_names_and_defaults(name):
    public = named(name)
    info = Inspector(theme_name="nocolor").info(public, oname="f")
    shown = info["init_definition"] if inspect.isclass(public) else info["definition"]
    assert not re.search(r"[:|]|->|\*args", shown)
    assert not is_only_returned(public) or shown == "f()"


def test_load_lists_every_data_set():
    assert re.findall(r'- "(\w+)"', inspect.getdoc(sw.load)) == list(DATASETS)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """A function from a class's name to one of its objects, as a user would get it."""
    design = sw.Design(sw.load("bodyfat"), response="bodyfat")
    diagnosis, fit, path = sw.diagnose(design), sw.ols(design), sw.ridge(design)
    sim, course = sw.simulate(2_000, p=4), tmp_path_factory.mktemp("course")
    classroom.make(["007"], course, exercises="nudge")
    problem = classroom.practice("two-predictors")
    results = [
        *(design, diagnosis, diagnosis.verdict, diagnosis.dependencies[0], diagnosis.thresholds),
        *(fit, fit.contrast("triceps + thigh"), path, path.at(0.02), sw.pcr(design, components=2)),
        *(sw.compare(design, components=2), sw.select(design), sim, sw.methods(fit)),
        *(problem, problem.check(vif=1)["vif"], *classroom.select("nudge")),
        *(classroom.Student("007"), classroom.grade(course, course / "students")),
    ]
    ready = {type(each): each for each in results}
    arguments = {
        "RidgeExplorer": [design],
        "PropositionLab": [1, design],
        "ThresholdExplorer": [sim],
    }
    return lambda name: (
        ready[named(name)] if named(name) in ready else named(name)(*arguments.get(name, []))
    )


def offered(value):
    return {name for name in dir(value) if not name.startswith("_")}


@pytest.mark.parametrize("name", [name for name in CLASSES if name != "sklearn.VIFSelector"])
def test_an_object_lists_just_what_its_docstring_does_with_those_types(name, example):
    result, documented = example(name), members(named(name))
    assert offered(result) == documented.keys()
    for member, stated in documented.items():
        value = getattr(result, member)
        if stated:
            kinds = ["None"] if value is None else [each.__name__ for each in type(value).__mro__]
            assert {*kinds} & {each.split()[0] for each in stated.split(" or ")}, member
        else:
            assert callable(value)
    for each in [*sections(named(name))["Attributes"], *sections(named(name))["Methods"]]:
        assert each.desc, each.name


@pytest.mark.parametrize("use_jedi", [True, False])
def test_tab_offers_a_fit_one_name_for_its_coefficients(example, use_jedi):
    completer = IPCompleter(namespace={"fit": example("RidgeFit")}, use_jedi=use_jedi)
    with provisionalcompleter():
        found = {each.text.rpartition(".")[2] for each in completer.completions("fit.coe", 7)}
    assert found == {"coef"}


def test_help_on_a_result_leaves_out_its_internals():
    page = pydoc.plaintext.document(sw.RidgeFit)
    assert "vif_marquardt" in page
    assert not re.search(r"\b(stewart_values|shrinkage|at_zero|__dataclass_fields__)\b", page)


def test_a_subclass_lists_what_it_adds():
    class Survey(sw.Design):
        def waves(self):
            return 3

    assert offered(Survey(sw.load("bodyfat"))) == {"waves", *members(sw.Design)}


def test_the_package_works_without_docstrings():
    code = "import stewart_widgets as sw; print('vif' in dir(sw.diagnose(sw.load('hald'))))"
    assert subprocess.check_output([sys.executable, "-OO", "-B", "-c", code], text=True) == "True\n"


def test_habits_from_other_packages_lead_somewhere():
    fat = sw.load("bodyfat")
    fit = sw.ols(fat, response="bodyfat")
    assert (repr(fit.summary()), fit.summary()._repr_html_()) == (repr(fit), fit._repr_html_())
    with pytest.raises(sw.StewartError, match=r"not Selection\. Pass its \.design"):
        sw.ols(sw.select(fat, response="bodyfat"))
