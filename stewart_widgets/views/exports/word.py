"""Summaries as Word documents, with tables ruled as journals rule them."""

import io
from collections.abc import Sequence
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor

from stewart_widgets import limits
from stewart_widgets.formatting.tables import MARKS, Cell, Summary, Table
from stewart_widgets.formatting.text import printable
from stewart_widgets.views.exports.contents import is_prose
from stewart_widgets.views.exports.printed import (
    from_point,
    hanging,
    is_crowded,
    number_and_stars,
    panels,
    self_contained,
    widths,
)

# In points: the line between margins of an inch, and Word's padding on the two sides of a cell.
MARGIN, LINE, PADDING = 72, 468, 10.8
SIZES = {"Table Text": 10, "Table Text Small": 8.5}


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})


def _document() -> Any:
    document: Any = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    normal, caption = document.styles["Normal"], document.styles["Caption"]
    normal.font.name, normal.font.size = "Times New Roman", Pt(11)
    caption.font.size, caption.font.color.rgb = Pt(11), RGBColor(0, 0, 0)
    caption.paragraph_format.keep_with_next = True
    caption.paragraph_format.space_before, caption.paragraph_format.space_after = Pt(12), Pt(4)
    document.sections[0].left_margin = document.sections[0].right_margin = Pt(MARGIN)
    for name, size in (*SIZES.items(), ("Table Note", 9)):
        before, after = (1, 1) if name in SIZES else (4, 10)
        style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.size = normal, Pt(size)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    return document


def _caption(document: Any, title: str, number: int) -> None:
    """The number is a field, so it follows those of the paper that the table is pasted into."""
    paragraph = document.add_paragraph("Table ", "Caption")
    field = _element("fldSimple", instr=r"SEQ Table \* ARABIC")
    field.append(paragraph.add_run(str(number))._r)
    paragraph._p.append(field)
    paragraph.add_run(f". {printable(title)}")


def _rule(row: Any, *sides: str) -> None:
    for cell in row.cells:
        borders = _element("tcBorders")
        borders.extend(_element(side, val="single", sz="6", color="000000") for side in sides)
        cell._tc.get_or_add_tcPr().append(borders)


class _Numbers:
    """A column that is `width` points wide, lined up on its decimal points."""

    def __init__(self, column: Sequence[Cell], width: float, size: float) -> None:
        self._width, self._size = width, size
        self._tail = max(map(from_point, column), default=0)
        self._stars = max(map(hanging, column), default=0)

    def align(self, paragraph: Any, cell: Cell) -> None:
        if cell.value is not None and "." in cell.text:
            # In a table, a decimal stop needs no tab in the text.
            point = Pt(self._width - self._size * self._tail)
            paragraph.tab_stops.add_tab_stop(point, WD_TAB_ALIGNMENT.DECIMAL)
        else:  # Word and LibreOffice disagree on where a whole number with a mark meets that stop
            room = self._stars if cell.value is None else self._tail - from_point(cell)
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            paragraph.right_indent = Pt(self._size * room)


def _panel(document: Any, table: Table) -> None:
    room_for_text, (usual, small) = LINE - PADDING * (len(table.header) + 1), SIZES
    name = small if is_crowded(table, room_for_text / SIZES[usual], from_point) else usual
    size, style = SIZES[name], document.styles[name].style_id
    points = [PADDING + size * width for width in widths(table, room_for_text / size, from_point)]
    stretch = min(max(LINE / sum(points), 1), 1.8)
    grid = document.add_table(0, len(points))
    grid.autofit = False
    for column, width in zip(grid.columns, points, strict=True):
        column.width = Pt(width * stretch)
    sides = [None] + [
        None if is_prose(column) else _Numbers(column, width * stretch - PADDING, size)
        for column, width in zip(table.columns, points[1:], strict=True)
    ]
    lines = [[Cell(name) for name in (table.corner, *table.header)]]
    lines += ([Cell(label), *row] for label, row in table.rows())
    for i, line in enumerate(lines):
        row = grid.add_row()
        row._tr.get_or_add_trPr().extend(map(_element, ["cantSplit", *["tblHeader"] * (i == 0)]))
        for place, cell, side in zip(row.cells, line, sides, strict=True):
            paragraph = place.paragraphs[0]
            paragraph._p.style = style  # by name, every style would be searched for each cell
            paragraph.add_run(printable("".join(number_and_stars(cell))))
            if mark := MARKS[cell.flag]:
                paragraph.add_run(mark).font.superscript = True
            if side:
                side.align(paragraph.paragraph_format, cell)
            if i < 2 or i >= len(lines) - table.foot - 2:
                paragraph.paragraph_format.keep_with_next = True
        above, below = i in (0, len(lines) - table.foot), i in (0, len(lines) - 1)
        if above or below:
            _rule(row, *["top"] * above, *["bottom"] * below)


def summary_docx(summary: Summary) -> bytes:
    size = sum(len(table.labels) * (len(table.header) + 1) for table in summary.tables)
    limits.WORD_CELLS.check(size, "This document")
    summary, document = self_contained(summary), _document()
    if summary.title:
        document.add_paragraph().add_run(printable(summary.title)).bold = True
    for text in (*summary.record, *summary.paragraphs):
        document.add_paragraph(printable(text))
    for equation in summary.equations:
        document.add_paragraph(printable(equation)).paragraph_format.left_indent = Pt(24)
    for number, table in enumerate(summary.tables, 1):
        if table.title:
            _caption(document, table.title, number)
        *earlier, last = panels(table)
        for panel in earlier:
            _panel(document, panel)
            document.add_paragraph(style="Table Text")
        _panel(document, last)
        document.add_paragraph(printable(" ".join(table.notes)), "Table Note")
    for text in summary.notes:
        document.add_paragraph(printable(text))
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()
