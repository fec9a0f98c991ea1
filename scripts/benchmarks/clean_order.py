"""Whether a Multi-News study orders its systems alike on all clusters and on those that Multi-News+ votes clean."""

import argparse
from pathlib import Path

from common import row

import pandas as pd

from topickeep.analysis.ranking import compare
from topickeep.io.files.rows import read_records
from topickeep.io.scores import Score
from topickeep.topics.measures import TOPIC_MEASURES

MAJORITY = 3  # of five votes


def wins(scores: pd.DataFrame, metric: str) -> set[tuple[str, str]]:
    """Each significant pair, with the better system first."""
    measure = TOPIC_MEASURES[metric]
    systems = {
        system: Score.of(dict(zip(own.id, own.value, strict=True)), "", measure)
        for system, own in scores[scores.metric == metric].groupby("system")
    }
    pairs = compare(metric, systems, measure.higher_is_better)
    return {(pair["system"], pair["other"]) for pair in pairs if pair["verdict"] == "better"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path, help="the study's scores.parquet")
    parser.add_argument("votes", type=Path, help="records of id and votes, with 0 to 5 votes for each document")
    arguments = parser.parse_args()
    scores = pd.read_parquet(arguments.scores)
    records = [record for _, record in read_records(arguments.votes, ["votes"])]
    clean_ids = {record["id"] for record in records if max(record["votes"], default=0) < MAJORITY}

    row("Metric", "Significant pairs", "On clean clusters", "Reversed")
    for metric in "topics_kept", "kl":
        on_all = wins(scores, metric)
        on_clean = wins(scores[scores.id.isin(clean_ids)], metric)
        reversed_pairs = [f"{better} > {worse}" for better, worse in sorted(on_all) if (worse, better) in on_clean]
        row(metric, len(on_all), len(on_clean), "; ".join(reversed_pairs) or "none")


if __name__ == "__main__":
    main()
