"""Summarize one shard of a dataset with one system."""

from pathlib import Path
from typing import Any

from topickeep import summarizers
from topickeep.io import parquet
from topickeep.summarizers import Byproducts, Step, Summarizer, Workload
from topickeep.text.annotation.storage import annotated


def run(out: Path, system: Summarizer, **arguments: Any) -> None:
    work, byproducts = load(system, **arguments), Byproducts()
    parquet.write_summaries(out, dict(summarizers.run(system, work, byproducts)) if work.clusters else {})
    parquet.write_markup(out, byproducts.markup)
    parquet.write_rows(out / "explanations.parquet", parquet.EXPLANATIONS, byproducts.reasons)
    parquet.write_rows(out / "measures.parquet", parquet.MEASURES, byproducts.measures)


def load(
    system: Step,
    clusters: Path | None = None,
    words: int = 0,
    annotations: Path | None = None,
    shard: int = 0,
    shards: int = 1,
    **folders: Path,
) -> Workload:
    part = shard, shards, getattr(system, "batch", 1)
    found, roster = (parquet.read_clusters(clusters, *part), parquet.read_roster(clusters)) if clusters else ([], [])
    if annotations:
        found = annotated(found, annotations, "documents", *part)
    return Workload(found, words, roster, **folders).seen_by(system)
