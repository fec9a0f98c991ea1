"""How well each metric orders summaries as people's ratings do."""

from collections.abc import Collection
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from topickeep.analysis.stats import Estimate, interval

RATING_PREFIX = "rating_"
LEAST_UNEXPLAINED = 1e-6  # If length leaves less than this unexplained, what remains is rounding error.
COLUMNS = [
    "rating",
    "metric",
    "spearman",
    "low",
    "high",
    "length_controlled",
    "clusters",
    "pooled",
    "summaries",
    "by_system",
    "systems",
]


def agreement(scores: pd.DataFrame, lower_is_better: Collection[str]) -> pd.DataFrame:
    """A row of correlations for each pair of a rating and a metric.

    `scores` has the columns system, id, metric and value, and its metrics include the ratings and `words`.
    A metric where less is better is turned round, so that a positive correlation always means agreement.
    """
    by_summary = scores.pivot(index=["id", "system"], columns="metric", values="value")
    names = scores.metric.unique()
    ratings = [name for name in names if name.startswith(RATING_PREFIX)]
    metrics = [name for name in names if name not in ratings]
    rows = []
    for rating in ratings:
        for metric in metrics:
            sign = -1 if metric in lower_is_better else 1
            columns = {"x": by_summary[metric] * sign, "y": by_summary[rating], "z": by_summary["words"]}
            summaries = pd.DataFrame(columns).dropna()
            if not summaries.empty:
                rows.append({"rating": rating.removeprefix(RATING_PREFIX), "metric": metric, **_measure(summaries)})
    return pd.DataFrame(rows, columns=COLUMNS)


def _measure(summaries: pd.DataFrame) -> dict[str, float]:
    """One metric's agreement with one rating: within each cluster, over all summaries, and between systems."""
    by_cluster = correlations(summaries, summaries.index.get_level_values("id"))
    if by_cluster.empty:
        within_clusters = Estimate(np.nan, np.nan, np.nan)
    else:
        within_clusters = interval(by_cluster[["plain"]].to_numpy())
    system_means = summaries.groupby("system").mean()
    return {
        "spearman": within_clusters.mean,
        "low": within_clusters.low,
        "high": within_clusters.high,
        "length_controlled": by_cluster.controlled.mean(),
        "clusters": len(by_cluster),
        "pooled": _overall_correlation(summaries),
        "summaries": len(summaries),
        "by_system": _overall_correlation(system_means),
        "systems": len(system_means),
    }


def _overall_correlation(table: pd.DataFrame) -> float:
    """Spearman's correlation over all the rows, or NaN if the rating never varies."""
    one_group = np.zeros(len(table))
    return float(correlations(table, one_group).plain.mean())


def correlations(table: pd.DataFrame, groups: object) -> pd.DataFrame:
    """Correlate a metric (column x) with a rating (column y), in each group where the rating varies.

    In the result, `plain` is Spearman's correlation, and `controlled` is the partial correlation given the
    summaries' length (column z). A metric that tells no summaries apart gets 0, rather than being excused.
    """
    ranks = table.groupby(groups).rank()
    centred = ranks - ranks.groupby(groups).transform("mean")
    products = {
        first + second: centred[first] * centred[second] for first, second in combinations_with_replacement("xyz", 2)
    }
    sums = pd.DataFrame(products).groupby(groups).sum()  # groups x (xx, xy, xz, yy, yz, zz)
    sums = sums[sums.yy > 0]

    metric_with_rating = _correlation(sums.xy, sums.xx, sums.yy)
    metric_with_length = _correlation(sums.xz, sums.xx, sums.zz)
    rating_with_length = _correlation(sums.yz, sums.yy, sums.zz)
    controlled = _partial_correlation(metric_with_rating, metric_with_length, rating_with_length)
    return pd.DataFrame({"plain": metric_with_rating, "controlled": controlled})


def _correlation(products: pd.Series, first_squares: pd.Series, second_squares: pd.Series) -> pd.Series:
    """Pearson's correlation from sums over two centred variables. It is 0 where either is constant."""
    return (products / np.sqrt(first_squares * second_squares)).fillna(0)


def _partial_correlation(
    metric_with_rating: pd.Series, metric_with_length: pd.Series, rating_with_length: pd.Series
) -> pd.Series:
    """The correlation that is left once length is held fixed.

    There is none where length alone orders the metric or the rating, as it always does for two summaries.
    """
    unexplained_variances = (1 - metric_with_length**2) * (1 - rating_with_length**2)
    unexplained = np.sqrt(unexplained_variances.clip(lower=0))
    partial = (metric_with_rating - metric_with_length * rating_with_length) / unexplained
    return partial.where(unexplained > LEAST_UNEXPLAINED)
