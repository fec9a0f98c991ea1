"""A figure or the main table again, from one dataset's finished results, for chosen metrics and systems."""

import importlib
import json
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from topickeep.core import plugins
from topickeep.core.errors import InputError
from topickeep.io.result_csv import read_tables
from topickeep.report.main_table import main_table
from topickeep.report.standings import Results

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SETTINGS = "figures/settings.json"


def figure_names() -> list[str]:
    return plugins.modules_in("report.figures")


def figure(
    folder: Path | str,
    name: str,
    metrics: Sequence[str] | None = None,
    systems: Sequence[str] | None = None,
    width: Literal["column", "page"] | None = None,
) -> "Figure":
    """The named figure of `results/<dataset>`. It is in the style of the saved ones, whatever matplotlib's settings."""
    from topickeep.report.figures import _canvas  # A table should not wait for matplotlib to load.

    _check("figure", [name], figure_names())
    _check("width", [width or "page"], ["column", "page"])
    module = importlib.import_module(f"topickeep.report.figures.{name}")
    results = _read(Path(folder), {"leaderboard", *module.TABLES})
    _check_choices(results["leaderboard"], metrics, systems)
    if metrics is not None and not _canvas.asks_for(module, "shown_metrics"):
        raise InputError(f"The figure '{name}' has no choice of metrics. 'scores' shows any of them.")
    if width == "column" and not _canvas.asks_for(module, "width"):
        raise InputError(f"The figure '{name}' has no choice of width.")
    if systems is not None:
        # The tests stay whole, since a figure may set a system against one that it does not show.
        results = {key: table if key == "comparisons" else _of(table, systems) for key, table in results.items()}
    choices = {"shown_metrics": metrics, "width": width}
    return _canvas.drawn(module, results, _settings(Path(folder)) | choices)


def table(
    folder: Path | str,
    metrics: Sequence[str] | None = None,
    systems: Sequence[str] | None = None,
    unflagged: bool = False,
) -> str:
    """The main table of `results/<dataset>` as LaTeX. Bold marks the best of the chosen systems, and its ties."""
    results = _read(Path(folder), ["leaderboard", "leaderboard_unflagged", "metrics", "comparisons"])
    _check_choices(results["leaderboard"], metrics, systems)
    return main_table(results, _settings(Path(folder)), metrics, systems, unflagged)


def _read(folder: Path, names: Iterable[str]) -> Results:
    paths = [folder / f"{name}.csv" for name in sorted(names)]
    for path in paths:
        if not path.is_file():
            raise InputError(f"{path}: not found. Name one dataset's folder of results, or run the study again.")
    return read_tables(paths)


def _settings(folder: Path) -> dict[str, Any]:
    path = folder / SETTINGS
    if not path.is_file():
        raise InputError(f"{path}: not found. Run the study again to write it.")
    return dict(json.loads(path.read_text(encoding="utf-8")))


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
