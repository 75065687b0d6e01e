"""Run the benchmarks, print their tables, and with --write put them on the book's page."""

import importlib
from collections.abc import Iterable
from pathlib import Path

import click

from benchmarks.measuring import Figure, Race, Result

GROUPS = (
    "analysis",
    "models",
    "selection",
    "growth",
    "sliders",
    "workbench",
    "interfaces",
    "simulation",
    "chunks",
    "classroom",
)
PAGE = Path(__file__).parents[1] / "book" / "reference" / "performance.md"


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def _tables(results: list[Result]) -> str:
    tables = []
    for kind in (Race, Figure):
        shown = (each.cells() for each in results if isinstance(each, kind) and not each.is_detail)
        if rows := [{key: row[key] for key in row if key != "Goal"} for row in shown]:
            lines = [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]
            tables.append("".join(map(_line, lines)))
    return "\n".join(tables)


def _write(group: str, results: list[Result]) -> None:
    start, end = f"<!-- {group} -->", "<!-- end -->"
    before, rest = PAGE.read_text(encoding="utf-8").split(start)
    _, after = rest.split(end, 1)
    PAGE.write_text(f"{before}{start}\n\n{_tables(results)}\n{end}{after}", encoding="utf-8")


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(GROUPS))
@click.option("--write", is_flag=True, help="Replace these groups' tables in the book.")
def main(groups: tuple[str, ...], write: bool) -> None:
    """Time GROUPS, or all of them. The exit status is 1 if a goal is missed."""
    missed = False
    for group in groups or GROUPS:
        click.echo(f"\n{group}")
        results = []
        for result in importlib.import_module(f"benchmarks.{group}").results():
            click.echo(_line(result.cells().values()), nl=False)
            results.append(result)
            missed |= result.missed
        if write:
            _write(group, results)
    raise SystemExit(int(missed))


if __name__ == "__main__":
    main()
