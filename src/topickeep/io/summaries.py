"""The file of one system's summaries."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from topickeep.core.workload import Reason, Written
from topickeep.io import parquet
from topickeep.io.parquet import TEXT, TEXTS

LAYOUT = parquet.schema(
    id=TEXT,
    summary=TEXT,
    reasons=pa.list_(pa.struct({"sentence": TEXT, "why": TEXT, "aspects": TEXTS})),
    measures=pa.map_(TEXT, pa.float64()),
    markup=pa.map_(TEXT, pa.int64()),
)


def write_summaries(path: Path, summaries: Iterable[Written]) -> None:
    """A cluster that got no summary is left out, unless the system reported figures for it."""
    rows = [
        written._replace(reasons=[Reason(*reason) for reason in written.reasons])
        for written in summaries
        if written.summary is not None or written.measures
    ]
    parquet.write_rows(path, LAYOUT, rows, parquet.SHARD_ROWS)


def read_summaries(path: Path) -> dict[str, str]:
    table = parquet.read(path, "id", "summary")
    rows = zip(table["id"].to_pylist(), table["summary"].to_pylist(), strict=True)
    return {cluster_id: summary for cluster_id, summary in rows if summary is not None}


def read_reasons(path: Path) -> list[tuple[str, Reason]]:
    """Each after its cluster's id."""
    rows = parquet.read(path, "id", "reasons").to_pylist()
    return [(row["id"], Reason(**reason)) for row in rows for reason in row["reasons"]]


def read_measures(path: Path) -> dict[str, dict[str, float]]:
    """The figures that the system reported itself, by name and then by cluster."""
    measures: dict[str, dict[str, float]] = {}
    for row in parquet.read(path, "id", "measures").to_pylist():
        for name, value in row["measures"]:
            measures.setdefault(name, {})[row["id"]] = value
    return dict(sorted(measures.items()))


def read_with_markup(path: Path) -> list[tuple[str, dict[str, int]]]:
    """Each summary, with how much markup of each kind was removed from it."""
    rows = parquet.read(path, "summary", "markup").to_pylist()
    return [(row["summary"], dict(row["markup"])) for row in rows if row["summary"] is not None]
