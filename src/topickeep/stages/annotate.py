"""Tag one shard of a dataset's documents, and parse its references."""

from pathlib import Path

from topickeep.core.progress import track
from topickeep.io import parquet
from topickeep.text.annotation.annotator import Annotator
from topickeep.text.annotation.storage import write_annotations


def run(out: Path, clusters: Path, spacy_model: Path, shard: int, shards: int) -> None:
    found, annotator = parquet.read_clusters(clusters, shard, shards), Annotator(spacy_model)
    write_annotations(out, [annotator.cluster(cluster) for cluster in track(found, len(found), "clusters")])
