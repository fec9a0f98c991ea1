"""The runs of one system that differ only in their seed, pooled into one score that remembers how they vary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from topickeep.analysis.stats import Values
from topickeep.io.scores import Score, Scores, aligned

Rows = Mapping[str, Mapping[str, str]]  # by row of the results, and then by seed, each run's label
Seeds = tuple[str, ...]
SPREAD = ["system", "run", "metric", "mean", "sd_of_runs"]


@dataclass(frozen=True)
class Pooled(Score):
    """Its values are means over runs."""

    # Clusters x runs, averaged over the LDA seeds. A mean of several systems may hold several sets of seeds.
    runs: Mapping[Seeds, Values] = field(default_factory=dict)

    def where(self, kept: NDArray[np.bool_]) -> Self:
        return replace(super().where(kept), runs={seeds: values[kept] for seeds, values in self.runs.items()})


def pooled(scores: Scores, rows: Rows) -> Scores:
    """From each run's scores, each row's. A row has the metrics and the clusters that all its runs have."""
    by_row = {}
    for row, labels in rows.items():
        seeds = tuple(sorted(labels))
        runs = [scores.get(labels[seed], {}) for seed in seeds]
        metrics = [metric for metric in runs[0] if all(metric in run for run in runs)]
        by_metric = {metric: _pool(seeds, [run[metric] for run in runs]) for metric in metrics}
        by_row[row] = {metric: score for metric, score in by_metric.items() if score.ids}
    return by_row


def _pool(seeds: Seeds, runs: Sequence[Score]) -> Score:
    if len(runs) == 1:
        return runs[0]
    first = _on_shared_clusters(runs)[0]
    values = aligned(*runs)  # clusters x LDA seeds x runs
    return Pooled(first.ids, values.mean(axis=2), first.signature, first.measure, {seeds: values.mean(axis=1)})


def _on_shared_clusters(scores: Sequence[Score]) -> list[Score]:
    shared_ids = set(scores[0].ids).intersection(*(score.ids for score in scores[1:]))
    return [score.where(score.among(shared_ids)) for score in scores]


def runs_of(score: Score) -> list[Values]:
    """Clusters x runs, for each set of seeds. A score from one run has none."""
    return list(_by_seeds(score).values())


def _by_seeds(score: Score) -> Mapping[Seeds, Values]:
    return score.runs if isinstance(score, Pooled) else {}


def aligned_runs(*scores: Score) -> dict[Seeds, Values]:
    """For each set of seeds, clusters x runs x scores. A score that those seeds do not move stays at its mean.

    Scores with the same seeds are thus paired run by run. That holds whether or not their runs share anything,
    and gains power where they do, as when two beams decode the same trained networks.
    """
    sets_of_seeds = dict.fromkeys(seeds for score in scores for seeds in _by_seeds(score))
    if not sets_of_seeds:
        return {}
    narrowed = _on_shared_clusters(scores)
    tables = {}
    for seeds in sets_of_seeds:
        columns = [_by_seeds(score).get(seeds, score.values.mean(axis=1, keepdims=True)) for score in narrowed]
        tables[seeds] = np.stack(np.broadcast_arrays(*columns), axis=-1)
    return tables


def mean_of(scores: Sequence[Score]) -> Score:
    """The mean of several systems' scores on the same clusters."""
    first = scores[0]
    values = np.mean([score.values for score in scores], axis=0)
    runs = {seeds: table.mean(axis=-1) for seeds, table in aligned_runs(*scores).items()}
    return Pooled(first.ids, values, first.signature, first.measure, runs)


def spread(by_metric: Mapping[str, Mapping[str, Score]], rows: Rows) -> pd.DataFrame:
    """Each pooled run's mean, with the standard deviation of its row's runs. `by_metric` holds each row's score."""
    records = []
    for row, labels in rows.items():
        for metric, by_row in by_metric.items():
            for seeds, values in _by_seeds(by_row[row]).items() if row in by_row else ():
                means = dict(zip(seeds, values.mean(axis=0).tolist(), strict=True))
                deviation = np.std(list(means.values()), ddof=1)
                records += [(row, label, metric, means[seed], deviation) for seed, label in labels.items()]
    return pd.DataFrame(records, columns=SPREAD)
