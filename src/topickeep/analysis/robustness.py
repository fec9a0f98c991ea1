"""Which orderings of systems hold under every K, prior and divergence.

A sweep holds each system's scores under every setting. Where other scores have a metric's name, it has the setting's.
"""

from typing import NamedTuple, Self

import pandas as pd

from topickeep.analysis.ranking import shared
from topickeep.io.scores import Score, Scores, aligned, of_metric

DIVERGENCES = ("kl", "kl_reverse", "js")
MEANS_COLUMNS = ["topics", "alpha", "divergence", "system", "mean", "seeds"]
ORDERINGS_COLUMNS = ["system", "other", "agreeing", "settings", "verdict", "exceptions"]


class Setting(NamedTuple):
    """One way to measure divergence. Its name reads like "K=10 alpha=0.1 kl"."""

    topics: int
    alpha: float
    divergence: str

    def __str__(self) -> str:
        return f"K={self.topics} alpha={self.alpha} {self.divergence}"

    @classmethod
    def parse(cls, name: str) -> Self:
        topics, alpha, divergence = name.split()
        return cls(int(topics.removeprefix("K=")), float(alpha.removeprefix("alpha=")), divergence)


def settings(sweep: Scores) -> list[Setting]:
    """The sweep's settings in order, without those that score the random extracts."""
    every_setting = {Setting.parse(name) for system_scores in sweep.values() for name in system_scores}
    return sorted(setting for setting in every_setting if setting.divergence in DIVERGENCES)


def means(sweep: Scores) -> pd.DataFrame:
    """Each system's mean and rank under each setting.

    Systems are ranked within a setting only, because values from different topic models share no scale.
    """
    rows = []
    for setting in settings(sweep):
        for system, score in shared(of_metric(sweep, str(setting))).items():
            _, seeds = score.values.shape
            rows.append((setting.topics, setting.alpha, setting.divergence, system, score.values.mean(), seeds))
    table = pd.DataFrame(rows, columns=MEANS_COLUMNS)
    ranks = table.groupby(["topics", "alpha", "divergence"])["mean"].rank(method="min")
    return table.assign(rank=ranks)


def orderings(sweep: Scores, pairs: pd.DataFrame) -> pd.DataFrame:
    """For each pair of systems, count the settings that order it as the main model's KL does."""
    names = [str(setting) for setting in settings(sweep)]
    shared_sweep = {name: shared(of_metric(sweep, name)) for name in names}
    rows = []
    for pair in pairs[pairs.metric == "kl"].itertuples():
        exceptions = [name for name in names if not _is_closer(shared_sweep[name], pair.system, pair.other)]
        if pair.verdict != "better":
            verdict = pair.verdict
        elif exceptions:
            verdict = "depends on the setting"
        else:
            verdict = "holds everywhere"
        agreeing = len(names) - len(exceptions)
        rows.append((pair.system, pair.other, agreeing, len(names), verdict, "; ".join(exceptions)))
    return pd.DataFrame(rows, columns=ORDERINGS_COLUMNS)


def _is_closer(by_system: dict[str, Score], system: str, other: str) -> bool:
    mean, other_mean = aligned(by_system[system], by_system[other]).mean(axis=(0, 1))
    return bool(mean < other_mean)
