"""What this book needs beyond Jupyter Book. Each module is a small Sphinx extension."""

from sphinx.application import Sphinx

MODULES = (
    "api",
    "citations",
    "execution",
    "exercises",
    "outputs",
    "downloads",
    "repository",
    "settings",
    "stamp",
    "theme",
)


def setup(app: Sphinx) -> None:
    for module in MODULES:
        app.setup_extension(f"{__name__}.{module}")
