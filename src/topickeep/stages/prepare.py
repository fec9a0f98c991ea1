"""Read a dataset, remove its markup, and set aside its empty clusters."""

from pathlib import Path

from topickeep.datasets import Dataset, Split, load
from topickeep.io import parquet


def run(out: Path, dataset: Dataset, split: Split, files: list[Path], downloads: dict[str, Path]) -> None:
    clusters, roster, removed = load(dataset, files or [folder / name for name, folder in downloads.items()], split)
    parquet.write_clusters(out, clusters)
    parquet.write_rows(out / "roster.parquet", parquet.ROSTER, roster)
    parquet.write_markup(out, removed)
