"""Split a dataset's documents into sentences and words, once for all the systems' scores."""

from pathlib import Path

from topickeep import tables
from topickeep.text.encoded import Encoded
from topickeep.text.sentences import split_sentences


def run(out: Path, clusters: Path) -> None:
    Encoded.of(tables.read(clusters / "clusters.parquet", "documents")[0].to_pylist(), split_sentences).save(out)
