"""The leaderboard in full, and in short for a terminal."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from topickeep.report.standings import Results, ranking_metric
from topickeep.report.tables.cells import NOTABLE_COUNT, Column, Shown, formatted, metric_cells, rank_range
from topickeep.report.tables.wide import wide
from topickeep.report.wording import with_interval
from topickeep.topics.measures import DIVERGENCE_MEASURES

UNEQUAL_BUDGETS = "The budgets differ, so ranks compare lengths as well as systems."
# Only a study that varies them has these.
SWEEP_COLUMNS = {"word_budget": Column("Budget", ".0f"), "pooled_runs": Column("Runs", ".0f")}
MAIN_COLUMNS = {
    "topics_kept": Column("Topics kept", ".3f"),
    "kl": Column("KL", ".3f"),
    "content_kept": Column("Content kept", ".3f"),
    "words": Column("Words", ".0f"),
}


def short(table: pd.DataFrame) -> str:
    """The main columns of the wide table, under a heading, as text for a terminal."""
    ranked_by = table.ranked_by[0]
    columns = MAIN_COLUMNS | {"rouge2": Column("ROUGE-2", ".4f")}
    title = columns.pop(ranked_by, Column(ranked_by, "")).title
    cells = pd.DataFrame(_ranking_cells(table, title) | metric_cells(table, SWEEP_COLUMNS | columns))
    heading = f"ranked by {ranked_by}, the best first. A lower KL is closer, and † marks a control."
    if "word_budget" in table:
        heading += f" {UNEQUAL_BUDGETS}"
    return f"{heading}\n{cells.set_index('System').rename_axis(None).to_string()}"


def leaderboard_table(results: Results, about: dict[str, Any], board: str) -> Shown:
    table = wide(results, about, board)
    ranked_by = ranking_metric(results["leaderboard"], about["rank_by"])
    columns = dict(MAIN_COLUMNS)
    if ranked_by in DIVERGENCE_MEASURES:
        columns["kl_equal_length"] = Column(f"KL at {about['equal_words']} words", ".3f")
        columns["kl_random"] = Column("KL of a random extract", ".3f")
    columns["copy_rate"] = Column("Copied", ".0%")
    columns["junk_rate"] = Column("Junk", ".0%")
    columns["input_kept"] = Column("Input read", ".0%")
    ratings = [metric for metric in table if metric.startswith("rating_")]
    titles = results["metrics"].set_index("metric").title
    for metric in [*about["chosen_metrics"], "redundancy", *ratings]:
        columns[metric] = Column(titles.get(metric, metric), ".4f")
    title = columns.pop(ranked_by, Column(titles[ranked_by], "")).title

    cells = _ranking_cells(table, title)
    cells["Median"] = formatted(_of_metric(results[board], ranked_by, "median", table.system), ".3f")
    cells |= metric_cells(table, SWEEP_COLUMNS)
    for metric, column in columns.items():
        if metric in table:
            counts = _of_metric(results[board], metric, "n", table.system)
            cells[column.title] = with_other_counts(formatted(table[metric], column.form), counts, table.n)
    cells["n"] = formatted(table.n, ",.0f")

    subset = ", without flagged clusters" if board.endswith("unflagged") else ""
    whatever = "whatever its junk" if about["budgets"] else "whatever its length and junk"
    caption = (
        f"{about['dataset']}{subset}, ranked by {title} with its 95% interval and its median, on the n clusters that"
        " the systems share. A range of ranks marks ties. Topics kept: the agreement of a summary's topics with its"
        f" sources', from 0 to 1, {whatever}. KL: the paper's divergence at"
        f" K = {len(results['topics'])}; lower is closer. Content kept: the sources' important words that a summary"
        " has, for its length. † marks a control."
    )
    if "gold" in table.system.tolist():
        caption += f" Gold is the {about['gold']}."
    if about["budgets"]:
        caption += f" {UNEQUAL_BUDGETS}"
    if about["run_counts"]:
        caption += " A row of several runs gives their mean, and its interval counts how much they vary."
    return Shown(pd.DataFrame(cells), caption)


def _ranking_cells(table: pd.DataFrame, title: str) -> dict[str, list[str]]:
    """The columns with which every leaderboard opens."""
    rows = table.to_dict("records")
    return {
        "System": [f"{row['system']}†" if row["role"] == "control" else row["system"] for row in rows],
        "Rank": [rank_range(row["rank_from"], row["rank_to"]) for row in rows],
        title: [with_interval(*(row[row["ranked_by"] + part] for part in ("", "_low", "_high"))) for row in rows],
    }


def _of_metric(board: pd.DataFrame, metric: str, column: str, systems: pd.Series) -> pd.Series:
    return board[board.metric == metric].set_index("system")[column].reindex(systems)


def with_other_counts(cells: list[str], counts: Iterable[float], row_counts: Iterable[float]) -> list[str]:
    """A mean over other clusters than its row's says how many."""
    return [
        f"{cell} (n = {count:,.0f})" if cell and not abs(count - row_count) <= NOTABLE_COUNT * row_count else cell
        for cell, count, row_count in zip(cells, counts, row_counts, strict=True)
    ]
