"""A leaderboard as text for a terminal: for each metric, the systems' means, intervals, ranks and ties."""

import textwrap
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from topickeep.analysis.stats import FEWEST_CLUSTERS
from topickeep.report.standings import Results, Standings
from topickeep.report.tables.cells import rank_range

WIDTH = 80
WIDEST_NAME = 32  # A longer name gets a line of its own.
DIRECTIONS = {True: "higher is better", False: "lower is better"}


class Line(NamedTuple):
    name: str
    mean: str
    interval: str
    rank: str
    ties: str


def board_text(tables: Results, metrics: Iterable[str], most_systems: int | None = None) -> str:
    """One system takes a line for each metric. Several take a block for each, with the best first."""
    lines_by_metric = {metric: lines_of(tables, metric)[:most_systems] for metric in metrics}
    systems = tables["leaderboard"].system.unique()
    if len(systems) == 1:
        heading = Line(str(systems[0]), "mean", "95% interval", "n", "")
        rows = [
            line._replace(name=f"  {metric}", rank=_clusters(tables, metric), ties=direction(tables, metric))
            for metric, (line,) in lines_by_metric.items()
        ]
        return _laid_out([[heading, *rows]])

    blocks: list[list[str | Line]] = []
    for metric, lines in lines_by_metric.items():
        facts = [direction(tables, metric), f"n = {_clusters(tables, metric)}"]
        title = f"{metric} ({', '.join(filter(None, facts))})"
        blocks.append([title, *(line._replace(name=f"  {line.name}") for line in lines)])
    is_ranked = any(line.rank for lines in lines_by_metric.values() for line in lines)
    heading = Line("", "mean", "95% interval", "rank" if is_ranked else "", "")
    return _laid_out([[heading, *blocks[0]], *blocks[1:]])


def note_on_ties(tables: Results) -> str:
    verdicts = set(tables["comparisons"].verdict) if "comparisons" in tables else set()
    notes = {
        "tie": "A tie means that a paired test cannot tell two systems apart at the 5% level.",
        "too few": f"Systems that share fewer than {FEWEST_CLUSTERS} clusters are not tested.",
    }
    return "\n".join(note for verdict, note in notes.items() if verdict in verdicts)


def lines_of(tables: Results, metric: str) -> list[Line]:
    """Each system that has a score. Where the systems share no cluster, a mean is over the system's own."""
    board = tables["leaderboard"]
    if "own_mean" in board:
        board = board.assign(mean=board["mean"].fillna(board.own_mean))
    pairs = tables.get("comparisons", pd.DataFrame(columns=["metric", "system", "other", "verdict", "clusters"]))
    standings = Standings.within(board, pairs[pairs.clusters == "all"], tables["metrics"], metric)
    rows = standings.rows
    if not direction(tables, metric):  # No order is better, so the systems keep theirs.
        rows = rows.loc[[system for system in board.system.unique() if system in rows.index]]
    lines = []
    for system, row in rows.iterrows():
        tied = standings.those(rows.index, "tie", system)
        names = "all" if len(tied) == len(rows) - 1 > 1 else ", ".join(tied)
        interval = "" if pd.isna(row.low) else f"[{row.low:.4f}, {row.high:.4f}]"
        rank = rank_range(row.rank_from, row.rank_to)
        lines.append(Line(system, f"{row['mean']:.4f}", interval, rank, names and f"ties {names}"))
    return lines


def direction(tables: Results, metric: str) -> str:
    return DIRECTIONS.get(tables["metrics"].set_index("metric").higher_is_better[metric], "")


def _clusters(tables: Results, metric: str) -> str:
    board = tables["leaderboard"]
    return f"{board.n[board.metric == metric].max():,}"


def _laid_out(blocks: "list[list[str | Line]]") -> str:
    lines = [line for block in blocks for line in block if isinstance(line, Line)]
    name_width = max((width for line in lines if (width := _width(line.name)) <= WIDEST_NAME), default=0)
    mean_width = max(len(line.mean) for line in lines)
    interval_width = max(len(line.interval) for line in lines)
    rank_width = max(len(line.rank) for line in lines)

    def text(line: Line) -> str:
        room = name_width - _width(line.name)
        above, name = ([], line.name + " " * room) if room >= 0 else ([line.name], " " * name_width)
        figures = f"{name}  {line.mean:>{mean_width}}  {line.interval:{interval_width}}  {line.rank:{rank_width}}"
        if _width(beside := f"{figures}  {line.ties}".rstrip()) <= WIDTH:
            return "\n".join([*above, beside])
        below = textwrap.wrap(
            line.ties, WIDTH, initial_indent=" " * 6, subsequent_indent=" " * 6, break_on_hyphens=False
        )
        return "\n".join([*above, figures.rstrip(), *below])

    return "\n\n".join("\n".join(text(line) if isinstance(line, Line) else line for line in block) for block in blocks)


def _width(text: str) -> int:
    """A Chinese character takes two columns."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
