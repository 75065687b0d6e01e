"""A large text file is parsed in parts, or straight from disk, and reads as a small one does."""

import io

import numpy as np
import pandas as pd
import pytest

import stewart_widgets as sw
from stewart_widgets.inputs.files import records
from stewart_widgets.inputs.files.layout import find_layout
from stewart_widgets.inputs.files.options import Options
from stewart_widgets.inputs.provenance import Provenance

ROWS = 60_000
rng = np.random.default_rng(3)
TABLE = pd.DataFrame(
    {
        **{name: rng.normal(50, 10, ROWS).round(5) for name in "abcd"},
        "count": rng.integers(0, 90, ROWS),
        "town": rng.choice(["Köln", "Oslo", "None"], ROWS),
    }
)
LINES = TABLE.to_csv(index=False, lineterminator="\n").splitlines()


@pytest.fixture(params=["from disk", "in parts"])
def read(request, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "thread_count", lambda: 3)

    def reading(lines, end="\n", encoding="utf-8"):
        content = "".join(line + end for line in lines).encode(encoding)
        if request.param == "in parts":
            upload = io.BytesIO(content)
            upload.name = "big.csv"
            return sw.read(upload)
        (tmp_path / "big.csv").write_bytes(content)
        return sw.read(tmp_path / "big.csv")

    return reading


def changed(row, line):
    return [*LINES[: row + 1], line, *LINES[row + 2 :]]


@pytest.mark.parametrize(
    ("lines", "options", "note"),
    [
        (LINES, {}, None),
        (LINES, {"end": "\r\n", "encoding": "utf-8-sig"}, None),
        (LINES, {"end": "\r"}, None),
        (LINES, {"encoding": "utf-16"}, None),
        ([*LINES, "", ",,,,,"], {}, None),
        (["Survey", "", *LINES], {}, "Left out row 1, above the column names."),
        (['"Survey', 'of 2024"', *LINES], {}, "Left out row 1, above the column names."),
        ([*LINES, "Source: the census"], {}, "as notes under the table"),
        ([*LINES[:500], "", *LINES[500:]], {}, "Left out blank row 501."),
    ],
)
def test_however_it_was_saved(read, lines, options, note):
    found = read(lines, **options)
    pd.testing.assert_frame_equal(found, TABLE, check_exact=True)
    notes = Provenance.of(found).notes
    assert [note in each for each in notes] == [True] * bool(note)


def test_a_total_is_left_out(read):
    total = ",".join(map(str, TABLE.iloc[:, :5].sum().round(5))) + ",Total"
    assert len(read([*LINES, total])) == ROWS


def test_what_only_a_late_row_shows(read):
    found = read(changed(55_000, "1,2,3,*,4.5, Oslo "))
    assert found.iloc[55_000].fillna("gap").tolist() == [1, 2, 3, "gap", 4.5, "Oslo"]
    pd.testing.assert_frame_equal(found.drop(55_000), TABLE.drop(55_000), check_dtype=False)


def test_a_cell_of_several_lines_in_every_row(read):
    """So wherever a part ends, it is likely to be inside quotes."""
    lines = [f"{LINES[0]},remark", *(f'{line},"one\r\ntwo\r\nthree"' for line in LINES[1:])]
    expected = TABLE.assign(remark="one\ntwo\nthree")
    pd.testing.assert_frame_equal(read(lines, end="\r\n"), expected)


def test_a_long_row_is_refused_by_its_line(read):
    with pytest.raises(sw.StewartError, match="Line 40003 has more values"):
        read(["Survey", *changed(40_000, "1,2,3,4,5,Oslo,7")])


def test_a_long_row_that_starts_a_part_is_not_taken_for_an_index(monkeypatch):
    monkeypatch.setattr(records, "thread_count", lambda: 2)
    monkeypatch.setattr(records, "PART_CHARACTERS", 1)
    layout = find_layout(io.BytesIO(b"a,b\n1,2\n3,4\n"), Options())
    with pytest.raises(pd.errors.ParserError, match="Expected 2 fields in line 2"):
        records.Records(["1,2\n", "3,4,5\n"], layout).parsed(header=None, names=["a", "b"])
