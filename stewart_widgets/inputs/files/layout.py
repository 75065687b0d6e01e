"""How a text file is laid out, worked out from its first rows."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import IO

import lazy_loader

from stewart_widgets.errors import StewartError
from stewart_widgets.inputs.files.cells import decimal_mark
from stewart_widgets.inputs.files.footer import table_length
from stewart_widgets.inputs.files.header import SAMPLE_ROWS, Header, Row, column_labels, find_header
from stewart_widgets.inputs.files.options import WHITESPACE, Options
from stewart_widgets.inputs.notation import is_number
from stewart_widgets.limits import LINE_LENGTH

chardet = lazy_loader.load("chardet")
clevercsv = lazy_loader.load("clevercsv")

# Offered more code pages, chardet takes a few Western accents among numbers for Thai or Chinese.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
ENCODING_MEGABYTES = 100
SAMPLE_CHARACTERS = 2**20
DIALECT_CHARACTERS = 600


@dataclass(frozen=True)
class Layout:
    encoding: str
    separator: str
    padded: bool  # whether a space may follow the separator
    header: Header  # with a name for each field of a row
    lines_before_data: int
    decimal: str | None

    @property
    def doubtful(self) -> str:
        return {",": "", ";": ".,"}.get(self.separator, ",")


@contextmanager
def decoded(file: IO[bytes], encoding: str) -> Iterator[IO[str]]:
    """`file` as text from its start. It stays open afterwards."""
    file.seek(0)
    text = io.TextIOWrapper(file, encoding)
    try:
        yield text
    except UnicodeError as error:
        raise StewartError(
            f'It is not {encoding} text throughout. Pass its encoding, such as encoding="cp1250", '
            "or save it again as UTF-8."
        ) from error
    finally:
        text.detach()


def find_layout(file: IO[bytes], options: Options) -> Layout:
    encoding = options.encoding or _encoding(file)
    with decoded(file, encoding) as text:
        lines = _first_lines(text, SAMPLE_ROWS + max(options.header or [0]))
    separator = options.separator
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0])):  # Excel's convention
        separator, lines[0] = separator or declared[1], "\n"
    separator = separator or _separator(lines)

    rows, last_lines = split_rows(lines, separator)
    header = find_header(rows, options)
    rows = rows[header.height :]
    rows = rows[: table_length(rows, header, options)]
    names = _field_names(header, rows, separator)
    notes = [*header.notes]
    if encoding == "Windows-1252" and not options.encoding:
        notes.append("Read the text as Western European. If letters look wrong, pass encoding=.")
    numbers = (
        (label, [row[at] for row in rows if at < len(row)])
        for at, label in enumerate(column_labels(names))
        if at in header.numeric and not options.keeps_text(label)
    )
    return Layout(
        encoding,
        separator,
        padded=any(separator + " " in line for line in lines),
        header=replace(header, names=names, notes=notes),
        lines_before_data=last_lines[header.height - 1] if header.height else 0,
        decimal=options.decimal or decimal_mark(numbers),
    )


def _encoding(file: IO[bytes]) -> str:
    file.seek(0)
    megabytes = (file.read(10**6) for _ in range(ENCODING_MEGABYTES))
    if all(each.isascii() and b"\0" not in each for each in megabytes):
        return "utf-8"  # as chardet would say, in the time that it takes to parse the file
    file.seek(0)
    start = file.read(ENCODING_MEGABYTES * 10**6)
    found = chardet.detect(start, include_encodings=_ENCODINGS, max_bytes=len(start))["encoding"]
    if found is None:
        raise StewartError("It is not text. Give it its usual ending, such as .xlsx or .dta.")
    return str(found)


def _first_lines(text: IO[str], most: int) -> list[str]:
    lines: list[str] = []
    size = 0
    while len(lines) < most and (size < SAMPLE_CHARACTERS or len(lines) < 10):
        line = text.readline(LINE_LENGTH.most + 1)
        if not line:
            break
        LINE_LENGTH.check(len(line), f"Line {len(lines) + 1}")
        lines.append(line if lines else line.removeprefix("\ufeff"))
        size += len(line)
    return lines


def _separator(lines: list[str]) -> str:
    """CleverCSV's choice for the later lines, which are no titles. One column is read as tabs."""
    unquoted = re.sub(r'(?<![^\s,;|])("[^"]*")+', "q", "".join(lines))
    used = [re.sub(" +", " ", line).strip(" ") for line in unquoted.split("\n") if line.strip()]
    above, body = used[: len(used) // 2], used[len(used) // 2 :]
    sample = "\n".join(body[: 2 + DIALECT_CHARACTERS // len(body[0])]) if body else ""
    # CleverCSV splits at anything. But decimal commas under names that have no comma, and the
    # spaces among words or thousands, do not separate columns.
    names = next((line for line in above[::-1] if not re.search("[0-9][, ][0-9]", line)), ", ")
    offered = [";", "\t", "|"]
    if "," in names or re.search("(?<![0-9]),|,(?![0-9])", sample):
        offered.append(",")
    if any(map(is_number, sample.split())) and (" " in names or not all(map(is_number, body))):
        offered.append(WHITESPACE)
    present = [each for each in offered if each in sample]
    if len(present) == 1 and len({line.count(present[0]) for line in sample.split("\n")}) == 1:
        return present[0]  # with nothing to choose between, CleverCSV's slow import is spared
    dialect = clevercsv.Detector().detect(sample, delimiters=offered)
    if dialect is None and sample:
        raise StewartError(
            'Its values could be separated in several ways. Pass one, such as separator=";".'
        )
    return (dialect and dialect.delimiter) or "\t"


def split_rows(lines: list[str], separator: str) -> tuple[list[Row], list[int]]:
    """The rows in `lines`, and the line on which each ends (a quoted cell can span several)."""
    if separator == WHITESPACE:  # NumPy puts "# " before its header
        lines = [line.replace("\t", " ").strip().removeprefix("# ") + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        numbered = [([cell.strip() for cell in row], reader.line_num) for row in reader]
    except csv.Error as error:
        raise StewartError(f"Line {reader.line_num}: {error}. Look for a stray quote.") from error
    return [row for row, _ in numbered], [number for _, number in numbered]


def _field_names(header: Header, rows: list[Row], separator: str) -> Row:
    """A name for each field of the data `rows`."""
    names, body = header.names, [row for row in rows if any(row)]
    if _has_row_names(names, body):
        names = ["", *names]
    for number, row in enumerate(rows, header.height + 1):
        refuse_stray_quote(row, number, separator, len(names))
        if any(row[len(names) :]):
            raise too_many_values(number)
    names = names + [""] * (max(map(len, rows), default=0) - len(names))
    uses = {
        (bool(names[at]), any(any(row[at : at + 1]) for row in body)) for at in range(1, len(names))
    }
    if separator == "\t" and {(False, True), (True, False)} <= uses:
        raise StewartError(
            'Its names and values do not line up. If tabs only align them, pass separator=" ".'
        )
    return names


def _has_row_names(names: Row, body: list[Row]) -> bool:
    """Whether each row starts with a label that the header skips, as R's write.table saves it."""
    if not body or any(len(row) != len(names) + 1 for row in body):
        return False
    labels = [row[0] for row in body]
    counts = labels == [str(number + 1) for number in range(len(body))]
    distinct_words = len(set(labels)) == len(labels) > 1 and not any(map(is_number, labels))
    return any(row[-1] for row in body) and (counts or distinct_words)


def too_many_values(line: int) -> StewartError:
    return StewartError(
        f"Line {line} has more values than there are column names. Put quotes round any value "
        "that contains the separator, or pass separator= or header=."
    )


def stray_quote(line: int) -> StewartError:
    return StewartError(
        f'Line {line} opens a quote (") that takes in the rows below it. Remove or close it.'
    )


def refuse_stray_quote(row: Row, line: int, separator: str, width: int) -> None:
    """A cell may hold several lines, but not lines that are themselves rows of the table."""
    for cell in (cell for cell in row if "\n" in cell):
        fields = re.split(f"[{re.escape(separator)}\n]", cell)
        is_as_wide = cell.count(separator) >= 0.8 * (width - 1) * cell.count("\n") > 0
        if is_as_wide and (separator == "\t" or any(map(is_number, fields))):
            raise stray_quote(line)
