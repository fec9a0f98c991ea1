"""Read a dataset's train split, and remove its markup."""

from collections.abc import Sequence
from pathlib import Path

from topickeep.datasets import Dataset, load
from topickeep.io.clusters import write_clusters
from topickeep.stages import Outputs


def run(output: Outputs, files: list[Path], dataset: Dataset, downloads: Sequence[Path] = ()) -> None:
    clusters, _, _ = load(dataset, files or list(downloads), "train")
    write_clusters(output.clusters, output.references, clusters)
