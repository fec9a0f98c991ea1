"""Texts per topic for the sources and each system, and the topics that each system drops or inflates."""

from pathlib import Path

import numpy as np

from topickeep.analysis.topic_shifts import COLUMNS, shifts
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.stages import Outputs
from topickeep.topics.kmeans import centres, nearest
from topickeep.topics.vectors import TopicVectors


def run(output: Outputs, topics: Path, documents: Path, means: Path, vectors: list[Path], systems: list[str]) -> None:
    labels = read_csv(topics).label.tolist()
    sources = TopicVectors.load(documents).known()
    summaries = {system: TopicVectors.load(path).known() for system, path in zip(systems, vectors, strict=True)}
    summaries = {system: texts for system, texts in summaries.items() if texts.ids}

    topic_centres = centres(sources.theta[:, 0])
    counts = []
    for name, texts in {"sources": sources, **summaries}.items():
        sizes = np.bincount(nearest(texts.theta[:, 0], topic_centres), minlength=len(labels))
        counts += [(name, topic + 1, labels[topic], size, size / sizes.sum()) for topic, size in enumerate(sizes)]
    write_csv(output.topic_counts, counts, ["system", "topic", "label", "texts", "share"])

    source_means = TopicVectors.load(means)
    moves = []
    for system, texts in summaries.items():
        moves += [(system, topic + 1, labels[topic], *shift) for topic, shift in enumerate(shifts(source_means, texts))]
    write_csv(output.topic_shifts, moves, ["system", "topic", "label", *COLUMNS])
