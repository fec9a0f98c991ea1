"""One system's scores, and their file."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from topickeep.io import parquet

LAYOUT = parquet.schema(
    metric=parquet.TEXT, signature=parquet.TEXT, ids=parquet.TEXTS, values=pa.large_list(pa.float64())
)


@dataclass(frozen=True)
class Score:
    ids: list[str]  # in the dataset's order
    values: NDArray[np.float64]  # clusters x LDA seeds; one column if the score has no seed
    signature: str = ""

    def means(self) -> dict[str, float]:
        return dict(zip(self.ids, self.values.mean(axis=1).tolist(), strict=True))

    def where(self, kept: NDArray[np.bool_]) -> Self:
        return replace(self, ids=list(compress(self.ids, kept.tolist())), values=self.values[kept])

    def among(self, ids: Collection[str]) -> NDArray[np.bool_]:
        return np.fromiter(map(ids.__contains__, self.ids), bool, len(self.ids))


Scores = dict[str, dict[str, Score]]  # by system, then by metric


def aligned(*scores: Score) -> NDArray[np.float64]:
    """Clusters x seeds x scores, on the clusters that all the scores have."""
    if any(score.ids != scores[0].ids for score in scores):
        shared = set(scores[0].ids).intersection(*(score.ids for score in scores[1:]))
        scores = tuple(score.where(score.among(shared)) for score in scores)
    return np.stack([score.values for score in scores], axis=-1)


def of_metric(scores: Scores, metric: str) -> dict[str, Score]:
    return {system: own[metric] for system, own in scores.items() if metric in own}


def without(scores: Scores, ids: Collection[str]) -> Scores:
    """The scores on all other clusters."""
    return {
        system: {metric: kept for metric, score in own.items() if (kept := score.where(~score.among(ids))).ids}
        for system, own in scores.items()
    }


def write_scores(path: Path, scores: Mapping[str, Score]) -> None:
    """A cluster whose value is NaN has no score."""
    defined = {metric: score.where(~np.isnan(score.values.sum(axis=1))) for metric, score in scores.items()}
    kept = {metric: score for metric, score in defined.items() if score.ids}
    columns = {
        "metric": list(kept),
        "signature": [score.signature for score in kept.values()],
        "ids": [score.ids for score in kept.values()],
        "values": [score.values.astype(np.float64).ravel() for score in kept.values()],
    }
    parquet.write(path, LAYOUT, columns)


def read_scores(folders: Mapping[str, Iterable[Path]], name: str = "scores.parquet") -> Scores:
    found: Scores = {system: {} for system in folders}
    seen: list[tuple[pa.Array, list[str]]] = []  # most scores have the same ids, which are slow to convert
    for system, own in folders.items():
        for folder in own:
            for metric, signature, ids, values in zip(*parquet.read(folder / name).columns, strict=True):
                if not (known := next((listed for array, listed in seen if array.equals(ids.values)), None)):
                    seen.append((ids.values, known := ids.values.to_pylist()))
                found[system][metric.as_py()] = Score(
                    known, values.values.to_numpy().reshape(len(ids), -1), signature.as_py()
                )
    return found
