"""Read a dataset's test split, remove its markup, split it into sentences and words, and flag its junk."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from topickeep.core.errors import InputError
from topickeep.core.notes import taking_notes
from topickeep.core.records import Cluster
from topickeep.datasets import Dataset, load
from topickeep.io import parquet
from topickeep.io.clusters import FLAGS, MARKUP, ROSTER, write_clusters, write_sentences
from topickeep.io.notes import write_notes
from topickeep.io.slices import write_slices
from topickeep.stages import Outputs
from topickeep.text.junk import Junk, find_junk, screen
from topickeep.text.ragged import owners
from topickeep.text.sentences import split_sentences
from topickeep.text.tokenized import Tokenized

OPENING = 100  # the characters by which the audit shows a flagged document
Flags = list[list[str]]  # by cluster, then by document


def run(
    output: Outputs, files: list[Path], dataset: Dataset, drop_flagged: bool, downloads: Sequence[Path] = ()
) -> None:
    with taking_notes() as notes:
        clusters, roster, removed = load(dataset, files or list(downloads), "test")
    write_notes(output.notes, notes)
    tokens = _tokenize(clusters)
    junk = find_junk(tokens)
    flags = screen(tokens, junk)
    parquet.write_rows(output.roster, ROSTER, roster)
    parquet.write_rows(output.markup, MARKUP, sorted(removed.items()))
    parquet.write_rows(output.flags, FLAGS, _flagged_documents(clusters, flags))
    if drop_flagged:
        clusters = _without_flagged(clusters, flags)
        junk = _junk_without_flagged(junk, tokens, flags)
        tokens = _tokenize(clusters)
    write_clusters(output.clusters, output.references, clusters)
    write_slices(output.slices, clusters, dataset.slices)
    tokens.save(output.tokens)
    junk.save(output.junk)
    by_document = [tokens.sentences[start:stop] for start, stop in pairwise(tokens.text_starts.tolist())]
    by_cluster = [by_document[start:stop] for start, stop in pairwise(tokens.group_starts.tolist())]
    write_sentences(output.sentences, by_cluster)


def _tokenize(clusters: list[Cluster]) -> Tokenized:
    return Tokenized.of([cluster.documents for cluster in clusters], split_sentences)


def _flagged_documents(clusters: list[Cluster], flags: Flags) -> list[tuple[str, int, str, str]]:
    rows = []
    for cluster, cluster_flags in zip(clusters, flags, strict=True):
        for number, (text, flag) in enumerate(zip(cluster.documents, cluster_flags, strict=True), 1):
            if flag:
                rows.append((cluster.id, number, flag, " ".join(text[:OPENING].split())))
    return rows


def _junk_without_flagged(junk: Junk, tokens: Tokenized, flags: Flags) -> Junk:
    """The verdicts carry over. A second search would miss the notices that recurred mostly in what was dropped."""
    is_kept = np.array([not flag for flag in chain.from_iterable(flags)])  # (documents,)
    return Junk(junk.documents[is_kept], junk.sentences[is_kept[owners(tokens.text_starts)]])


def _without_flagged(clusters: list[Cluster], flags: Flags) -> list[Cluster]:
    kept = []
    for cluster, cluster_flags in zip(clusters, flags, strict=True):
        documents = [text for text, flag in zip(cluster.documents, cluster_flags, strict=True) if not flag]
        if documents:
            kept.append(replace(cluster, documents=documents))
    if not kept:
        raise InputError("every document is flagged, so `drop_flagged` leaves nothing.")
    return kept
