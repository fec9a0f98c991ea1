"""The page's leaderboards: one for each metric, on all the clusters and on those without flagged documents."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import pandas as pd

from topickeep.report.standings import Results, Standings, ranking_metric
from topickeep.report.tables.cells import SHARES, Shown, rank_range
from topickeep.report.tables.leaderboard import UNEQUAL_BUDGETS, with_other_counts
from topickeep.report.tables.wide import role
from topickeep.report.wording import clusters, with_interval

BOARDS = {"all": "leaderboard", "unflagged": "leaderboard_unflagged"}
FORMS = {"words": ".0f"} | dict.fromkeys(SHARES, ".1%")
DIRECTIONS = {True: "Higher is better.", False: "Lower is better.", None: "It only describes, so it gives no ranks."}


@dataclass(frozen=True)
class Boards:
    """Every metric's standings on one set of clusters."""

    standings: dict[str, Standings]  # by metric
    titles: dict[str, str]
    higher_is_better: dict[str, bool | None]
    beside: list[str]  # the metrics whose means stand beside the one that ranks
    subset: str
    about: dict[str, Any]

    @classmethod
    def of(cls, results: Results, about: dict[str, Any], subset: str) -> Self:
        metrics = results["metrics"]
        board = results[BOARDS[subset]]
        pairs = results["comparisons"][results["comparisons"].clusters == subset]
        standings = {metric: Standings.within(board, pairs, metrics, metric) for metric in metrics.metric}
        ranked_by = ranking_metric(results["leaderboard"], about["rank_by"])
        main = [ranked_by, "topics_kept", "kl", "content_kept", *about["chosen_metrics"], "words", "junk_rate"]
        beside = [metric for metric in dict.fromkeys(main) if metric in standings]
        titles = _distinct_titles(metrics)
        directions = {
            row.metric: None if pd.isna(row.higher_is_better) else bool(row.higher_is_better)
            for row in metrics.itertuples()
        }
        return cls(standings, titles, directions, beside, subset, about)

    def table(self, metric: str) -> Shown:
        standings = self.standings[metric]
        rows = list(standings.rows.itertuples())
        systems = [row.Index for row in rows]
        form = FORMS.get(metric, ".3f")
        columns = {
            "System": [f"{system}†" if system in self.about["controls"] else system for system in systems],
            "Rank": [rank_range(row.rank_from, row.rank_to) for row in rows],
            self.titles[metric]: [with_interval(row.mean, row.low, row.high, form) for row in rows],
            "Against the top": [_verdict(standings, system, systems[0]) for system in systems],
            "Against random": [_verdict(standings, system, self.about["baselines"].get(system)) for system in systems],
            "Median": [format(row.median, form) for row in rows],
            "n": [f"{row.n:,.0f}" for row in rows],
            "Budget": [str(self.about["budgets"].get(system, "")) for system in systems],
            "Runs": [str(self.about["run_counts"].get(system, "")) for system in systems],
        }
        counts = [row.n for row in rows]
        for other in self.beside:
            if other != metric:
                columns[self.titles[other]] = self._means(other, systems, counts)
        cells = pd.DataFrame({title: column for title, column in columns.items() if any(column)})
        return Shown(cells, self._caption(metric))

    def _means(self, metric: str, systems: list[str], row_counts: list[float]) -> list[str]:
        means = self._by_system[metric]["mean"]
        counts = self._by_system[metric]["n"]
        cells = [format(means[system], FORMS.get(metric, ".3f")) if system in means else "" for system in systems]
        # A mean over fewer clusters than its row's says so itself. The caption speaks for those over more.
        fewer = [min(counts.get(system, 0), count) for system, count in zip(systems, row_counts, strict=True)]
        return with_other_counts(cells, fewer, row_counts)

    @cached_property
    def _by_system(self) -> dict[str, dict[str, dict[str, float]]]:
        """By metric, then by column."""
        return {metric: self.standings[metric].rows[["mean", "n"]].to_dict() for metric in self.beside}

    def _caption(self, metric: str) -> str:
        subset = ", without flagged clusters" if self.subset == "unflagged" else ""
        sentences = [
            f"{self.about['dataset']}{subset}: mean {self.titles[metric]} with its 95% interval, on the n clusters"
            " that the systems share.",
            DIRECTIONS[self.higher_is_better[metric]],
        ]
        if self.higher_is_better[metric] is not None:
            sentences.append("A range of ranks marks ties, and the top is the first row.")
        most = max((count for other in self.beside for count in self._by_system[other]["n"].values()), default=0)
        if most > self.standings[metric].rows.n.max():
            sentences.append(f"The other metrics' means are over up to {clusters(most)}.")
        if self.about["budgets"]:
            sentences.append(UNEQUAL_BUDGETS)
        return " ".join([*sentences, "† marks a control."])

    def points(self, metric: str) -> list[dict[str, Any]]:
        """What the chart draws of each row, and the places of the rows that it ties with."""
        standings = self.standings[metric]
        systems = standings.rows.index.tolist()
        return [
            {
                "system": row.Index,
                "role": role(row.Index, self.about["controls"]),
                "mean": row.mean,
                "interval": [] if pd.isna(row.low) else [row.low, row.high],
                "text": format(row.mean, FORMS.get(metric, ".3f")),
                "rank": rank_range(row.rank_from, row.rank_to),
                "ties": [place for place, other in enumerate(systems) if standings.verdict(row.Index, other) == "tie"],
            }
            for row in standings.rows.itertuples()
        ]


def _distinct_titles(metrics: pd.DataFrame) -> dict[str, str]:
    """A title names a column, so a user's metric that shares one gets its own name too."""
    is_taken = metrics.title.duplicated() | metrics.title.isin(["System", "Rank", "Median", "n", "Budget", "Runs"])
    titles = metrics.title.mask(is_taken, metrics.title + " (" + metrics.metric + ")")
    return dict(zip(metrics.metric, titles, strict=True))


def _verdict(standings: Standings, system: str, other: str | None) -> str:
    is_compared = other is not None and standings.pair(system, other) is not None
    return standings.verdict(system, str(other)) if is_compared else ""
