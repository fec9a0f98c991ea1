"""Figure 3: divergence from the sources."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from topickeep.report.figures import BLUE, GREY, ORANGE, PAGE, colour

TABLES = ["leaderboard", "topics"]
CAPTION = "Divergence of each system from its sources, beside random sentences of the same length."
# Heights are in inches.
MARGINS_HEIGHT = 1.3
SYSTEM_HEIGHT = 0.19

HEADROOM = 1.4  # The axis is this many times as long as the longest bar, which leaves room for the numbers.
CROWDED = 0.8  # A bar that ends beyond this share of the axis has its number written inside it.
DIAMOND: dict[str, Any] = {
    "marker": "D",
    "markersize": 3.2,
    "markerfacecolor": "white",
    "markeredgecolor": "black",
    "markeredgewidth": 0.6,
    "linestyle": "",
}


def draw(
    figure: Figure,
    leaderboard: pd.DataFrame,
    topics: pd.DataFrame,
    dataset: str,
    controls: list[str],
    gold: str,
    equal_words: int,
) -> None:
    labels = {
        "kl": "KL(sources ‖ summary), nats",
        "kl_equal_length": f"KL at {equal_words} words",
        "js": "Jensen-Shannon, bits",
    }
    systems = leaderboard[leaderboard.metric == "kl"].sort_values("mean", kind="stable").system.tolist()
    colours = [colour(system, controls) for system in systems]
    figure.set_size_inches(PAGE, MARGINS_HEIGHT + SYSTEM_HEIGHT * len(systems))
    figure.suptitle(f"Topic divergence from the sources (lower is closer): {dataset}, K = {len(topics)}")

    panels = figure.subplots(1, len(labels), sharey=True)
    for axes, (metric, label) in zip(panels, labels.items(), strict=True):
        rows = _rows_of(leaderboard, metric, systems)
        random_means = _rows_of(leaderboard, f"{metric}_random", systems)["mean"]
        _draw_bars(axes, rows, random_means, colours)
        axes.set_xlabel(label)
    figure.legend(handles=_legend_entries(systems, gold), loc="outside lower center", ncols=5, columnspacing=1.2)


def _rows_of(leaderboard: pd.DataFrame, metric: str, systems: list[str]) -> pd.DataFrame:
    """One metric's row for each system, in the order given. A system without that metric gets a row of NaN."""
    return leaderboard[leaderboard.metric == metric].set_index("system").reindex(systems)


def _draw_bars(axes: Axes, rows: pd.DataFrame, random_means: pd.Series, colours: list[str]) -> None:
    """Draw each system's mean with its interval, and a diamond for its random extract."""
    below = (rows["mean"] - rows.low).clip(0)
    above = (rows.high - rows["mean"]).clip(0)
    lengths = rows["mean"].fillna(0)
    axes.barh(rows.index, lengths, height=0.7, xerr=[below, above], color=colours, error_kw={"linewidth": 0.8})
    axes.plot(random_means, rows.index, **DIAMOND)

    # A system's drawing ends with its interval or its diamond, whichever lies further right.
    ends = pd.concat([rows.high, random_means], axis=1).max(axis=1)
    axis_end = _axis_end(ends)
    for place, (system, row) in enumerate(rows.iterrows()):
        _write_mean(axes, place, row, ends[system], axis_end)
    first_row_on_top = (len(rows) - 0.4, -0.6)
    axes.set(xlim=(0, axis_end), ylim=first_row_on_top)


def _axis_end(ends: pd.Series) -> float:
    # An unrelated summary scores several times worse than any other, and would flatten their differences.
    furthest = ends.drop("other_cluster", errors="ignore").max()
    if np.isnan(furthest) or furthest == 0:
        return 1
    return float(HEADROOM * furthest)


def _write_mean(axes: Axes, place: int, row: pd.Series, end: float, axis_end: float) -> None:
    mean = row["mean"]
    if np.isnan(mean):
        axes.text(0, place, " too short", va="center", size=7)
    elif end > CROWDED * axis_end:
        arrow = "→" if mean > axis_end else ""
        axes.text(min(row.low, axis_end), place, f"{mean:.3f} {arrow}", ha="right", va="center", size=7)
    else:
        axes.text(end, place, f"  {mean:.3f}", va="center", size=7)


def _legend_entries(systems: list[str], gold: str) -> list[Artist]:
    entries: list[Artist] = [Patch(color=BLUE, label="system"), Patch(color=GREY, label="control")]
    if "gold" in systems:
        entries.append(Patch(color=ORANGE, label=f"gold ({gold})"))
    entries.append(Line2D([], [], color="black", linewidth=0.8, label="95% interval"))
    entries.append(Line2D([], [], label="random extract of that length", **DIAMOND))
    return entries
