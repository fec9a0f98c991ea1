"""The files of a prepared dataset.

References have a file of their own, so that mending one does not touch the work that reads only the sources.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from topickeep.core.records import Cluster, Listing
from topickeep.io import parquet
from topickeep.io.parquet import TEXT, TEXTS, WHOLE, Shard

CLUSTERS = parquet.schema(id=TEXT, documents=TEXTS, title=TEXT, category=TEXT, aspects=TEXTS, earlier_documents=TEXTS)
REFERENCES = parquet.schema(references=TEXTS)
SENTENCES = parquet.schema(sentences=pa.list_(TEXTS))
ROSTER = parquet.schema(id=TEXT, in_limit=pa.bool_(), listed_documents=pa.int64(), documents=pa.int64())
MARKUP = parquet.schema(markup=TEXT, count=pa.int64())
FLAGS = parquet.schema(id=TEXT, document=pa.int64(), flag=TEXT, opening=TEXT)


def write_clusters(path: Path, references: Path, clusters: Sequence[Cluster]) -> None:
    for file, layout in (path, CLUSTERS), (references, REFERENCES):
        columns = {name: [getattr(cluster, name) for cluster in clusters] for name in layout.names}
        parquet.write(file, layout, columns, parquet.SHARD_ROWS)


def read_clusters(path: Path, references: Path | None = None, shard: Shard = WHOLE) -> list[Cluster]:
    table = parquet.read(path, shard=shard)
    if references:
        table = table.append_column("references", parquet.read(references, shard=shard)["references"])
    return [Cluster(**row) for row in table.to_pylist()]


def read_ids(path: Path) -> list[str]:
    return parquet.read_column(path, "id")


def write_sentences(path: Path, sentences: list[list[list[str]]]) -> None:
    """By cluster, then by document."""
    parquet.write(path, SENTENCES, {"sentences": sentences}, parquet.SHARD_ROWS)


def read_sentences(path: Path, clusters: Sequence[Cluster], shard: Shard = WHOLE) -> dict[str, list[str]]:
    """The sentences of those clusters' documents, by each document's text."""
    by_text: dict[str, list[str]] = {}
    for cluster, by_document in zip(clusters, parquet.read_column(path, "sentences", shard), strict=True):
        by_text.update(zip(cluster.documents, by_document, strict=True))
    return by_text


def read_sentence_counts(path: Path) -> list[int]:
    """For each document of all the clusters."""
    by_document = pc.list_flatten(parquet.read(path)["sentences"])
    return list(pc.list_value_length(by_document).to_pylist())


def read_roster(path: Path) -> list[Listing]:
    return [Listing(**row) for row in parquet.read(path).to_pylist()]


def read_markup(path: Path) -> Counter[str]:
    return Counter({row["markup"]: row["count"] for row in parquet.read(path).to_pylist()})


def read_flagged(path: Path | None) -> set[str]:
    """The clusters that hold a flagged document."""
    return set(parquet.read_column(path, "id")) if path else set()
