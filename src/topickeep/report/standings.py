"""One metric's order and tests, as the tables have them. Every sentence about a ranking is read from here."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import pandas as pd

from topickeep.report.wording import with_interval

DEFAULT_METRIC = "topics_kept"
Results = dict[str, pd.DataFrame]  # each result table, by its file's stem


def ranking_metric(leaderboard: pd.DataFrame, rank_by: str) -> str:
    """The study's choice, unless this dataset has no score by it, as with ROUGE where there are no references."""
    return rank_by if (leaderboard.metric == rank_by).any() else DEFAULT_METRIC


def best_first(leaderboard: pd.DataFrame, metrics: pd.DataFrame, metric: str) -> pd.DataFrame:
    """That metric's row for every system, by system. Those without a rank by it come last."""
    higher_is_better = bool(metrics.set_index("metric").higher_is_better.get(metric))
    rows = leaderboard[leaderboard.metric == metric].set_index("system").reindex(leaderboard.system.unique())
    by_mean = rows.sort_values("mean", ascending=not higher_is_better, kind="stable")
    return by_mean.sort_values("rank_from", key=pd.isna, kind="stable")


@dataclass(frozen=True)
class Standings:
    rows: pd.DataFrame  # by system, the best first
    pairs: pd.DataFrame  # `system` has the better mean

    @classmethod
    def of(cls, results: Results, metric: str) -> Self:
        comparisons = results["comparisons"]
        return cls.within(
            results["leaderboard"], comparisons[comparisons.clusters == "all"], results["metrics"], metric
        )

    @classmethod
    def within(cls, board: pd.DataFrame, pairs: pd.DataFrame, metrics: pd.DataFrame, metric: str) -> Self:
        rows = best_first(board, metrics, metric).dropna(subset="mean")
        return cls(rows, pairs[pairs.metric == metric])

    def order(self, systems: Iterable[str]) -> list[str]:
        """Those of the systems that have a score, the best first."""
        wanted = set(systems)
        return [system for system in self.rows.index.tolist() if system in wanted]

    def score(self, system: str) -> str:
        row = self.rows.loc[system]
        return with_interval(row["mean"], row.low, row.high)

    def pair(self, system: str, other: str) -> Any:
        """The row of the two's test, whichever comes first in it, or None if they were not tested."""
        return self._tests.get((system, other)) or self._tests.get((other, system))

    @cached_property
    def _tests(self) -> dict[tuple[str, str], Any]:
        return {(pair.system, pair.other): pair for pair in self.pairs.itertuples(index=False)}

    def verdict(self, system: str, other: str) -> str:
        """How `system` stands to `other`: "better", "worse", "tie" or "too few"."""
        pair = self.pair(system, other)
        if pair is None:
            return "too few"
        if pair.verdict == "better" and pair.system != system:
            return "worse"
        return str(pair.verdict)

    def those(self, systems: Iterable[str], verdict: str, other: str) -> list[str]:
        """Those of the systems that have this verdict against `other`, the best first."""
        return [system for system in self.order(systems) if system != other and self.verdict(system, other) == verdict]
