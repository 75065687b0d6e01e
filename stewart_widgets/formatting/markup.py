"""Summaries and tables as HTML. Every piece of text passes through `escaped`."""

import html
from functools import cache
from pathlib import Path

from stewart_widgets.formatting.tables import Cell, Summary, Table

SCROLLING = Path(__file__).with_name("scrolling.css")


@cache
def table_style() -> str:
    sheets = SCROLLING, Path(__file__).with_name("tables.css")
    return "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def escaped(text: str) -> str:
    # MathJax does not pair delimiters across elements, so "$x$" stays a name.
    return html.escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def _cell_html(cell: Cell) -> str:
    flag = f' class="sw-{cell.flag}"' if cell.flag else ""
    text = escaped(cell.text)
    # Bold survives where an untrusted notebook loses its style sheet.
    return (
        f"<td{flag}><b>{text}</b></td>"
        if cell.flag in ("moderate", "severe")
        else f"<td{flag}>{text}</td>"
    )


def table_html(table: Table) -> str:
    head = "".join(
        f'<th scope="col">{escaped(name)}</th>' for name in (table.corner, *table.header)
    )
    body = "".join(
        f'<tr><th scope="row">{escaped(label)}</th>{"".join(map(_cell_html, row))}</tr>'
        for label, row in table.rows()
    )
    notes = "".join(f'<p class="sw-note">{escaped(note)}</p>' for note in table.notes)
    return (
        '<div class="sw-table"><div class="sw-scroll" tabindex="0">'
        f"<table><caption>{escaped(table.title)}</caption>"
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>{notes}</div>"
    )


def summary_html(summary: Summary) -> str:
    parts = [
        f'<p class="sw-title"><b>{escaped(summary.title)}</b></p>',
        *(f'<p class="sw-record">{escaped(text)}</p>' for text in summary.record),
        *(f"<p>{escaped(text)}</p>" for text in summary.paragraphs),
        *(f'<p class="sw-equation">{escaped(text)}</p>' for text in summary.equations),
        *map(table_html, summary.tables),
        *(f'<p class="sw-note">{escaped(text)}</p>' for text in summary.notes),
    ]
    return f'<style>{table_style()}</style><div class="stewart-result">{"".join(parts)}</div>'
