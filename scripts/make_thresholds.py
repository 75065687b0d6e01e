"""Regenerate data/thresholds.csv, the cut-offs that `diagnose` uses by default.

    python scripts/make_thresholds.py --overwrite

It takes a few minutes and about 1 GB.
"""

import argparse
from pathlib import Path

import stewart_widgets as sw
from stewart_widgets.analysis.simulation.calibration import POOLED, SEPARATING
from stewart_widgets.analysis.simulation.plan import DEFAULT_P
from stewart_widgets.saving import refuse_existing, write_file

SEED = 2021
DRAWS_FOR_EACH_P = 200_000
BUNDLED = Path(__file__).resolve().parents[1] / "data" / "thresholds.csv"
COLUMNS = ["p", "target", "cutoff", "low", "high", "false_alarm_rate", "miss_rate"]


def threshold_table(draws: int) -> str:
    rules = sw.simulate(draws * len(DEFAULT_P), seed=SEED).thresholds()
    table = rules.loc[(rules["rule"] == SEPARATING) & (rules["p"] != POOLED), COLUMNS]
    if table.isna().any(axis=None):
        raise sw.StewartError(f"--draws {draws} is too few to estimate every cut-off. Raise it.")
    table = table.sort_values(["p", "target"])
    return table.to_csv(index=False, float_format="%.5g", lineterminator="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=BUNDLED)
    parser.add_argument("--overwrite", action="store_true", help="replace the output file")
    parser.add_argument("--draws", type=int, default=DRAWS_FOR_EACH_P, help="draws for each p")
    options = parser.parse_args()
    try:
        refuse_existing(options.output, overwrite=options.overwrite)
        table = threshold_table(options.draws)
        print("Wrote", write_file(options.output, table, overwrite=options.overwrite))
    except sw.StewartError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
