"""Every score in one table; then means, ranks and paired tests, with and without the flagged clusters."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from topickeep.analysis.ranking import rank
from topickeep.io import parquet
from topickeep.io.result_csv import write_csv
from topickeep.io.scores import read_scores, without

LAYOUT = parquet.schema(system=parquet.TEXT, id=parquet.TEXT, metric=parquet.TEXT, value=pa.float64())


def run(out: Path, scores: dict[str, list[Path]], flags: Path | None) -> None:
    found = read_scores(scores)
    columns: dict[str, list[Any]] = {name: [] for name in LAYOUT.names}
    for system, own in found.items():
        for metric, score in own.items():
            columns["system"] += [system] * len(score.ids)
            columns["id"] += score.ids
            columns["metric"] += [metric] * len(score.ids)
            columns["value"] += score.values.mean(axis=1).tolist()
    signatures = {
        metric: score.signature for own in found.values() for metric, score in own.items()
    }  # gold comes first
    layout = LAYOUT.with_metadata(LAYOUT.metadata | {b"topickeep.signatures": json.dumps(signatures)})
    parquet.write(out / "scores.parquet", layout, columns)

    board, pairs = rank(found)
    flagged = parquet.read_flagged(flags)
    clean_board, clean_pairs = rank(without(found, flagged)) if flagged else (board, pairs)
    write_csv(out / "leaderboard.csv", board)
    write_csv(out / "leaderboard_unflagged.csv", clean_board)
    write_csv(
        out / "comparisons.csv", pd.concat([pairs.assign(clusters="all"), clean_pairs.assign(clusters="unflagged")])
    )
