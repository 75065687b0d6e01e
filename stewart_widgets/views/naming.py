"""A model's names as a paper prints them: the user's labels, and no Python."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from stewart_widgets.errors import StewartError, unknown_name
from stewart_widgets.formatting.numbers import superscript
from stewart_widgets.formatting.tables import Cell, Table
from stewart_widgets.inputs.design import Design

Labels = Mapping[Any, str]

_QUOTED = re.compile(r"`([^`]*)`")
_OTHER_CONTRASTS = re.compile(r"contr\.(?!treatment)|\b(Sum|Helmert|Diff|Poly)\b")
_FACTORS = {"C", "factor", "relevel"}
_WORDS = {"center": "centred", "scale": "standardised", "standardize": "standardised"}


def design_of(result: Any) -> Design | None:
    """The Design that has every name in a result; None for a frame, whatever its columns."""
    found = (getattr(result, "original", None), getattr(result, "design", None), result)
    return next((each for each in found if isinstance(each, Design)), None)


def _grouped(node: ast.expr) -> str:
    return ast.unparse(node) if isinstance(node, ast.Name | ast.Call) else f"({ast.unparse(node)})"


class _Readable(ast.NodeTransformer):
    """Turns each part of an expression that has a plainer form into a name with that text."""

    def __init__(self, labels: Mapping[str, str], quoted: Sequence[str]) -> None:
        self._labels, self._quoted = labels, {f"_q{k}_": name for k, name in enumerate(quoted)}

    def visit_Name(self, node: ast.Name) -> ast.expr:
        name = self._quoted.get(node.id, node.id)
        return ast.Name(self._labels.get(name, name))

    def visit_Call(self, node: ast.Call) -> ast.expr:
        function = re.sub(r"^(np|numpy)\.", "", ast.unparse(node.func))
        first, alone = next(iter(node.args), None), len(node.args) + len(node.keywords) == 1
        if function == "Q" and isinstance(first, ast.Constant):
            return self.visit_Name(ast.Name(str(first.value)))
        is_factor = function in _FACTORS and not _OTHER_CONTRASTS.search(ast.unparse(node))
        if first and (is_factor or function == "I"):
            return self.visit(first)
        if first and alone and function in _WORDS:
            return ast.Name(f"{_grouped(self.visit(first))} ({_WORDS[function]})")
        called = self.visit(node.func) if "." in function else ast.Name(function)
        return ast.Call(called, [self.visit(each) for each in node.args], node.keywords)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        left, right = self.visit(node.left), self.visit(node.right)
        if isinstance(node.op, ast.Pow) and (power := ast.unparse(node.right)).isdigit():
            return ast.Name(_grouped(left) + superscript(power))
        return ast.BinOp(left, node.op, right)


class Naming:
    """Calling it gives the printed form of a variable, a term or a column.

    A variable's label carries into its powers, levels and interactions. With no `design`, a name
    changes only if a label applies to it.
    """

    def __init__(self, labels: Labels | None, design: Design | None = None) -> None:
        if not isinstance(labels, Mapping | None):
            raise StewartError(
                'labels must be a dict, such as {"educ": "Years of schooling"}, not '
                f"{labels!r}. The key for LaTeX's \\ref is label=."
            )
        self._labels = {str(name): str(text) for name, text in (labels or {}).items()}
        self._structure = design.structure if design else {}
        self._variables = design.variables if design else set()
        self._printed: dict[str, str] = {}
        self._guessing = design is None
        if design is not None:
            self._adopt(design)

    def _adopt(self, design: Design) -> None:
        columns, found = design.predictors, {}
        for term, positions in design.terms.items():
            factors = self._structure[term].factors
            found[term] = self._labels.get(term) or " × ".join(self._factors(factors))
            found |= {columns[j]: self._column(columns[j], term, factors) for j in positions}
        # Names that differ only in their Python, as log(x) and np.log(x) do, stay as they are.
        uses = Counter(found[name] for name in columns)
        given = self._labels.values()
        for name in (name for name in columns if uses[found[name]] > 1):
            if found[name] in given:
                raise StewartError(f"labels gives two of the columns the name {found[name]!r}.")
            found[name] = name
        self._printed = found
        if design.response:
            self._printed.setdefault(design.response, self._factor(design.response))
        self.require_used([*self._printed, *self._variables, *design.coefficient_labels])

    def require_used(self, names: Iterable[str]) -> None:
        """One dict may serve many tables, but one that fits none of the `names` is a mistake."""
        known, keys = list(dict.fromkeys(names)), "|".join(map(re.escape, self._labels))
        if keys and not re.search(rf"(?<!\w)({keys})(?!\w)", "\n".join(known)):
            raise unknown_name("name to label", next(iter(self._labels)), known)

    def __call__(self, name: str) -> str:
        if name in self._labels or name in self._printed or not self._guessing:
            return self._labels.get(name) or self._printed.get(name, name)
        if not any(key in name for key in self._labels):
            return name
        factors = re.sub(r"\[.*?\]+(?=:|$)", "", name).split(":")
        labelled = self._column(name, name, factors)
        return name if labelled == Naming(None)._column(name, name, factors) else labelled

    def table(self, table: Table) -> Table:
        """With the names in its labels, headings and cells as they are printed."""
        if not (self._labels or self._printed):
            return table
        # Where the rows are variables, a heading such as "p" is not the variable p.
        header = table.header if table.corner in ("variable", "term") else map(self, table.header)
        columns = [[*map(self._listing, column)] for column in table.columns]
        return replace(table, labels=[*map(self, table.labels)], header=[*header], columns=columns)

    def _listing(self, cell: Cell) -> Cell:
        if cell.value is not None:
            return cell
        is_name = self(cell.text) != cell.text
        parts = [cell.text] if is_name else re.split("(, | and )", cell.text)
        return cell._replace(text="".join(map(self, parts)))

    def _factors(self, factors: Sequence[str]) -> list[str]:
        return [self._factor(each, in_product=len(factors) > 1) for each in factors]

    def _factor(self, text: str, *, in_product: bool = False) -> str:
        """One factor of a term, such as ``I(x**2)`` or ``C(region)``."""
        if text in self._labels or text in self._variables:
            return self._labels.get(text, text)
        quoted = _QUOTED.findall(text)
        try:
            tree = ast.parse(_QUOTED.sub(lambda m: f"_q{quoted.index(m[1])}_", text), mode="eval")
        except (SyntaxError, ValueError):
            return text
        if not isinstance(tree.body, ast.Call | ast.BinOp | ast.Compare):
            return text
        readable = _Readable(self._labels, quoted).visit(tree.body)
        return (_grouped if in_product else ast.unparse)(readable).replace(" * ", " × ")

    def _column(self, name: str, term: str, factors: Sequence[str]) -> str:
        if name in self._labels:
            return self._labels[name]
        pattern = ":".join(rf"{re.escape(each)}(?:\[(.*)\])?" for each in factors)
        if not (match := re.fullmatch(pattern, name, re.DOTALL)):
            return name
        levels = [level and level.removeprefix("T.") for level in match.groups()]
        if term in self._labels:
            return ": ".join(filter(None, [self._labels[term], ", ".join(filter(None, levels))]))
        return " × ".join(
            each + (f": {level}" if level else "")
            for each, level in zip(self._factors(factors), levels, strict=True)
        )


AS_WRITTEN = Naming(None)
