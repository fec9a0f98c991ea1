"""Means with intervals, paired tests between systems, and the ranks that those tests allow."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from topickeep.analysis.stats import LEVEL, Test, holm, interval, paired_test
from topickeep.io.scores import Score, Scores, aligned, measures_of, of_metric

BOARD = ["system", "metric", "mean", "low", "high", "n", "rank_from", "rank_to", "signature"]
PAIRS = ["metric", "system", "other", "difference", "low", "high", "n", "p", "p_holm", "verdict"]


class _TestedPair(NamedTuple):
    better: str
    worse: str
    test: Test
    clusters: int


def rank(scores: Scores) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The leaderboard and its paired tests. Only scores with the same signature are compared."""
    rows = []
    for metric, measure in measures_of(scores).items():
        if measure.higher_is_better is not None:
            rows += compare(metric, of_metric(scores, metric), measure.higher_is_better)
    pairs = pd.DataFrame(rows, columns=PAIRS)
    return _leaderboard(scores, pairs), pairs


def compare(metric: str, systems: dict[str, Score], higher_is_better: bool) -> list[dict[str, object]]:
    """A row for each pair of systems, with the better one first. P-values are corrected over all these pairs."""
    pairs = _test_pairs(systems, higher_is_better)
    corrected = holm([pair.test.p for pair in pairs])
    return [
        {
            "metric": metric,
            "system": pair.better,
            "other": pair.worse,
            "difference": pair.test.mean,
            "low": pair.test.low,
            "high": pair.test.high,
            "n": pair.clusters,
            "p": pair.test.p,
            "p_holm": p_holm,
            "verdict": "better" if p_holm < LEVEL else "tie",
        }
        for pair, p_holm in zip(pairs, corrected, strict=True)
    ]


def _test_pairs(systems: dict[str, Score], higher_is_better: bool) -> list[_TestedPair]:
    """Test each pair on the clusters that both systems have."""
    pairs = []
    for first, second in combinations(systems, 2):
        if systems[first].signature != systems[second].signature:
            continue
        values = aligned(systems[first], systems[second])  # clusters x seeds x 2
        if len(values) == 0:
            continue
        differences = values[..., 0] - values[..., 1]  # clusters x seeds
        second_is_better = differences.mean() < 0 if higher_is_better else differences.mean() > 0
        if second_is_better:
            pairs.append(_TestedPair(second, first, paired_test(-differences), len(values)))
        else:
            pairs.append(_TestedPair(first, second, paired_test(differences), len(values)))
    return pairs


def _leaderboard(scores: Scores, pairs: pd.DataFrame) -> pd.DataFrame:
    """A row for each system and metric.

    A rank is a range. It runs from the system's place if it won all its ties to its place if it lost them all.
    """
    decided = pairs[pairs.verdict == "better"]
    wins = Counter(zip(decided.metric, decided.system, strict=True))
    losses = Counter(zip(decided.metric, decided.other, strict=True))
    rows = []
    for system, system_scores in scores.items():
        for metric, score in system_scores.items():
            contestants = _count_comparable(scores, metric, score.signature)
            is_ranked = score.measure.higher_is_better is not None and contestants > 1
            estimate = interval(score.values)
            rows.append(
                {
                    "system": system,
                    "metric": metric,
                    "mean": estimate.mean,
                    "low": estimate.low,
                    "high": estimate.high,
                    "n": len(score.ids),
                    "rank_from": 1 + losses[metric, system] if is_ranked else np.nan,
                    "rank_to": contestants - wins[metric, system] if is_ranked else np.nan,
                    "signature": score.signature,
                }
            )
    return pd.DataFrame(rows, columns=BOARD)


def _count_comparable(scores: Scores, metric: str, signature: str) -> int:
    """How many systems have this metric with this signature."""
    signatures = [score.signature for score in of_metric(scores, metric).values()]
    return signatures.count(signature)
