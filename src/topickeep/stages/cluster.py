"""Texts per topic for the sources and each system, and the topics that each system drops or inflates."""

from pathlib import Path

import numpy as np

from topickeep.analysis.topic_shifts import COLUMNS, shifts
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.topics.kmeans import centres, nearest
from topickeep.topics.vectors import TopicVectors


def run(out: Path, model: Path, sources: Path, systems: dict[str, Path]) -> None:
    labels, means = read_csv(model / "topics.csv").label, TopicVectors.load(sources / "means.parquet")
    counts, moves = [], []
    for name, folder in {"sources": sources, **systems}.items():
        vectors = TopicVectors.load(folder / "theta.parquet").known()
        if name == "sources":
            found = centres(vectors.theta[:, 0])
        elif vectors.ids:
            moves += [(name, k + 1, labels[k], *shift) for k, shift in enumerate(shifts(means, vectors))]
        if vectors.ids:
            sizes = np.bincount(nearest(vectors.theta[:, 0], found), minlength=len(labels))
            counts += [(name, k + 1, labels[k], size, size / sizes.sum()) for k, size in enumerate(sizes)]
    write_csv(out / "topic_counts.csv", counts, ["system", "topic", "label", "texts", "share"])
    write_csv(out / "topic_shifts.csv", moves, ["system", "topic", "label", *COLUMNS])
