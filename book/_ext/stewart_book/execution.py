"""Which chapters run, when they run again, and the kernel they run in."""

import json
import os
import re
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

KERNEL_SETTINGS = {"InlineBackend": {"figure_formats": ["retina"]}}
EVAL_ROLE = re.compile(r"\{eval\}`[^`]*`")


def file_fingerprint(other: Path) -> list[str]:
    """When each file last changed, in the package, its data and the `other` folder."""
    package = Path(find_spec("stewart_widgets").origin).parent
    return sorted(
        f"{path}@{path.stat().st_mtime_ns}"
        for folder in (package, package.parent / "data", other)
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    )


def installed_versions() -> list[str]:
    return sorted({f"{installed.name}=={installed.version}" for installed in distributions()})


def find_stale_pages(app: Sphinx, env: object, *_: set[str]) -> set[str]:
    """A chapter's results depend on more than its own text."""
    fingerprint = [*file_fingerprint(Path(__file__).parent), *installed_versions()]
    if getattr(env, "stewart_fingerprint", None) == fingerprint:
        return set()
    env.stewart_fingerprint = fingerprint
    chapter = app.config.stewart_chapter
    return env.found_docs & {chapter} if chapter else env.found_docs


def isolate_kernel(app: Sphinx) -> None:
    """Keep the builder's IPython start-up files and plotting backend out of the book."""
    profile = Path(app.outdir).parent / "ipython" / "profile_default"
    profile.mkdir(parents=True, exist_ok=True)
    (profile / "ipython_config.json").write_text(json.dumps(KERNEL_SETTINGS), encoding="utf-8")
    os.environ["IPYTHONDIR"] = str(profile.parent)
    os.environ.pop("MPLBACKEND", None)
    os.environ["STEWART_WIDGETS"] = "page"


def run_only_the_chosen_chapter(app: Sphinx, config: Config) -> None:
    """The other pages are still read, so that links to them resolve."""
    if config.stewart_chapter:
        chosen = Path(app.srcdir) / f"{config.stewart_chapter}.md"
        if not chosen.exists():
            raise SystemExit(f"There is no chapter {chosen}.")
        others = set(Path(app.srcdir).rglob("*.md")) - {chosen}
        config.nb_execution_excludepatterns = sorted(path.as_posix() for path in others)
        # A page that is not run has no kernel to name its language.
        config.suppress_warnings = [*config.suppress_warnings, "myst-nb.lexer"]


def blank_values_of_other_chapters(app: Sphinx, docname: str, source: list[str]) -> None:
    if app.config.stewart_chapter not in ("", docname):
        source[0] = EVAL_ROLE.sub("…", source[0])


def setup(app: Sphinx) -> None:
    app.add_config_value("stewart_chapter", os.environ.get("STEWART_CHAPTER", ""), "env")
    app.connect("config-inited", run_only_the_chosen_chapter)
    app.connect("builder-inited", isolate_kernel)
    app.connect("env-get-outdated", find_stale_pages)
    app.connect("source-read", blank_values_of_other_chapters)
