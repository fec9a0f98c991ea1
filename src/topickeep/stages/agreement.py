"""How each metric agrees with the dataset's ratings."""

from pathlib import Path

from topickeep.analysis.agreement import agreement
from topickeep.io import parquet
from topickeep.io.result_csv import write_csv


def run(out: Path, leaderboard: Path) -> None:
    write_csv(out / "agreement.csv", agreement(parquet.read(leaderboard / "scores.parquet").to_pandas()))
