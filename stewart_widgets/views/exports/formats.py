"""The public calls: a result as a string in one format, or as a file named by its ending."""

import importlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from stewart_widgets.errors import StewartError
from stewart_widgets.formatting.docstrings import documented
from stewart_widgets.formatting.markup import summary_html
from stewart_widgets.formatting.page import page_html
from stewart_widgets.formatting.tables import Summary
from stewart_widgets.saving import refuse_existing, write_file
from stewart_widgets.views.exports.contents import Exportable, numeric_labels, summary_of
from stewart_widgets.views.exports.latex import default_label, summary_latex
from stewart_widgets.views.exports.markdown import summary_markdown
from stewart_widgets.views.exports.options import Options
from stewart_widgets.views.exports.spreadsheets import summary_csv, summary_xlsx
from stewart_widgets.views.naming import Labels


def _html_document(summary: Summary) -> str:
    return page_html(summary.title or "Table", summary_html(summary))


def _latex(summary: Summary, options: Options, name: str = "") -> str:
    title = summary.tables[0].title if summary.tables else ""
    return summary_latex(
        summary, options.label or (default_label(name or title) if title else None)
    )


def _word(summary: Summary) -> bytes:
    return importlib.import_module(f"{__package__}.word").summary_docx(summary)


_DOCUMENTS: dict[str, Callable[[Summary], str | bytes]] = {
    ".docx": _word,
    ".html": _html_document,
    ".md": summary_markdown,
}
_SPREADSHEETS = {".csv": summary_csv, ".xlsx": summary_xlsx}
_ENDINGS = [".tex", *_DOCUMENTS, *_SPREADSHEETS]


@documented
def export(
    result: Exportable,
    path: str | os.PathLike[str],
    overwrite: bool = False,
    *,
    labels: Labels | None = None,
    caption: str | None = None,
    label: str | None = None,
    interval: float | bool | None = None,
    stars: bool = True,
    decimals: int | None = None,
    full: bool | None = None,
    table: int | None = None,
) -> Path:
    r"""Save a result as a table for a paper, in the format that the file's ending names.

    The result of `ols`, `compare` or `diagnose` is one table: estimates, standard errors, VIF
    and k². Any other result is saved as it displays. The notes name the standard errors, and all
    that was left out of the data.

    Parameters
    ----------
    $exported
    path : str or path
        Ends in ``.tex``, ``.docx``, ``.html``, ``.md``, ``.csv`` or ``.xlsx``. The last two hold
        unrounded numbers. CSV has the tables one under another and the notes at the foot; Excel
        has a sheet for each table and one of notes.
    $overwrite
    $labels
    caption : str, optional
        Of the first table.
    label : str, optional
        The key for LaTeX's ``\ref``; by default ``tab:`` and the file's name.
    interval : float, optional
        A level such as 0.95, for confidence intervals in place of standard errors.
    stars : bool, default True
        Whether the table of estimates marks p-values.
    decimals : int, optional
        Of the estimates. By default three, or more where a standard error needs them.
    full : bool, optional
        Add the verdict and all the diagnostic tables. A diagnosis saved as a spreadsheet has
        them unless this is False.
    table : int, optional
        Only this table of the result's display, counted from 1.

    Returns
    -------
    pathlib.Path
        The file that was written.

    Raises
    ------
    StewartError
        If the ending names no format, the file is already there and `overwrite` is false, or an
        option does not suit the result.

    See Also
    --------
    methods : The paragraph that goes with the table.
    to_latex, to_markdown, to_html : The same table, as a string.

    Examples
    --------
    >>> import tempfile
    >>> import stewart_widgets as sw
    >>> estimates = sw.compare(sw.load("bodyfat"), response="bodyfat", lam=0.02, components=2)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sw.export(estimates, f"{folder}/estimates.xlsx").name
    'estimates.xlsx'
    """
    if not isinstance(path, str | os.PathLike):
        raise StewartError(f"path must be a file name, not a {type(path).__name__}.")
    ending = Path(path).suffix.lower()
    if ending not in _ENDINGS:
        endings = ", ".join(_ENDINGS)
        raise StewartError(f"{Path(path).name!r} names no format. End it in one of {endings}.")
    refuse_existing(path, overwrite=overwrite)
    options = Options(
        labels, caption, label, interval, stars, decimals, full, table, ending in _SPREADSHEETS
    )
    summary = summary_of(result, options)
    content: str | bytes
    if ending in _SPREADSHEETS:
        content = _SPREADSHEETS[ending](summary, numeric_labels(result))
    elif ending in _DOCUMENTS:
        content = _DOCUMENTS[ending](summary)
    else:
        content = _latex(summary, options, Path(path).stem)
    return write_file(path, content, overwrite=overwrite)


@documented
def to_latex(result: Exportable, **options: Any) -> str:
    r"""Write a result as LaTeX for a document that loads booktabs.

    A long or wide table also needs longtable. Characters that pdflatex cannot set, such as
    Chinese, show as their codes there, and as themselves in XeLaTeX or LuaLaTeX.

    Parameters
    ----------
    $exported
    $export_options

    Returns
    -------
    str
        The tables and their notes, with no preamble.

    Raises
    ------
    $bad_export

    See Also
    --------
    export : Saves it to a file.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> vif = sw.diagnose(sw.load("bodyfat"), response="bodyfat").vif
    >>> print(next(line for line in sw.to_latex(vif).splitlines() if "thigh" in line))
    thigh & 564.3 \\
    """
    chosen = Options(**options)
    return _latex(summary_of(result, chosen), chosen)


@documented
def to_markdown(result: Exportable, **options: Any) -> str:
    """Write a result as Markdown with pipe tables.

    It holds the table that `export` would save.

    Parameters
    ----------
    $exported
    $export_options

    Returns
    -------
    str
        The tables and their notes.

    Raises
    ------
    $bad_export

    See Also
    --------
    export : Saves it to a file.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> print(sw.to_markdown(sw.diagnose(sw.load("bodyfat"), response="bodyfat").vif), end="")
    |  | vif |
    | :-- | --: |
    | triceps | 708.8 |
    | thigh | 564.3 |
    | midarm | 104.6 |
    """
    return summary_markdown(summary_of(result, Options(**options)))


@documented
def to_html(result: Exportable, **options: Any) -> str:
    """Write a result as a fragment of HTML with its own styles.

    It holds the table that `export` would save.

    Parameters
    ----------
    $exported
    $export_options

    Returns
    -------
    str
        HTML for a page of your own, or for ``IPython.display.HTML``.

    Raises
    ------
    $bad_export

    See Also
    --------
    export : Saves it to a file.
    report_html : A whole report, with figures.

    Examples
    --------
    >>> import stewart_widgets as sw
    >>> "<td>708.8</td>" in sw.to_html(sw.diagnose(sw.load("bodyfat"), response="bodyfat").vif)
    True
    """
    return summary_html(summary_of(result, Options(**options)))
