"""A figure or the main table again, from one dataset's result tables, for chosen metrics and systems."""

import importlib
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from topickeep.core import plugins
from topickeep.core.errors import InputError
from topickeep.report.main_table import main_table
from topickeep.report.standings import Results

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def figure_names() -> list[str]:
    return plugins.modules_in("report.figures")


def figure(
    results: Results,
    about: dict[str, Any],
    name: str,
    metrics: Sequence[str] | None = None,
    systems: Sequence[str] | None = None,
    width: Literal["column", "page"] | None = None,
) -> "Figure":
    """The named figure, in the style of the saved ones, whatever matplotlib's settings."""
    from topickeep.report.figures import _canvas  # A table should not wait for matplotlib to load.

    _check("figure", [name], figure_names())
    _check("width", [width or "page"], ["column", "page"])
    module = importlib.import_module(f"topickeep.report.figures.{name}")
    _check_choices(results["leaderboard"], metrics, systems)
    if metrics is not None and not _canvas.asks_for(module, "shown_metrics"):
        raise InputError(f"The figure '{name}' has no choice of metrics. 'scores' shows any of them.")
    if width == "column" and not _canvas.asks_for(module, "width"):
        raise InputError(f"The figure '{name}' has no choice of width.")
    tables = {key: results[key] for key in module.TABLES}
    if systems is not None:
        # The tests stay whole, since a figure may set a system against one that it does not show.
        tables = {key: table if key == "comparisons" else _of(table, systems) for key, table in tables.items()}
    choices = {"shown_metrics": metrics, "width": width}
    return _canvas.drawn(module, tables, about | choices)


def table(
    results: Results,
    about: dict[str, Any],
    metrics: Sequence[str] | None = None,
    systems: Sequence[str] | None = None,
    unflagged: bool = False,
) -> str:
    """The main table as LaTeX. Bold marks the best of the chosen systems, and its ties."""
    for name in "comparisons", "leaderboard_unflagged" if unflagged else "leaderboard":
        if name not in results:
            raise InputError(f"these results lack {name}.csv. Run the study again to write it.")
    _check_choices(results["leaderboard"], metrics, systems)
    return main_table(results, about, metrics, systems, unflagged)


def _check_choices(board: pd.DataFrame, metrics: Sequence[str] | None, systems: Sequence[str] | None) -> None:
    for kind, chosen in {"metric": metrics, "system": systems}.items():
        if chosen is not None:
            _check(kind, chosen, board[kind].unique().tolist())


def _check(kind: str, chosen: Sequence[str], known: Collection[str]) -> None:
    if isinstance(chosen, str) or not len(chosen) or len(set(chosen)) < len(chosen):
        raise InputError(f"Expected a list of different {kind}s, with at least one, but got {chosen!r}.")
    for name in chosen:
        if name not in known:
            raise InputError(f"Unknown {kind} '{name}'. Choose from: {', '.join(known)}.")


def _of(table: pd.DataFrame, systems: Sequence[str]) -> pd.DataFrame:
    return table[table.system.isin([*systems, "sources"])] if "system" in table else table
