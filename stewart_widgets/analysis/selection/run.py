"""The public call."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from stewart_widgets.analysis.inflation import over_factors
from stewart_widgets.analysis.selection.hierarchy import Holds, holds_in
from stewart_widgets.analysis.selection.result import Selection
from stewart_widgets.errors import number_between, respelled, unknown_name
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.inputs.design import Design, as_design
from stewart_widgets.numerics.bounds import VIF_LIMIT
from stewart_widgets.numerics.elimination import Elimination


def _terms_named(design: Design, names: Any) -> set[str]:
    """A name is a term, one of a term's columns, or else a variable that terms use."""
    terms, columns, found = design.terms, design.predictors, set()
    for given in names if isinstance(names, Iterable) and not isinstance(names, str) else [names]:
        name = respelled(str(given), terms)
        own = {t for t in terms if name == t or name in (columns[j] for j in terms[t])}
        using = {term for term, made in design.structure.items() if name in made.variables}
        if not (own or using):
            raise unknown_name("predictor", name, terms)
        found |= own or using
    return found


def _steps(
    design: Design, limit: float, keep: set[str], holds: Holds
) -> Iterator[tuple[str, float]]:
    terms = design.terms
    names, splits = list(terms), over_factors(terms, design.structure)
    position = {term: k for k, term in enumerate(names)}
    held = [[position[part] for part in holds.get(term, ()) if part in terms] for term in names]
    flags = np.array([term in keep for term in names])
    elimination = Elimination(design.model, list(terms.values()), held, flags, splits)
    return ((names[term], vif) for term, vif in elimination.steps(limit))


def _refitted_steps(
    design: Design, limit: float, keep: set[str], holds: Holds
) -> Iterator[tuple[str, float]]:
    """A generalised linear model's VIFs depend on its fit, so each step fits again."""
    while step := next(_steps(design, limit, keep, holds), None):
        yield step
        design = design.without([step[0]])


@documented
def select(
    data: Any,
    formula: str | None = None,
    *,
    response: Any = None,
    weights: Any = None,
    intercept: bool = True,
    family: Any = None,
    offset: Any = None,
    cov: str | None = None,
    cluster: Any = None,
    limit: float = VIF_LIMIT,
    keep: str | Iterable[str] | None = None,
) -> Selection:
    """Drop the term with the largest VIF until none is above `limit`, and show what that cost.

    Exact dependencies go first, and of tied terms the later. A term of several columns goes
    whole, by its GVIF^(1/df) (Fox and Monette 1992). A main effect stays while its interaction
    or power does. The response plays no part in the choice, except through the weights of a
    generalised linear model, which is fitted again at each step.

    Parameters
    ----------
    $model
    $cov
    $cluster
    limit : float, default 10
        The largest VIF that may stay.
    keep : str or list of str, optional
        Terms that are never dropped, such as a treatment and its confounders.

    Returns
    -------
    Selection
        What was `kept` and `dropped` and, with a response, how far the remaining slopes moved.

    Raises
    ------
    $refusal

    See Also
    --------
    diagnose : Says whether anything need be dropped at all.
    stewart_widgets.sklearn.VIFSelector : The same choice in a pipeline; import it by that name.

    References
    ----------
    $fox1992

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> sw.select(sw.load("bodyfat"), response="bodyfat").kept
    ['thigh', 'midarm']
    >>> sw.select(sw.load("bodyfat"), response="bodyfat", keep="triceps").dropped
    ['thigh']
    """
    limit = number_between("limit", limit, 1, math.inf)
    design = as_design(
        data,
        formula,
        response,
        weights,
        intercept,
        family=family,
        offset=offset,
        cov=cov,
        cluster=cluster,
    )
    design.require_fit()
    wanted = set() if keep is None else _terms_named(design, keep)
    kept, holds = tuple(term for term in design.terms if term in wanted), holds_in(design)
    steps = (_refitted_steps if design.family else _steps)(design, limit, wanted, holds)
    return Selection(design, limit, kept, dict(steps), holds)
