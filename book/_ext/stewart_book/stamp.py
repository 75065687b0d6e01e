"""What a build was made from, so that the tests can tell whether it is current.

Only a whole build, from nothing and with no warning, is stamped. A later one skips the pages that
have not changed, so it can hide their warnings, and keeps the pages that have been deleted.
"""

import json
from pathlib import Path

from sphinx.application import Sphinx

from stewart_book.execution import file_fingerprint, installed_versions

NAME = "made-from.json"  # beside the folder of pages


def _files(source: Path) -> list[str]:
    config = source.parent / "_config.yml"
    return [*file_fingerprint(source), f"{config}@{config.stat().st_mtime_ns}"]


def is_current(pages: Path, source: Path) -> bool:
    """Packages may have been added since, as `make test` adds some to those of `make html`."""
    stamp = pages.parent / NAME
    if not (stamp.is_file() and pages.is_dir()):
        return False
    files, versions = json.loads(stamp.read_bytes())
    return files == _files(source) and set(versions) <= set(installed_versions())


def stamp_when_finished(app: Sphinx) -> None:
    if app.builder.name != "html" or app.config.stewart_chapter or any(app.outdir.iterdir()):
        return
    stamp = app.outdir.parent / NAME
    stamp.unlink(missing_ok=True)
    made_from = json.dumps([_files(Path(app.srcdir)), installed_versions()])

    def write(app: Sphinx, error: Exception | None) -> None:
        if not (error or app._warncount):
            stamp.write_text(made_from, encoding="utf-8")

    if not app.env.all_docs:
        app.connect("build-finished", write, priority=900)


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", stamp_when_finished, priority=0)
