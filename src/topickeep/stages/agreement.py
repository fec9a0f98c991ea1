"""How each metric agrees with the dataset's ratings."""

from pathlib import Path

from topickeep import tables
from topickeep.comparisons.agreement import agreement
from topickeep.sheets import write_csv


def run(out: Path, leaderboard: Path) -> None:
    write_csv(out / "agreement.csv", agreement(tables.read(leaderboard / "scores.parquet").to_pandas()))
