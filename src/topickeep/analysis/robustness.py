"""Which orderings of systems hold under every K, prior and divergence."""

from typing import NamedTuple, Self

import pandas as pd

from topickeep.io.scores import Scores, of_metric

DIVERGENCES = ("kl", "kl_reverse", "js")


class Setting(NamedTuple):
    topics: int
    alpha: float
    divergence: str

    def __str__(self) -> str:
        return f"K={self.topics} alpha={self.alpha} {self.divergence}"

    @classmethod
    def parse(cls, name: str) -> Self:
        topics, alpha, divergence = (part.rpartition("=")[2] for part in name.split())
        return cls(int(topics), float(alpha), divergence)


def settings(sweep: Scores) -> list[Setting]:
    found = {Setting.parse(name) for own in sweep.values() for name in own}
    return sorted(setting for setting in found if setting.divergence in DIVERGENCES)


def means(sweep: Scores) -> pd.DataFrame:
    """Systems are ranked within a setting only: values from different topic models share no scale."""
    rows = [
        (*setting, system, score.values.mean(), score.values.shape[1])
        for setting in settings(sweep)
        for system, score in of_metric(sweep, str(setting)).items()
    ]
    table = pd.DataFrame(rows, columns=[*Setting._fields, "system", "mean", "seeds"])
    return table.assign(rank=table.groupby(list(Setting._fields))["mean"].rank(method="min"))


def orderings(sweep: Scores, pairs: pd.DataFrame) -> pd.DataFrame:
    """For each pair as the main model orders it by KL, the settings that agree."""
    rows, grid = [], settings(sweep)
    by_setting = {setting: of_metric(sweep, str(setting)) for setting in grid}
    for pair in pairs[pairs.metric == "kl"].itertuples():
        # A cluster has all of a system's scores or none, so one mask serves every setting.
        first, second = (by_setting[grid[0]][name] for name in (pair.system, pair.other))
        mine, theirs = first.among(set(second.ids)), second.among(set(first.ids))
        against = [
            str(setting)
            for setting, scores in by_setting.items()
            if scores[pair.system].values[mine].mean() >= scores[pair.other].values[theirs].mean()
        ]
        verdict = "tie" if pair.verdict == "tie" else "depends on the setting" if against else "holds everywhere"
        rows.append((pair.system, pair.other, len(grid) - len(against), len(grid), verdict, "; ".join(against)))
    return pd.DataFrame(rows, columns=["system", "other", "agreeing", "settings", "verdict", "exceptions"])
