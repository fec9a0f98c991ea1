"""Does the whole study still give fixed summaries the KL and ROUGE that release 0.2.0 gave? It exits with 1 if not."""

import argparse
import sys
from pathlib import Path

from common import row

import pandas as pd
from studies import parser, run_study, whole_study

RECORDED = Path(__file__).with_name("recorded_leaderboard.csv")
ESTIMATES = ["mean"]
EXACT = ["n"]
TOLERANCE = 5e-4  # for the estimates


def read_recorded() -> pd.DataFrame:
    return pd.read_csv(RECORDED, index_col=["system", "metric"])


def read_leaderboard(path: Path) -> pd.DataFrame:
    """That release averaged each system over all its own clusters."""
    board = pd.read_csv(path, index_col=["system", "metric"])
    return pd.DataFrame({"mean": board.own_mean, "n": board.own_n})


def differences(recorded: pd.DataFrame, current: pd.DataFrame) -> pd.DataFrame:
    """For each recorded cell. It is 0 where both are blank, and infinite where only one is or the row is gone."""
    aligned = current.reindex(recorded.index)
    are_both_blank = recorded.isna() & aligned.isna()
    gaps = (aligned - recorded).abs()
    return gaps.fillna(float("inf")).mask(are_both_blank, 0)


def compare(recorded: pd.DataFrame, current: pd.DataFrame) -> bool:
    """Print each metric's largest differences and every cell that is off, and return whether none is."""
    gaps = differences(recorded, current)
    row("Metric", *gaps.columns)
    row("---", *["---"] * len(gaps.columns))
    for metric, largest in gaps.groupby("metric", sort=False).max().iterrows():
        row(metric, *(f"{gap:.4g}" for gap in largest))

    is_off = pd.concat([gaps[ESTIMATES] > TOLERANCE, gaps[EXACT] > 0], axis=1)
    off_rows = is_off[is_off.any(axis=1)]
    for key, is_cell_off in off_rows.iterrows():
        system, metric = key
        if key not in current.index:
            print(f"{system}, {metric}: is missing.")
            continue
        for column in is_cell_off.index[is_cell_off]:
            print(f"{system}, {metric}: {column} is {current.at[key, column]}, but was {recorded.at[key, column]}.")
    print(f"{len(off_rows)} of the {len(recorded)} recorded rows differ.")
    return off_rows.empty


def main() -> None:
    command = parser(__doc__)
    command.add_argument(
        "--snakemake",
        nargs=argparse.REMAINDER,
        default=[],
        help="all that follows goes to Snakemake, as in: DATA WORK --snakemake --profile slurm --jobs 20",
    )
    arguments = command.parse_args()
    seconds = run_study(arguments.work, "recorded", *arguments.snakemake, **whole_study(arguments.data))
    print(f"The study took {seconds:.1f} s.")

    leaderboard = arguments.work / "recorded/news/leaderboard.csv"
    if not leaderboard.exists():
        sys.exit(f"The run did not write {leaderboard}.")
    is_unchanged = compare(read_recorded(), read_leaderboard(leaderboard))
    sys.exit(0 if is_unchanged else 1)


if __name__ == "__main__":
    main()
