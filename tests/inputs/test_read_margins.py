"""What stands round a table is left out and recorded. What only looks like it is data."""

import io
import itertools

import numpy as np
import pandas as pd
import pytest

import stewart_widgets as sw
from stewart_widgets.inputs.files import in_blocks
from stewart_widgets.inputs.provenance import Provenance
from tests.inputs.test_read_text import read


def firms(n=40):
    """Synthetic."""
    rng = np.random.default_rng(n)
    return pd.DataFrame(
        {
            "firm": [f"F{at}" for at in range(n)],
            "sales": rng.lognormal(5, 0.6, n).round(1),
            "staff": rng.integers(5, 400, n),
            "profit": rng.normal(0, 30, n).round(2),
        }
    )


def lines(table):
    return table.to_csv(index=False, lineterminator="\n").splitlines()


def summary(label, table, statistic="sum", digits=2):
    values = table.iloc[:, 1:].agg(statistic)
    return ",".join([label, *(f"{value:.{digits}f}" for value in values)])


def notes(table):
    return " ".join(Provenance.of(table).notes)


KEY = ["sales,Sales in millions", "staff,Employees, full time, in March, all sites", "profit,Net"]
FOOTERS = {
    "total": lambda t: [summary("Total", t)],
    "unlabelled": lambda t: [summary("", t)],
    "qualified": lambda t: [summary("Total (all firms)", t)],
    "german": lambda t: [summary("Summe", t)],
    "unknown word": lambda t: [summary("Yhteensä", t)],
    "rounded": lambda t: [summary("Total", t, digits=0)],
    "some withheld": lambda t: [
        summary("Total", t.assign(sales=t.sales * 1.02, staff=t.staff + 3))
    ],
    "a dash": lambda t: [summary("Total", t).rpartition(",")[0] + ",-"],
    "a ratio": lambda t: [summary("", t).rpartition(",")[0] + ",0.31"],
    "mean": lambda t: [summary("Average", t, "mean", 1)],
    "then mean and SD": lambda t: [
        summary("Total", t),
        summary("Mean", t, "mean"),
        summary("SD", t, "std"),
    ],
    "unlabelled then mean": lambda t: [summary("", t), summary("Mean", t, "mean")],
    "describe": lambda t: ["", *(summary(s, t, s) for s in ("min", "median", "mean", "max"))],
    "then a source": lambda t: [summary("Total", t), "Source: annual reports, 2020, 2021, 2022, x"],
    "key": lambda t: ["", "Variable,Meaning", *KEY],
    "key to codes": lambda t: ["", "staff,1,few", ",2,many"],
    "note far below": lambda t: [*[""] * 70, "Source: annual reports"],
    "key with no gap": lambda t: KEY,
    "key of equations": lambda t: ["sales = turnover", "staff = employees"],
    "prose": lambda t: ["All figures are for the year to March,,,"],
    "note and empty rows": lambda t: ["* estimated,,,", *[",,,"] * 20],
}


@pytest.mark.parametrize("n", [6, 40, 1200])
@pytest.mark.parametrize("kind", FOOTERS)
def test_a_footer_is_left_out_and_named(kind, n):
    table = firms(n)
    footer = FOOTERS[kind](table)
    found = read("\n".join([*lines(table), *footer]))
    pd.testing.assert_frame_equal(found, table)
    for number in (number for number, line in enumerate(footer, n + 2) if line.strip(",")):
        assert str(number) in notes(found)


@pytest.mark.parametrize("label", ["Total", "", "World"])
@pytest.mark.parametrize(("n", "place"), [(40, 1), (40, 20), (1200, 1), (1200, 700)])
def test_a_total_is_found_wherever_it_stands(label, n, place):
    text = lines(table := firms(n))
    text.insert(place, summary(label, table))
    found = read("\n".join(text))
    pd.testing.assert_frame_equal(found, table)
    assert f"Left out row {place + 1}" in notes(found)
    assert [Provenance.of(found).row_number(at) for at in (place - 1, n - 1)] == [place + 2, n + 2]


def with_subtotals(table, heading=False):
    text = lines(table)[:1]
    for at, group in table.groupby(table.index // 10):
        parts = [lines(group)[1:], [summary(f"Region {at} total", group)]]
        text += itertools.chain(*(parts[::-1] if heading else parts))
    return [*text, summary("Grand total", table)]


@pytest.mark.parametrize("heading", [False, True])
def test_subtotals(heading):
    pd.testing.assert_frame_equal(read("\n".join(with_subtotals(firms(), heading))), firms())


@pytest.mark.parametrize(
    "last", ["Total,310.5,120,12.5", "Average,170,200,3", "zed,,,", "Max,1,2,3"]
)
@pytest.mark.parametrize("footer", ["", "Sum"])
def test_a_last_row_that_only_looks_like_a_footer_is_data(last, footer):
    text = "\n".join([*lines(firms()), last])
    total = summary(footer, pd.read_csv(io.StringIO(text))) if footer else ""
    assert read(f"{text}\n{total}")["firm"].tolist() == [*firms()["firm"], last.split(",")[0]]


@pytest.mark.parametrize(
    "rows",
    [
        [*itertools.product([-1, 1], repeat=3), (0, 0, 0)],
        [*itertools.product([10, 20], [1.5, 2.5], [100, 300]), (15, 2, 200)],
        [(2**power, 2 ** (power + 1), power) for power in range(14)],
        [(1, 10, 7), (2, 20, 3), (3, 30, 5), (6, 60, 2)],
        [(0, 0, 0), (0, 0, 0), (1, 30, 365), (1, 30, 365), (2, 60, 730)],
        [("Poor", 1, 10), ("Average", 2, 20), ("Good", 3, 30)],
    ],
    ids=["coded centre point", "centre point", "doubling", "doses", "sparse", "ratings"],
)
def test_regular_data_is_no_summary(rows):
    table = pd.DataFrame(rows, columns=list("abc"))
    found = read(table.to_csv(index=False))
    pd.testing.assert_frame_equal(found, table)
    assert not notes(found)


def test_a_judgement_can_be_overruled():
    text = "\n".join([*lines(firms()), summary("Total", firms()), "", "Source: us", "Note: x"])
    assert "keep_rows=" in notes(read(text))
    assert read(text, keep_rows=42)["firm"].iloc[-1] == "Total"
    assert read(text, keep_rows=[44])["firm"].tolist()[-2:] == ["F39", "Source: us"]
    assert len(read(text, keep_rows=True)) == len(read(text, text=True)) == 43


@pytest.mark.parametrize(
    "headings",
    [
        ["(1),(2),(3),(4)"],
        [",(1),(2),(3)=(1)+(2)"],
        ["-1,-2,-3,-4"],
        [
            'Your firm?,"Sales, last year?",How many staff?,Profit?',
            ",".join(['"{""ImportId"":""Q""}"'] * 4),
        ],
    ],
)
@pytest.mark.parametrize("options", [{}, {"header": 2}])
def test_further_headings(headings, options):
    names, *rows = lines(firms())
    found = read("\n".join(["Firms", names, *headings, *rows]), **options)
    pd.testing.assert_frame_equal(found, firms())
    assert "row 1, above" in notes(found)
    assert ("row 3," if len(headings) == 1 else "rows 3 and 4,") in notes(found)
    assert Provenance.of(found).row_number(0) == 3 + len(headings)


@pytest.mark.parametrize(
    ("name", "values", "kept_as"),
    [
        ("obs", [1, 2, 3, 4], "obs"),
        ("", [5, 10, 20, 40], "column_1"),
        ("", [7, 3, 12, 40], "column_1"),
        ("", [0, 1, 2, 3], None),
        ("", [1, 2, 3, 4], None),
    ],
)
def test_only_an_unnamed_run_is_row_numbers(name, values, kept_as):
    found = read(firms(4).set_axis(values).to_csv(index_label=name))
    assert found.columns.tolist() == [*filter(None, [kept_as]), *firms()]
    assert ("column 1" in notes(found)) == (kept_as is None)


def test_a_clean_file_has_no_notes():
    table = firms().assign(kind=["None", "none", "*", "Some"] * 10)
    table.loc[3, "sales"] = np.nan
    found = read(table.to_csv(index=False, na_rep="NA") + "\n\n")
    pd.testing.assert_frame_equal(found, table)
    record = Provenance.of(found)
    assert (record.file, record.rows, record.notes, record.column_notes) == ("data.csv", 40, [], {})


def test_row_numbers_stay_short_when_every_other_line_is_blank():
    found = read("\n\n".join(lines(firms(1200))))
    record = Provenance.of(found)
    assert [record.row_number(label) for label in (0, 1, 1199)] == [3, 5, 2401]
    assert len(record.row_numbers) < 30
    assert record.notes == ["Left out blank rows 2, 4, 6, 8, 10 and 1,195 more."]


def marked(table, rows, mark):
    return lines(
        table.assign(sales=table["sales"].astype(object).mask(table.index.isin(rows), mark))
    )


IN_BLOCKS = {
    "joined": lambda t: [*lines(t[:250]), *lines(t[250:])],
    **{kind: lambda t, footer=footer: lines(t) + footer(t) for kind, footer in FOOTERS.items()},
    "total first": lambda t: [lines(t)[0], summary("", t), *lines(t)[1:]],
    "subtotals": with_subtotals,
    "blank lines": lambda t: [line + "\n" * (at % 3) for at, line in enumerate(lines(t))],
    "marks fill the first blocks": lambda t: marked(t, range(350), "*"),
    "a level fills a block": lambda t: lines(t.assign(firm=["None"] * 300 + ["Some"] * 300)),
    "row numbers": lambda t: t.to_csv().splitlines(),
    "empty column": lambda t: [f"{line}," for line in lines(t)],
}


@pytest.mark.parametrize("kind", IN_BLOCKS)
def test_blocks_add_up_to_the_whole_and_its_record(kind, tmp_path):
    (path := tmp_path / "a.csv").write_text("\n".join(IN_BLOCKS[kind](firms(600))), "utf-8")
    whole, blocks = sw.read(path), list(in_blocks(path, 101).blocks())
    assert len(blocks) > 3
    pd.testing.assert_frame_equal(pd.concat(blocks), whole)
    expected, last = Provenance.of(whole), Provenance.of(blocks[-1])
    assert (sorted(last.notes), last.column_notes) == (
        sorted(expected.notes),
        expected.column_notes,
    )
    for block in blocks:
        numbers = map(Provenance.of(block).row_number, block.index)
        assert list(numbers) == list(map(expected.row_number, block.index))


def test_a_second_pass_gives_columns_as_text(tmp_path):
    (path := tmp_path / "a.csv").write_text("g,x\n" + "01,1\nNA,2\n" * 200 + "north,3\n" * 100)
    blocks = in_blocks(path, 100).blocks(text=["g"])
    assert pd.concat(blocks)["g"].value_counts().to_dict() == {"01": 200, "north": 100}


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(
    "names", [["firm", "sales", "staff", "profit"], ["firm", "2019", "2020", "2021"]]
)
def test_files_joined_end_to_end(tmp_path, mark, names):
    table = firms(400).set_axis(names, axis=1)
    parts = (mark + "\n".join(lines(table[start : start + 150])) + "\n" for start in (0, 150, 300))
    (path := tmp_path / "joined.csv").write_text("".join(parts), encoding="utf-8")
    found = sw.read(path, header=1 if "2019" in names else None)
    pd.testing.assert_frame_equal(found.reset_index(drop=True), table)
    assert "rows 152 and 303, where the column names stand again" in notes(found)
    assert len(sw.read(path, header=1, keep_rows=True)) == 402
