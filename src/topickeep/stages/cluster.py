"""Texts per topic for the sources and each system, and the topics that each system drops or inflates."""

from pathlib import Path

import numpy as np

from topickeep.analysis.runs import Rows
from topickeep.analysis.topic_shifts import COLUMNS, shifts
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.stages import Outputs
from topickeep.topics.kmeans import centres, nearest
from topickeep.topics.vectors import TopicVectors


def run(
    output: Outputs, topics: Path, documents: Path, means: Path, vectors: list[Path], systems: list[str], rows: Rows
) -> None:
    labels = read_csv(topics).label.tolist()
    sources = TopicVectors.load(documents).known()
    by_run = {label: TopicVectors.load(path).known() for label, path in zip(systems, vectors, strict=True)}
    summaries = {row: [by_run[label] for label in labels.values()] for row, labels in rows.items()}
    summaries = {row: runs for row, runs in summaries.items() if any(run.ids for run in runs)}

    topic_centres = centres(sources.theta[:, 0])
    counts = []
    for name, runs in {"sources": [sources], **summaries}.items():
        theta = np.concatenate([run.theta[:, 0] for run in runs])  # texts x topics
        sizes = np.bincount(nearest(theta, topic_centres), minlength=len(labels))
        counts += [(name, topic + 1, labels[topic], size, size / sizes.sum()) for topic, size in enumerate(sizes)]
    write_csv(output.topic_counts, counts, ["system", "topic", "label", "texts", "share"])

    source_means = TopicVectors.load(means)
    moves = []
    for system, runs in summaries.items():
        moves += [(system, topic + 1, labels[topic], *shift) for topic, shift in enumerate(shifts(source_means, *runs))]
    write_csv(output.topic_shifts, moves, ["system", "topic", "label", *COLUMNS])
