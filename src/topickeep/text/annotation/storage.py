"""A dataset's annotations, and their file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from topickeep.core.records import Annotation, Cluster, Entity, Sentence
from topickeep.io import parquet
from topickeep.io.parquet import WHOLE, Shard

NUMBER = pa.int32()
SENTENCE = pa.struct(
    {
        "text": parquet.TEXT,
        "words": parquet.TEXTS,
        "spaces": pa.list_(pa.bool_()),
        "lemmas": parquet.TEXTS,
        "tags": parquet.TEXTS,
        "entities": pa.list_(pa.struct({"start": NUMBER, "end": NUMBER, "label": parquet.TEXT})),
        "heads": pa.list_(NUMBER),
        "relations": parquet.TEXTS,
    }
)
LAYOUT = parquet.schema(documents=pa.list_(pa.list_(SENTENCE)))


def write_annotations(path: Path, annotations: Sequence[Annotation]) -> None:
    parquet.write_rows(path, LAYOUT, annotations, parquet.SHARD_ROWS)


def annotated(clusters: Sequence[Cluster], path: Path, shard: Shard = WHOLE) -> list[Cluster]:
    """The clusters of that shard, with their annotations."""
    rows = parquet.read(path, shard=shard)["documents"]
    with_annotations = []
    for cluster, row in zip(clusters, rows, strict=True):
        documents = [list(map(_sentence, document)) for document in row.as_py()]
        with_annotations.append(replace(cluster, annotation=Annotation(documents)))
    return with_annotations


def _sentence(fields: dict[str, Any]) -> Sentence:
    entities = [Entity(**entity) for entity in fields["entities"]]
    return Sentence(**fields)._replace(entities=entities)
