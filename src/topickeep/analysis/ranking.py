"""Means with intervals, paired tests between systems, and the ranks that those tests allow."""

from itertools import combinations

import numpy as np
import pandas as pd

from topickeep.analysis.stats import LEVEL, holm, interval, paired_test
from topickeep.io.scores import Score, Scores, aligned, of_metric

LOWER_IS_BETTER = ("kl", "js", "kl_equal_length", "kl_excess", "redundancy")
HIGHER_IS_BETTER = ("rouge", "be", "rating_", "content_kept")
BOARD = ["system", "metric", "mean", "low", "high", "n", "rank_from", "rank_to", "signature"]
PAIRS = ["metric", "system", "other", "difference", "low", "high", "n", "p", "p_holm", "verdict"]


def direction(metric: str) -> int:
    """1 if more is better, -1 if less is, and 0 for a metric that only describes."""
    return -1 if metric in LOWER_IS_BETTER else int(metric.startswith(HIGHER_IS_BETTER))


def compare(metric: str, systems: dict[str, Score]) -> list[tuple[object, ...]]:
    """Each pair on the clusters that both have, the better system first, corrected over all the metric's pairs."""
    sign, tests = direction(metric), []
    for first, second in combinations(systems, 2):
        if systems[first].signature == systems[second].signature and len(
            both := aligned(systems[first], systems[second])
        ):
            differences = both[..., 0] - both[..., 1]
            if sign * differences.mean() < 0:
                first, second, differences = second, first, -differences
            tests.append((first, second, paired_test(differences), len(both)))
    return [
        (metric, first, second, *test[:3], size, test.p, p, "better" if p < LEVEL else "tie")
        for (first, second, test, size), p in zip(tests, holm([test.p for _, _, test, _ in tests]), strict=True)
    ]


def rank(scores: Scores) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The leaderboard and its paired tests. A system's rank is a range, which leaves open all its ties.

    Only scores with the same signature are compared.
    """
    metrics = dict.fromkeys(metric for own in scores.values() for metric in own)
    rows = [row for metric in metrics if direction(metric) for row in compare(metric, of_metric(scores, metric))]
    pairs = pd.DataFrame(rows, columns=PAIRS)
    decided = pairs[pairs.verdict == "better"]
    wins, losses = (decided.groupby(["metric", side]).size() for side in ("system", "other"))
    board = []
    for system, own in scores.items():
        for metric, score in own.items():
            key, rivals = (
                (metric, system),
                sum(each.signature == score.signature for each in of_metric(scores, metric).values()),
            )
            ranks = (
                (1 + losses.get(key, 0), rivals - wins.get(key, 0))
                if direction(metric) and rivals > 1
                else (np.nan, np.nan)
            )
            board.append((system, metric, *interval(score.values), len(score.ids), *ranks, score.signature))
    return pd.DataFrame(board, columns=BOARD), pairs
