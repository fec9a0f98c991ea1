"""Systems' scores, and their file."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from topickeep.core.records import Measure
from topickeep.io import parquet

UNNAMED = ""  # the system of a file that holds only one. Its label is left out, so that renaming it changes no key.
LAYOUT = parquet.schema(
    system=parquet.TEXT,
    metric=parquet.TEXT,
    title=parquet.TEXT,
    higher_is_better=pa.bool_(),
    signature=parquet.TEXT,
    ids=parquet.TEXTS,
    values=pa.large_list(pa.float64()),
)
DROPPED = parquet.schema(system=parquet.TEXT, id=parquet.TEXT, words=parquet.TEXT, sentence=parquet.TEXT)
REMARKS = parquet.schema(
    system=parquet.TEXT,
    id=parquet.TEXT,
    metric=parquet.TEXT,
    text=parquet.TEXT,
    evidence=parquet.TEXT,
    value=pa.float64(),
)


@dataclass(frozen=True)
class Score:
    """One system's values of one metric."""

    ids: list[str]  # in the dataset's order
    values: NDArray[np.float64]  # clusters x LDA seeds; one column if the score has no seed
    signature: str = ""
    measure: Measure = Measure("", None)  # noqa: RUF009 (it is immutable)

    @classmethod
    def of(cls, values: Mapping[str, float], signature: str, measure: Measure) -> Self:
        """From one value for each cluster."""
        column = np.array(list(values.values()), float)[:, None]
        return cls(list(values), column, signature, measure)

    def means(self) -> dict[str, float]:
        return dict(zip(self.ids, self.values.mean(axis=1).tolist(), strict=True))

    def where(self, kept: NDArray[np.bool_]) -> Self:
        return replace(self, ids=list(compress(self.ids, kept.tolist())), values=self.values[kept])

    def followed_by(self, other: Self) -> Self:
        return replace(self, ids=self.ids + other.ids, values=np.vstack([self.values, other.values]))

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
    return {system: by_metric[metric] for system, by_metric in scores.items() if metric in by_metric}


def measures_of(scores: Scores) -> dict[str, Measure]:
    return {metric: score.measure for by_metric in scores.values() for metric, score in by_metric.items()}


def within(scores: Scores, ids: Collection[str]) -> Scores:
    """The scores on those clusters."""
    return _selected(scores, lambda score: score.among(ids))


def without(scores: Scores, ids: Collection[str]) -> Scores:
    """The scores on all other clusters."""
    return _selected(scores, lambda score: ~score.among(ids))


def _selected(scores: Scores, is_kept: Callable[[Score], NDArray[np.bool_]]) -> Scores:
    return {
        system: _not_empty({name: score.where(is_kept(score)) for name, score in by_metric.items()})
        for system, by_metric in scores.items()
    }


def defined(by_metric: Mapping[str, Score]) -> dict[str, Score]:
    """A cluster whose value is NaN has no score."""
    return _not_empty({name: score.where(~np.isnan(score.values.sum(axis=1))) for name, score in by_metric.items()})


def _not_empty(by_metric: Mapping[str, Score]) -> dict[str, Score]:
    return {name: score for name, score in by_metric.items() if score.ids}


def merged(systems: Iterable[str], *parts: Scores) -> Scores:
    """Each of those systems' scores from all the parts, in that order. A later part's replaces an earlier one's."""
    return {
        system: {name: score for part in parts for name, score in part.get(system, {}).items()} for system in systems
    }


def joined(shards: Iterable[Scores]) -> Scores:
    """Each score with its clusters from all the shards, in that order."""
    scores: Scores = {}
    for shard in shards:
        for system, by_metric in shard.items():
            so_far = scores.setdefault(system, {})
            for name, score in by_metric.items():
                earlier = so_far.get(name)
                so_far[name] = earlier.followed_by(score) if earlier else score
    return scores


def long_table(scores: Scores) -> dict[str, list[Any]]:
    """The columns system, id, metric and value, with the seeds averaged."""
    columns: dict[str, list[Any]] = {"system": [], "id": [], "metric": [], "value": []}
    for system, by_metric in scores.items():
        for metric, score in by_metric.items():
            columns["system"] += [system] * len(score.ids)
            columns["id"] += score.ids
            columns["metric"] += [metric] * len(score.ids)
            columns["value"] += score.values.mean(axis=1).tolist()
    return columns


def write_scores(path: Path, scores: Scores) -> None:
    rows = [
        (system, metric, *score.measure, score.signature, score.ids, score.values.astype(np.float64).ravel())
        for system, by_metric in scores.items()
        for metric, score in defined(by_metric).items()
    ]
    parquet.write_rows(path, LAYOUT, rows)


def read_scores(path: Path) -> Scores:
    table = parquet.read(path)
    rows = table.drop_columns(["ids", "values"]).to_pylist()
    scores: Scores = {}
    last_array, ids = None, []
    for row, id_list, value_list in zip(rows, table["ids"], table["values"], strict=True):
        if last_array is None or not id_list.values.equals(last_array):  # most have the same ids, slow to convert
            last_array = id_list.values
            ids = last_array.to_pylist()
        values = value_list.values.to_numpy().reshape(len(ids), -1)
        measure = Measure(row["title"], row["higher_is_better"])
        scores.setdefault(row["system"], {})[row["metric"]] = Score(ids, values, row["signature"], measure)
    return scores


def read_each(systems: Iterable[str], paths: Iterable[Path]) -> Scores:
    """From one file for each system."""
    return {system: read_scores(path).get(UNNAMED, {}) for system, path in zip(systems, paths, strict=True)}
