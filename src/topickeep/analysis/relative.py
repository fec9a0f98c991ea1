"""Scores relative to a dataset's own controls, the only ones that may be set beside another dataset's."""

from itertools import combinations

import numpy as np
import pandas as pd

from topickeep.analysis.robustness import Setting
from topickeep.analysis.stats import Estimate, Values, interval
from topickeep.io.scores import Score, Scores, aligned


def relative(own: Score, random: Score, unrelated: Score) -> Estimate:
    """1 is as close as random sentences of the summary's length, and 0 as far as an unrelated summary."""

    def share(means: Values) -> Values:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray((means[..., 2] - means[..., 0]) / (means[..., 2] - means[..., 1]))

    return interval(aligned(own, random, unrelated), share)


def by_topics(sweep: Scores) -> pd.DataFrame:
    """Each system's relative score under each K: it is far steadier than a divergence, but still moves with K."""
    rows = []
    for system, own in sweep.items():
        for setting in map(Setting.parse, own):
            js = str(setting._replace(divergence="js"))
            if setting.divergence == "js_random" and system != "other_cluster" and sweep["other_cluster"]:
                anchors = own[str(setting)], sweep["other_cluster"][js]
                rows.append(
                    (
                        system,
                        setting.topics,
                        *relative(own[js], *anchors),
                        *(s.values.mean() for s in (own[js], *anchors)),
                    )
                )
    return pd.DataFrame(
        rows, columns=["system", "topics", "relative", "low", "high", "js", "js_random", "js_unrelated"]
    )


def differences(datasets: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Each system on each pair of datasets at the same K. Independent margins add in squares."""
    rows = []
    for (name, first), (other, second) in combinations(datasets.items(), 2):
        for row in first.merge(second, on=["system", "topics"]).itertuples():
            gap, margin = row.relative_x - row.relative_y, np.hypot(row.high_x - row.low_x, row.high_y - row.low_y) / 2
            rows.append(
                (row.system, row.topics, name, other, row.relative_x, row.relative_y, gap, gap - margin, gap + margin)
            )
    columns = ["system", "topics", "dataset", "other", "relative", "other_relative", "difference", "low", "high"]
    return pd.DataFrame(rows, columns=columns)
