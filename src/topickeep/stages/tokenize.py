"""Split a dataset's documents into sentences and words, once for all the systems' scores."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from topickeep.io import parquet
from topickeep.summarizers.random import shuffled
from topickeep.text.sentences import split_sentences
from topickeep.text.tokenized import Tokenized


def run(out: Path, clusters: Path) -> None:
    ids, documents = (column.to_pylist() for column in parquet.read(clusters / "clusters.parquet", "id", "documents"))
    sources = Tokenized.of(documents, split_sentences)
    sources.save(out / "sources.parquet")
    bounds = pairwise(sources.group_sentences.tolist())
    orders = [
        [start + place for place in shuffled(key, sources.sentences[start:stop])]
        for key, (start, stop) in zip(ids, bounds, strict=True)
    ]
    replace(sources.regrouped(orders), sentences=[]).save(out / "shuffled.parquet")
