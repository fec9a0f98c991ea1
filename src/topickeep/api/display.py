"""How results show in a console and in a notebook."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

import pandas as pd

from topickeep.api.board_text import board_text, direction, lines_of, note_on_ties
from topickeep.api.dataset_tables import DatasetTables
from topickeep.core.errors import InputError, suggest

MOST_DATASETS = 4
MOST_SYSTEMS = 15
MOST_OTHER_METRICS = 4
CONTROL_MARK = "†"
NO_BREAK = "\N{NO-BREAK SPACE}"


def in_full(parts: Sequence[DatasetTables], metrics: Sequence[str] | None) -> str:
    known = {metric for part in parts for metric in part.tables["leaderboard"].metric}
    for metric in metrics or []:
        if metric not in known:
            raise InputError(f"these results have no metric '{metric}'. {suggest(metric, known)}")
    paragraphs = []
    for part in parts:
        present = part.tables["leaderboard"].metric.unique().tolist()
        if shown := [metric for metric in metrics or present if metric in present]:
            paragraphs += [part.name, board_text(part.tables, shown), note_on_ties(part.tables)]
    return "\n\n".join(filter(None, paragraphs))


def as_text(parts: Sequence[DatasetTables], folder: Path | None) -> str:
    paragraphs = [
        "\n".join(filter(None, [part.name, board_text(part.tables, [part.ranked_by], MOST_SYSTEMS), _left_out(part)]))
        for part in parts[:MOST_DATASETS]
    ]
    return "\n\n".join([*paragraphs, "\n".join(_closing(parts, folder))])


def as_html(parts: Sequence[DatasetTables], folder: Path | None) -> str:
    closing = "<br>".join(map(escape, _closing(parts, folder)))
    # Those classes keep a notebook from reading the text between two dollar signs as a formula.
    opening = '<div class="tex2jax_ignore mathjax_ignore">'
    return f"{opening}{''.join(map(_html_table, parts[:MOST_DATASETS]))}<p><small>{closing}</small></p></div>"


def _html_table(part: DatasetTables) -> str:
    board = part.tables["leaderboard"]
    titles = part.tables["metrics"].set_index("metric").title
    lines = lines_of(part.tables, part.ranked_by)[:MOST_SYSTEMS]
    controls = part.settings["controls"]
    columns = [
        ("System", [line.name + (CONTROL_MARK if line.name in controls else "") for line in lines]),
        ("Rank", [line.rank for line in lines]),
        (titles[part.ranked_by], [f"{line.mean} {line.interval}".replace(" ", NO_BREAK) for line in lines]),
    ]
    for metric in _other_metrics(part):
        means = board[board.metric == metric].set_index("system")["mean"]
        form = ",.0f" if metric == "words" else ".4f"
        values = [means.get(line.name) for line in lines]
        columns.append((titles[metric], ["" if pd.isna(value) else format(value, form) for value in values]))
    columns = [(title, cells) for title, cells in columns if any(cells)]
    cells = pd.DataFrame(zip(*(cells for _, cells in columns), strict=True), columns=[title for title, _ in columns])

    clusters = board.n[board.metric == part.ranked_by].max()
    better = direction(part.tables, part.ranked_by)
    facts = [
        f"Means over {clusters:,} clusters, with the 95% interval of {titles[part.ranked_by]}"
        + (f", where {better}." if better else "."),
        "A range of ranks marks ties." if any("–" in line.rank for line in lines) else "",
        f"{CONTROL_MARK} marks a control." if controls else "",
        _left_out(part),
    ]
    heading = f"<b>{escape(part.name)}.</b> " if part.name else ""
    return f"<p>{heading}{escape(' '.join(filter(None, facts)))}</p>{cells.to_html(index=False, border=0)}"


def _other_metrics(part: DatasetTables) -> list[str]:
    """Length is always there, since every other score moves with it."""
    scored = set(part.tables["leaderboard"].metric) - {part.ranked_by}
    usual = dict.fromkeys(["topics_kept", "kl", *part.settings["chosen_metrics"], "content_kept"])
    main = [metric for metric in usual if metric in scored and metric != "words"][:MOST_OTHER_METRICS]
    return [*main, "words"] if "words" in scored else main


def _left_out(part: DatasetTables) -> str:
    count = part.tables["leaderboard"].system.nunique() - MOST_SYSTEMS
    return f"{count} more system(s) are in .leaderboard." if count > 0 else ""


def _closing(parts: Sequence[DatasetTables], folder: Path | None) -> list[str]:
    main_tables = [name for name in ["leaderboard", "comparisons", "scores", "summaries"] if name in parts[0].tables]
    lines = [f"More: {' '.join(f'.{name}' for name in main_tables)} .text() .figure() .latex()"]
    if len(parts) > MOST_DATASETS:
        lines.append(f"{len(parts) - MOST_DATASETS} more dataset(s) are in .datasets.")
    if folder and (folder / "report.html").is_file():
        lines.append(f"Report: {folder / 'report.html'}")
    return lines
