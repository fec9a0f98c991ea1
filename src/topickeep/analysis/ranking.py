"""Means with intervals, paired tests between systems, and the ranks that those tests allow."""

from collections import Counter
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from topickeep.analysis.fragility import deciding_clusters
from topickeep.analysis.runs import aligned_runs, runs_of
from topickeep.analysis.stats import (
    FEWEST_CLUSTERS,
    LEVEL,
    NEGLIGIBLE_DIFFERENCE,
    Estimate,
    Values,
    holm,
    interval,
    paired_test,
)
from topickeep.io.scores import Score, Scores, aligned, measures_of, of_metric

GOLD = "gold"
BOARD = [
    *("system", "metric", "mean", "low", "high", "n", "rank_from", "rank_to", "signature"),
    *("median", "own_n", "own_mean"),
]
PAIRS = [
    *("metric", "system", "other", "difference", "low", "high", "n", "p", "p_holm", "verdict"),
    *("median_difference", "wins", "losses", "win_rate", "decided_by"),
]


def rank(scores: Scores) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The leaderboard and its paired tests. Only scores with the same signature are compared, on shared clusters."""
    shared_by_metric = {}
    rows = []
    for metric, measure in measures_of(scores).items():
        shared_by_metric[metric] = shared(of_metric(scores, metric))
        if measure.higher_is_better is not None:
            rows += compare(metric, shared_by_metric[metric], measure.higher_is_better)
    pairs = pd.DataFrame(rows, columns=PAIRS)
    return _leaderboard(scores, shared_by_metric, pairs), pairs


def shared(systems: dict[str, Score]) -> dict[str, Score]:
    """Each score on the clusters that all the scores with its signature have. A score with none is left out.

    Gold is missing wherever a reference is, which is no system's doing. So it shrinks nobody else's clusters.
    """
    ids_by_signature: dict[str, set[str]] = {}
    for system, score in systems.items():
        if system != GOLD:
            ids_by_signature.setdefault(score.signature, set(score.ids)).intersection_update(score.ids)

    narrowed = {}
    for system, score in systems.items():
        kept = score.among(ids_by_signature.get(score.signature, set(score.ids)))
        if kept.any():
            narrowed[system] = score if kept.all() else score.where(kept)
    return narrowed


def compare(metric: str, systems: dict[str, Score], higher_is_better: bool) -> list[dict[str, object]]:
    """A row for each pair of systems, with the better mean first. P-values are corrected over all the tested pairs."""
    systems = shared(systems)
    direction = 1 if higher_is_better else -1
    rows = [
        {"metric": metric, **_pair(systems, first, second, direction)}
        for first, second in combinations(systems, 2)
        if systems[first].signature == systems[second].signature
    ]
    tested = [row for row in rows if row["verdict"] != "too few"]
    for row, p_holm in zip(tested, holm([row["p"] for row in tested]), strict=True):
        row["p_holm"] = p_holm
        if p_holm < LEVEL:
            winner, loser = systems[row["system"]], systems[row["other"]]
            gains = direction * _differences(winner, loser)
            gains_by_run = [direction * table for table in _differences_by_run(winner, loser)]
            row["verdict"] = "better"
            row["decided_by"] = deciding_clusters(gains, gains_by_run) or np.nan
    return rows


def _pair(systems: dict[str, Score], system: str, other: str, direction: int) -> dict[str, Any]:
    """A pair's row before the correction, which may turn its tie into a win."""
    differences = _differences(systems[system], systems[other])  # clusters x seeds
    if direction * differences.mean() < 0:
        system, other = other, system
        differences = -differences
    test = paired_test(differences, _differences_by_run(systems[system], systems[other]))

    clusters = len(differences)
    is_enough = clusters >= FEWEST_CLUSTERS
    by_cluster = differences.mean(axis=1)  # clusters
    wins = int((direction * by_cluster > NEGLIGIBLE_DIFFERENCE).sum())
    losses = int((direction * by_cluster < -NEGLIGIBLE_DIFFERENCE).sum())
    draws = clusters - wins - losses
    return {
        "system": system,
        "other": other,
        "difference": test.mean,
        "low": test.low,
        "high": test.high,
        "n": clusters,
        "p": test.p if is_enough else np.nan,
        "p_holm": np.nan,
        "verdict": "tie" if is_enough else "too few",
        "median_difference": float(np.median(by_cluster)),
        "wins": wins,
        "losses": losses,
        "win_rate": (wins + draws / 2) / clusters,
        "decided_by": np.nan,
    }


def _differences(first: Score, second: Score) -> Values:
    values = aligned(first, second)  # clusters x seeds x 2
    return values[..., 0] - values[..., 1]


def _differences_by_run(first: Score, second: Score) -> list[Values]:
    return [table[..., 0] - table[..., 1] for table in aligned_runs(first, second).values()]


def _leaderboard(scores: Scores, shared_by_metric: dict[str, dict[str, Score]], pairs: pd.DataFrame) -> pd.DataFrame:
    """A row for each system and metric.

    A rank is a range. It runs from the system's place if it won all its undecided pairs to its place if it lost them.
    """
    rivals = _count_by_system(pairs, "system") + _count_by_system(pairs, "other")
    decided = pairs[pairs.verdict == "better"]
    wins = _count_by_system(decided, "system")
    losses = _count_by_system(decided, "other")
    rows = []
    for system, system_scores in scores.items():
        for metric, score in system_scores.items():
            entry = (metric, system)
            is_ranked = rivals[entry] > 0
            rows.append(
                {
                    "system": system,
                    "metric": metric,
                    **_summary(shared_by_metric[metric].get(system)),
                    "rank_from": 1 + losses[entry] if is_ranked else np.nan,
                    "rank_to": 1 + rivals[entry] - wins[entry] if is_ranked else np.nan,
                    "signature": score.signature,
                    "own_n": len(score.ids),
                    "own_mean": score.values.mean(),
                }
            )
    return pd.DataFrame(rows, columns=BOARD)


def _count_by_system(pairs: pd.DataFrame, side: str) -> Counter[tuple[str, str]]:
    """How often each metric and system stands on that side of a pair."""
    return Counter(zip(pairs.metric, pairs[side], strict=True))


def _summary(score: Score | None) -> dict[str, float]:
    """The leaderboard's figures for a score on the shared clusters, of which there may be none."""
    if score is None:
        return {**Estimate(np.nan, np.nan, np.nan)._asdict(), "n": 0, "median": np.nan}
    by_cluster = score.values.mean(axis=1)  # clusters
    estimate = interval(score.values, runs=runs_of(score))
    return {**estimate._asdict(), "n": len(score.ids), "median": float(np.median(by_cluster))}
