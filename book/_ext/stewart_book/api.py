"""In the API reference, describe each attribute once: in its class's own list."""

from typing import Any

from sphinx.application import Sphinx


def skip_attributes(app: Sphinx, what: str, name: str, member: Any, *_: Any) -> bool | None:
    return None if callable(member) else True


def setup(app: Sphinx) -> None:
    app.connect("autodoc-skip-member", skip_attributes)
