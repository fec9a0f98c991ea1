"""A dataset's annotations, and their file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from topickeep.core.records import Annotation, Cluster, Entity, Sentence
from topickeep.io import parquet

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
LAYOUT = parquet.schema(documents=pa.list_(pa.list_(SENTENCE)), references=pa.list_(pa.list_(SENTENCE)))


def write_annotations(folder: Path, annotations: Sequence[Annotation]) -> None:
    parquet.write_rows(folder / "annotations.parquet", LAYOUT, annotations)


def annotated(clusters: Sequence[Cluster], folder: Path, part: str, *shard: int) -> list[Cluster]:
    """The clusters of that shard, with the annotations of their `documents` or of their `references`."""
    rows = parquet.read_shard(folder / "annotations.parquet", [part], *shard)[part]
    return [
        replace(
            cluster,
            annotation=Annotation([], [])._replace(**{part: [list(map(_sentence, text)) for text in row.as_py()]}),
        )
        for cluster, row in zip(clusters, rows, strict=True)
    ]


def _sentence(fields: dict[str, Any]) -> Sentence:
    return Sentence(**fields)._replace(entities=[Entity(**entity) for entity in fields["entities"]])
