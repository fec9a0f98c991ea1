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


def verdicts(scores: pd.DataFrame, metric: str) -> dict[tuple[str, str], str]:
    """For each pair, with the better mean first."""
    measure = TOPIC_MEASURES[metric]
    systems = {
        system: Score.of(dict(zip(own.id, own.value, strict=True)), "", measure)
        for system, own in scores[scores.metric == metric].groupby("system")
    }
    pairs = compare(metric, systems, measure.higher_is_better)
    return {(pair["system"], pair["other"]): pair["verdict"] for pair in pairs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path, help="the study's scores.parquet")
    parser.add_argument("votes", type=Path, help="records of id and votes, with 0 to 5 votes for each document")
    arguments = parser.parse_args()
    scores = pd.read_parquet(arguments.scores)
    records = [record for _, record in read_records(arguments.votes, ["votes"])]
    clean_ids = {record["id"] for record in records if max(record["votes"], default=0) < MAJORITY}

    row("Metric", "Pairs", "Swapped, and significant on either side", "On both sides")
    for metric in "topics_kept", "kl":
        on_all = verdicts(scores, metric)
        on_clean = verdicts(scores[scores.id.isin(clean_ids)], metric)
        swapped = {pair: [on_all[pair], on_clean[pair[::-1]]] for pair in on_all if pair not in on_clean}
        on_either = [" > ".join(pair) for pair, both in swapped.items() if "better" in both]
        on_both = sum(both == ["better", "better"] for both in swapped.values())
        row(metric, len(on_all), "; ".join(on_either) or "none", on_both)


if __name__ == "__main__":
    main()
