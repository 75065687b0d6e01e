"""An exercise's Markdown as HTML. Its mathematics becomes MathML, which browsers set unaided."""

from collections.abc import Sequence
from functools import lru_cache

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

SCROLLER = '<div class="scroll sw-scroll" tabindex="0" role="group" aria-label="Table">'

_mathml = lru_cache(maxsize=4096)(convert)


def _formula(_: object, tokens: Sequence[Token], position: int, *__: object) -> str:
    # As a superscript, a prime that is raised already would sit too high.
    return _mathml(tokens[position].content.replace("'", "′"))


_MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)
_MARKDOWN.add_render_rule("math_inline", _formula)


@lru_cache(maxsize=256)
def prose_html(markdown: str) -> str:
    """For the exercises' own text only: HTML in it passes through.

    >>> "<msup><mi>r</mi><mn>2</mn></msup>" in prose_html("Take $r^2$.")
    True
    """
    html = _MARKDOWN.render(markdown)
    return html.replace("<table>", SCROLLER + "<table>").replace("</table>", "</table></div>")
