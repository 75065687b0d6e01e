"""Controls. Each names the action that it sends, with any arguments, as JSON in `data-do`."""

import html
import json
from collections.abc import Iterable, Sequence
from typing import Any

from stewart_widgets.formatting.markup import escaped

Action = Sequence[Any]


def attributes(**values: Any) -> str:
    """True is an attribute with no value; False and None are none."""
    return "".join(
        f" {name.rstrip('_').replace('_', '-')}"
        + ("" if value is True else f'="{html.escape(str(value))}"')
        for name, value in values.items()
        if value is not None and value is not False
    )


def tag(name: str, /, *children: str, **values: Any) -> str:
    """`children` are markup."""
    return f"<{name}{attributes(**values)}>{''.join(children)}</{name}>"


def text(name: str, words: str, /, **values: Any) -> str:
    return tag(name, escaped(words), **values)


def row(*children: str) -> str:
    return tag("div", *children, class_="row")


def card(title: str, *children: str, **values: Any) -> str:
    return tag("section", text("h3", title), *children, **{"class_": "card"} | values)


def hint(words: str) -> str:
    return text("p", words, class_="hint")


def scrolled(table: str, name: str) -> str:
    return tag("div", table, class_="scroll sw-scroll", tabindex=0, role="group", aria_label=name)


def button(label: str, action: Action, **values: Any) -> str:
    return text("button", label, type="button", data_do=json.dumps(action), **values)


def select(options: Iterable[tuple[str, Any]], chosen: Any, action: Action, **values: Any) -> str:
    """The chosen option's value is sent as the action's last argument."""
    listing = (
        tag("option", html.escape(label), value=json.dumps(value), selected=value == chosen)
        for label, value in options
    )
    return tag("select", *listing, data_do=json.dumps(action), **values)


def entry(action: Action, **values: Any) -> str:
    return f"<input{attributes(data_do=json.dumps(action), **values)}>"


def checkbox(label: str, checked: bool, action: Action) -> str:
    box = entry(action, type="checkbox", checked=checked)
    return tag("label", box, text("span", label), class_="check")


def field(label: str, control: str) -> str:
    return tag("label", text("span", label), control, class_="field")
