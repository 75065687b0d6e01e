"""Corrections to what Jupyter Book's own extensions put on a page."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx_exercise.nodes import solution_node

from stewart_widgets.formatting.markup import SCROLLING

LONGEST_UNBROKEN = 22  # characters of TeX
NESTING = re.compile(r"([{(]|\\left\b|\\begin\b)|([})]|\\right\b|\\end\b)")
BEFORE_EQUALS = re.compile(r"\s(?==\s)")
BEFORE_OPERATOR = re.compile(r"\s(?=(?:[-+]|\\times)\s)|(?<=\))(?=/\()|\\,(?=\()")
# TeX would take an operator that starts a formula for a sign, and leave no space after it.
LEADING_OPERATOR = re.compile(r"^([-+/]|\\times)")


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """The book has no use for Thebe, whose script declares its constants twice on every page."""
    context["script_files"] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename} {script.attributes.get('body')}"
    ]


def unlink_solution_titles(app: Sphinx, doctree: nodes.document, _: str) -> None:
    """A click on a solution's bar should open it, and not jump back to the exercise."""
    for solution in doctree.findall(solution_node):
        for link in list(solution[0].findall(nodes.reference)):
            link.parent.replace(link, link.children)


def _cut(tex: str, places: re.Pattern[str]) -> list[str]:
    """A long formula, cut at each of these places that is in no group or bracket."""
    pieces, start = [], 0
    for place in places.finditer(tex) if len(tex) > LONGEST_UNBROKEN else ():
        piece = tex[start : place.start()]
        if not sum(1 if opens else -1 for opens, _ in NESTING.findall(piece)):
            pieces.append(piece)
            start = place.end()
    return [*pieces, tex[start:]]


def let_equations_wrap(app: Sphinx, doctree: nodes.document) -> None:
    """MathJax never breaks a formula in a line of text, so a phone would cut off its result."""
    for formula in list(doctree.findall(nodes.math)):
        sides = _cut(formula.astext(), BEFORE_EQUALS)
        first, *rest = (piece for side in sides for piece in _cut(side, BEFORE_OPERATOR))
        spaced = [nodes.math(first, first)]
        for piece in rest:
            tex = LEADING_OPERATOR.sub(r"{\1}\\:", piece)
            spaced += [nodes.Text(" "), nodes.math(tex, tex)]
        if rest:
            formula.parent.replace(formula, spaced)


def add_scrolling_cue(app: Sphinx) -> None:
    app.config.html_static_path.append(str(SCROLLING))
    app.add_css_file(SCROLLING.name)


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", add_scrolling_cue)
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("doctree-read", let_equations_wrap)
    app.connect("doctree-resolved", unlink_solution_titles)
