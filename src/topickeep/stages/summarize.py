"""Summarize one shard of a dataset with one system. Only the clusters that its journal lacks are summarized."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from topickeep import summarizers
from topickeep.core.notes import taking_notes
from topickeep.core.records import Cluster
from topickeep.core.workload import Workload, Written
from topickeep.io.clusters import read_clusters, read_roster, read_sentences
from topickeep.io.notes import write_notes
from topickeep.io.parquet import Shard
from topickeep.io.summaries import write_summaries
from topickeep.stages import Outputs
from topickeep.store.journal import Journals
from topickeep.summarizers import Summarizer
from topickeep.text.annotation.storage import annotated
from topickeep.text.sentences import already_split


def run(
    output: Outputs,
    journals: Journals,
    system: Summarizer,
    words: int,
    shard: int,
    shards: int,
    clusters: Path,
    sentences: Path,
    references: Path | None = None,
    roster: Path | None = None,
    annotations: Path | None = None,
    wordnet: Path | None = None,
    model: Path | None = None,
    base: Path | None = None,
) -> None:
    part = Shard(shard, shards, system.batch)
    in_shard = read_clusters(clusters, references, part)
    if annotations:
        in_shard = annotated(in_shard, annotations, part)
    work = Workload(in_shard, words, read_roster(roster) if roster else (), model, base, wordnet)

    def summarize(missing: list[Cluster]) -> Iterator[Written]:
        return summarizers.run(system, replace(work, clusters=missing))

    with already_split(read_sentences(sentences, in_shard, part)), taking_notes() as notes:
        if system.light:
            summaries = list(summarize(in_shard))
        else:
            kept = journals.open(words, model, base, wordnet).fill(in_shard, Cluster.content, summarize)
            summaries = [Written(*fields) for fields in kept]
    write_summaries(output.summaries, summaries)
    write_notes(output.notes, notes)
