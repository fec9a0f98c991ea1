"""The tables for reading, under the names by which the other outputs ask for them."""

from typing import Any

from topickeep.report.standings import Results, Standings, ranking_metric
from topickeep.report.tables.audit import audit_table
from topickeep.report.tables.cells import Shown
from topickeep.report.tables.leaderboard import leaderboard_table, short
from topickeep.report.tables.pairs import neighbours_table, orderings_table, robustness_table
from topickeep.report.tables.parts import runs_table, slices_table, systems_table
from topickeep.report.tables.wide import wide

__all__ = ["Shown", "for_reading", "short", "wide"]


def for_reading(results: Results, about: dict[str, Any]) -> dict[str, Shown]:
    """The tables that the findings and the LaTeX files show."""
    metric = ranking_metric(results["leaderboard"], about["rank_by"])
    return {
        "leaderboard": leaderboard_table(results, about, "leaderboard"),
        "leaderboard_unflagged": leaderboard_table(results, about, "leaderboard_unflagged"),
        "neighbours": neighbours_table(Standings.of(results, metric), metric),
        **details(results, about),
    }


def details(results: Results, about: dict[str, Any]) -> dict[str, Shown]:
    """Those that stay the same when the page is ranked by another metric."""
    return {
        "runs": runs_table(results, about),
        "slices": slices_table(results, about),
        "orderings": orderings_table(results),
        "robustness": robustness_table(results),
        "systems": systems_table(results, about),
        "audit": audit_table(results),
    }
