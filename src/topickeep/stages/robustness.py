"""The systems under every model of the sweep."""

from pathlib import Path

from topickeep.analysis import relative, robustness
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.io.scores import read_scores


def run(out: Path, scores: dict[str, Path], leaderboard: Path) -> None:
    sweep = read_scores({system: [folder] for system, folder in scores.items()}, "sweep.parquet")
    pairs = read_csv(leaderboard / "comparisons.csv")
    write_csv(out / "robustness.csv", robustness.means(sweep))
    write_csv(out / "orderings.csv", robustness.orderings(sweep, pairs[pairs.clusters == "all"]))
    write_csv(out / "relative.csv", relative.by_topics(sweep))
