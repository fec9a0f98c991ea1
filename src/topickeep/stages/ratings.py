"""People's ratings of one system's summaries, as scores."""

from pathlib import Path

import numpy as np

from topickeep.io import parquet
from topickeep.io.ratings import read_ratings
from topickeep.io.scores import Score, write_scores


def run(out: Path, file: Path, clusters: Path, system: str, systems: list[str]) -> None:
    given = read_ratings(file, systems, {row.id for row in parquet.read_roster(clusters)})
    order, scores = parquet.read_ids(clusters), {}
    for (label, metric), values in given.items():
        if label == system:
            ids = [key for key in order if key in values]
            scores[metric] = Score(ids, np.array([values[key] for key in ids])[:, None], "rated:by-people|raters:mean")
    write_scores(out / "scores.parquet", scores)
