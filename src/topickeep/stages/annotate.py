"""Tag one shard of a dataset's documents."""

from pathlib import Path

from topickeep.core.progress import track
from topickeep.io.clusters import read_clusters
from topickeep.io.parquet import Shard
from topickeep.stages import Outputs
from topickeep.text.annotation.annotator import Annotator
from topickeep.text.annotation.storage import write_annotations


def run(output: Outputs, clusters: Path, spacy_model: Path, shard: int, shards: int) -> None:
    annotator = Annotator(spacy_model)
    in_shard = read_clusters(clusters, shard=Shard(shard, shards))
    annotations = [annotator.cluster(cluster) for cluster in track(in_shard, len(in_shard), "clusters")]
    write_annotations(output.annotations, annotations)
