"""How well each metric orders summaries as people's ratings do."""

import numpy as np
import pandas as pd

from topickeep.analysis.ranking import direction
from topickeep.analysis.stats import interval

COLUMNS = ["rating", "metric", "spearman", "low", "high", "length_controlled", "clusters"]
COLUMNS += ["pooled", "summaries", "by_system", "systems"]


def agreement(scores: pd.DataFrame) -> pd.DataFrame:
    """From a table of system, id, metric and value that holds the ratings and `words`.

    A metric where less is better is turned round, so that agreement is always positive.
    """
    wide, rows = scores.pivot(index=["id", "system"], columns="metric", values="value"), []
    ratings = [name for name in scores.metric.unique() if name.startswith("rating_")]
    for rating in ratings:
        for metric in (name for name in scores.metric.unique() if name not in ratings):
            own = pd.DataFrame({"x": wide[metric] * (direction(metric) or 1), "y": wide[rating], "z": wide["words"]})
            if (own := own.dropna()).empty:
                continue
            within, systems = correlations(own, own.index.get_level_values("id")), own.groupby("system").mean()
            found = interval(within[["plain"]].to_numpy()) if len(within) else [np.nan] * 3
            pooled, by_system = (correlations(part, np.zeros(len(part))).plain.mean() for part in (own, systems))
            counted = within.controlled.mean(), len(within), pooled, len(own), by_system, len(systems)
            rows.append((rating.removeprefix("rating_"), metric, *found, *counted))
    return pd.DataFrame(rows, columns=COLUMNS)


def correlations(table: pd.DataFrame, groups: object) -> pd.DataFrame:
    """In each group where y varies: Spearman's correlation of x and y, and their partial correlation given z.

    An x that tells no summaries apart gets 0, rather than being excused. Where z alone orders x or y, as it
    always does for two summaries, there is no partial correlation.
    """
    ranks = table.groupby(groups).rank()
    ranks -= ranks.groupby(groups).transform("mean")
    sums = (
        pd.DataFrame({a + b: ranks[a] * ranks[b] for a in "xyz" for b in "xyz"}).groupby(groups).sum().query("yy > 0")
    )
    xy, xz, yz = ((sums[a + b] / np.sqrt(sums[a + a] * sums[b + b])).fillna(0) for a, b in ("xy", "xz", "yz"))
    left = np.sqrt(((1 - xz**2) * (1 - yz**2)).clip(lower=0))
    return pd.DataFrame({"plain": xy, "controlled": ((xy - xz * yz) / left).where(left > 1e-6)})
