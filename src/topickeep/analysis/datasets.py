"""One system on two datasets. Where both hold the same clusters, as with two budgets, the comparison is paired."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from topickeep.analysis.ranking import PAIRS, compare
from topickeep.analysis.relative import place_between_controls, terms_by_topics
from topickeep.analysis.runs import aligned_runs
from topickeep.analysis.stats import FEWEST_CLUSTERS, LEVEL, Estimate, Values, holm, interval
from topickeep.io.scores import Scores, aligned, within

LEAST_SHARED = 0.5  # of the smaller dataset's clusters, for a paired comparison
RELATIVE = [
    *("system", "topics", "dataset", "other", "relative", "other_relative", "difference", "low", "high"),
    *("paired", "n"),
]
PAIRED = ["system", "metric", "dataset", "other", *PAIRS[3:]]


@dataclass(frozen=True)
class Results:
    """What is compared of one dataset."""

    documents: Mapping[str, frozenset[int]]  # by cluster, a hash of each document
    scores: Scores
    sweep: Scores
    relative: pd.DataFrame


def same_clusters(first: Results, second: Results) -> set[str]:
    """The clusters with the same id and a document in common, unless they are too few to speak for the datasets."""
    ids = {key for key, documents in first.documents.items() if documents & second.documents.get(key, frozenset())}
    return ids if len(ids) >= LEAST_SHARED * min(len(first.documents), len(second.documents)) else set()


def paired_tests(datasets: Mapping[str, Results]) -> pd.DataFrame:
    """For each system and metric, its tests between datasets with the same clusters. The better dataset is first."""
    rows = []
    for first, second in combinations(datasets, 2):
        ids = same_clusters(datasets[first], datasets[second])
        first_scores = within(datasets[first].scores, ids)
        second_scores = within(datasets[second].scores, ids)
        for system, by_metric in first_scores.items():
            for metric, score in by_metric.items():
                other_score = second_scores.get(system, {}).get(metric)
                if other_score and score.measure.higher_is_better is not None:
                    pairs = compare(metric, {first: score, second: other_score}, score.measure.higher_is_better)
                    rows += [pair | {"system": system, "dataset": pair["system"]} for pair in pairs]
    return _corrected(pd.DataFrame(rows, columns=PAIRED))


def _corrected(pairs: pd.DataFrame) -> pd.DataFrame:
    """With Holm's correction over all the tests of a metric."""
    tested = pairs[pairs.verdict != "too few"]
    pairs.loc[tested.index, "p_holm"] = tested.groupby("metric").p.transform(holm)
    pairs.loc[pairs.p_holm >= LEVEL, ["verdict", "decided_by"]] = "tie", np.nan
    return pairs


def relative_differences(datasets: Mapping[str, Results]) -> pd.DataFrame:
    """Each system's relative scores on each pair of datasets, at the same K."""
    rows = []
    for first, second in combinations(datasets, 2):
        one, other = datasets[first], datasets[second]
        ids = same_clusters(one, other)
        terms = terms_by_topics(within(one.sweep, ids))
        other_terms = terms_by_topics(within(other.sweep, ids))
        side_by_side = one.relative.merge(other.relative, on=["system", "topics"], suffixes=("", "_other"))
        for row in side_by_side.itertuples():
            key = row.system, row.topics
            both = [*terms[key], *other_terms[key]] if key in terms and key in other_terms else []
            values = aligned(*both) if both else np.empty(0)  # clusters x seeds x the three terms of each dataset
            is_paired = len(values) >= FEWEST_CLUSTERS
            if is_paired:
                estimate = interval(values, _difference_of_places, list(aligned_runs(*both).values()))
                clusters = len(values)
            else:
                difference = row.relative - row.relative_other
                margin = np.hypot(row.high - row.low, row.high_other - row.low_other) / 2  # They add in squares.
                estimate = Estimate(difference, difference - margin, difference + margin)
                clusters = min(row.n, row.n_other)
            rows.append((*key, first, second, row.relative, row.relative_other, *estimate, is_paired, clusters))
    return pd.DataFrame(rows, columns=RELATIVE)


def _difference_of_places(means: Values) -> Values:
    return place_between_controls(means[..., :3]) - place_between_controls(means[..., 3:])
