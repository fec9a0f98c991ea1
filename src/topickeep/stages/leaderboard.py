"""Every score in one table; then means, ranks and paired tests, with and without the flagged clusters."""

import json
from pathlib import Path

import pandas as pd
import pyarrow as pa

from topickeep.analysis.ranking import rank, shared
from topickeep.analysis.runs import Rows, pooled, spread
from topickeep.core.records import Measure
from topickeep.io import parquet
from topickeep.io.clusters import read_flagged
from topickeep.io.result_csv import write_csv
from topickeep.io.scores import (
    Score,
    Scores,
    defined,
    joined,
    long_table,
    measures_of,
    merged,
    of_metric,
    read_each,
    read_scores,
    without,
    write_scores,
)
from topickeep.io.summaries import read_measures
from topickeep.stages import Outputs

LAYOUT = parquet.schema(system=parquet.TEXT, id=parquet.TEXT, metric=parquet.TEXT, value=pa.float64())


def run(
    output: Outputs,
    kept: Path,
    divergences: list[Path],
    scores: list[Path],
    dropped: list[Path],
    remarks: list[Path],
    summaries: list[Path],
    systems: list[str],
    rows: Rows,
    ratings: Path | None = None,
    flags: Path | None = None,
) -> None:
    reported = {system: _reported_by_system(path) for system, path in zip(systems, summaries, strict=True)}
    rated = read_scores(ratings) if ratings else {}
    topic_scores = [read_scores(kept), read_each(systems, divergences)]
    everything = merged(systems, *topic_scores, joined(map(read_scores, scores)), reported, rated)
    write_scores(output.by_seed, everything)
    _write_values(output.scores, everything)
    parquet.concatenate(output.dropped, dropped)
    parquet.concatenate(output.remarks, remarks)
    described = [(name, *measure) for name, measure in measures_of(everything).items()]
    write_csv(output.metrics, described, ["metric", *Measure._fields])

    by_row = pooled(everything, rows)
    on_shared_clusters = {metric: shared(of_metric(by_row, metric)) for metric in measures_of(by_row)}
    write_csv(output.runs, spread(on_shared_clusters, rows))
    board, pairs = rank(by_row)
    flagged = read_flagged(flags)
    unflagged_board, unflagged_pairs = rank(without(by_row, flagged)) if flagged else (board, pairs)
    write_csv(output.leaderboard, board)
    write_csv(output.unflagged, unflagged_board)
    comparisons = pd.concat([pairs.assign(clusters="all"), unflagged_pairs.assign(clusters="unflagged")])
    write_csv(output.comparisons, comparisons)


def _reported_by_system(summaries: Path) -> dict[str, Score]:
    measures = read_measures(summaries)
    return defined({name: Score.of(measures[name], "reported-by:system", Measure(name, None)) for name in measures})


def _write_values(path: Path, scores: Scores) -> None:
    # Gold's signature may differ from the others'. It comes first, so theirs replaces it.
    signatures = {metric: score.signature for by_metric in scores.values() for metric, score in by_metric.items()}
    layout = LAYOUT.with_metadata(LAYOUT.metadata | {b"topickeep.signatures": json.dumps(signatures)})
    parquet.write(path, layout, long_table(scores))
