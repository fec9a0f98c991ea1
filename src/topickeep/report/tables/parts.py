"""The scores taken apart: by run, by slice, and by document and topic."""

from typing import Any

import pandas as pd

from topickeep.report.breakdown import group_standings
from topickeep.report.standings import Results, Standings, ranking_metric
from topickeep.report.tables.cells import Column, Shown, formatted, metric_cells
from topickeep.report.tables.wide import wide

SHIFTS_NAMED = 2  # A system's row names this many dropped topics, and as many inflated ones.


def runs_table(results: Results, about: dict[str, Any]) -> Shown:
    metric = ranking_metric(results["leaderboard"], about["rank_by"])
    runs = results["runs"]
    by_system = runs[runs.metric == metric].groupby("system", sort=False)
    rows = [
        (system, ", ".join(formatted(own["mean"], ".3f")), f"{own.sd_of_runs.iloc[0]:.4f}") for system, own in by_system
    ]
    caption = f"The mean {metric} of each run of the pooled rows. runs.csv has the other metrics."
    return Shown(pd.DataFrame(rows, columns=["System", "Runs", "Standard deviation"]), caption)


def slices_table(results: Results, about: dict[str, Any]) -> Shown:
    metric = ranking_metric(results["leaderboard"], about["rank_by"])
    systems = Standings.of(results, metric).rows.index
    rows = []
    for name, groups in group_standings(results, metric).items():
        for group, standings in groups.items():
            means = formatted(standings.rows["mean"].reindex(systems), ".3f")
            rows.append((name, group, *formatted(pd.Series([standings.rows.n.max()]), ",.0f"), *means))
    caption = f"Mean {metric} within each group of clusters. slices.csv has the intervals and the other metrics."
    return Shown(pd.DataFrame(rows, columns=["Slice", "Group", "n", *systems]), caption)


def systems_table(results: Results, about: dict[str, Any]) -> Shown:
    table = wide(results, about)
    shifts = results["topic_shifts"]
    coverage_columns = {
        "covers_first": Column("First", ".0%"),
        "covers_second": Column("Second", ".0%"),
        "covers_later": Column("Later", ".0%"),
    }
    cells = {
        "System": table.system.tolist(),
        **metric_cells(table, coverage_columns),
        "Drops": [_largest_shifts(shifts, system, "drops") for system in table.system],
        "Inflates": [_largest_shifts(shifts, system, "inflates") for system in table.system],
    }
    caption = (
        "The share of the first, second and later documents' own words that a summary uses, and the topics whose weight"
        " it changes most, in points, where the change is significant."
    )
    return Shown(pd.DataFrame(cells), caption)


def _largest_shifts(shifts: pd.DataFrame, system: str, verdict: str) -> str:
    """Name the topics that a system drops most, or inflates most, each with its change in percentage points."""
    matching = shifts[(shifts.system == system) & (shifts.verdict == verdict)]
    largest = matching.sort_values("shift", key=abs, ascending=False).head(SHIFTS_NAMED)
    return "; ".join(f"{row.topic} {row.label} ({100 * row.shift:+.1f})" for row in largest.itertuples())


def upright(slices: Shown) -> Shown:
    """The slices with a row for each system, where that needs fewer columns. A page has more height than width."""
    groups = slices.cells.iloc[:, :3].itertuples(index=False)
    means = slices.cells.iloc[:, 3:]  # groups x systems
    if not 0 < len(means) < len(means.columns):
        return slices
    titles = [f"{name}: {group} (n = {count})" for name, group, count in groups]
    return Shown(means.set_axis(titles).T.rename_axis("System").reset_index(), slices.caption)


def topics_table(results: Results) -> Shown:
    topics = results["topics"]
    shares = results["topic_counts"].query("system == 'sources'").set_index("topic").share
    cells = {
        "Topic": formatted(topics.topic, "d"),
        "Share of sources": formatted(shares.reindex(topics.topic), ".1%"),
        "Words": topics.words.astype(str).tolist(),
    }
    caption = f"The K = {len(topics)} topics that KL uses, and the share of source documents grouped under each."
    return Shown(pd.DataFrame(cells), caption)
