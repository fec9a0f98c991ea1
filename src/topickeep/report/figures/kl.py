"""Figure 3: divergence from the sources."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from topickeep.core.errors import InputError
from topickeep.report.figures import BLUE, GREY, ORANGE, colour
from topickeep.report.figures._fonts import inches
from topickeep.report.figures._frame import frame
from topickeep.report.figures._rows import Panels, Rows

TABLES = ["leaderboard", "topics"]
CAPTION = "Divergence of each system from its sources, beside random sentences of the same length."
PANEL_WIDTH = 1.25  # in inches
HEADROOM = 1.12  # The axis is this many times as long as the longest bar.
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
    shown_metrics: list[str] | None = None,
    width: str | None = None,
) -> None:
    labels = {
        "kl": "KL(sources ‖ summary), nats",
        "kl_equal_length": f"KL at {equal_words} words",
        "js": "Jensen-Shannon, bits",
    }
    metrics = shown_metrics or list(labels)
    if not labels.keys() >= set(metrics):
        raise InputError(f"The figure 'kl' shows only {', '.join(labels)}. 'scores' shows any metric.")
    systems = leaderboard[leaderboard.metric == "kl"].sort_values("mean", kind="stable").system.tolist()
    colours = [colour(system, controls) for system in systems]
    panels = Panels.fitted(systems, [labels[metric] for metric in metrics], PANEL_WIDTH, width)
    title = f"Topic divergence from the sources (lower is closer): {dataset}, K = {len(topics)}"
    frame(figure, panels.size, title, legend=_legend_entries(systems, gold))

    for axes, metric in zip(panels.add_to(figure, numbers_width=inches("00.000")), metrics, strict=True):
        scores = _rows_of(leaderboard, metric, systems)
        random_means = _rows_of(leaderboard, f"{metric}_random", systems)["mean"]
        _draw_bars(axes, panels.rows, scores, random_means, colours)


def _rows_of(leaderboard: pd.DataFrame, metric: str, systems: list[str]) -> pd.DataFrame:
    """One metric's row for each system, in the order given. A system without that metric gets a row of NaN."""
    return leaderboard[leaderboard.metric == metric].set_index("system").reindex(systems)


def _draw_bars(axes: Axes, rows: Rows, scores: pd.DataFrame, random_means: pd.Series, colours: list[str]) -> None:
    """A mean is written at the foot of its bar, outside the plot, where no other mark can come next to it."""
    means = scores["mean"]
    rows.bars(axes, means, colours)
    rows.write(axes, ["–" if np.isnan(mean) else f"{mean:.3f}" for mean in means])
    axes.hlines(rows.middles, scores.low, scores.high, color="black", linewidth=0.8)
    axes.plot(random_means, rows.middles, **DIAMOND)
    for middle in rows.middles[means.isna()]:
        axes.text(0, middle, " too short", va="center", size=7)

    axis_end = _axis_end(scores, random_means)
    cut_rows = rows.middles[means > axis_end]
    axes.plot([0.95 * axis_end] * len(cut_rows), cut_rows, ">", color="black", markersize=3)
    axes.set_xlim(0, axis_end)


def _axis_end(scores: pd.DataFrame, random_means: pd.Series) -> float:
    # An unrelated summary scores several times worse than any other, and would flatten their differences.
    related = scores.drop("other_cluster", errors="ignore")
    furthest = pd.concat([related["mean"], related.high, random_means]).max()
    if np.isnan(furthest) or furthest == 0:
        return 1
    return float(HEADROOM * furthest)


def _legend_entries(systems: list[str], gold: str) -> list[Artist]:
    entries: list[Artist] = [Patch(color=BLUE, label="system"), Patch(color=GREY, label="control")]
    entries.append(Line2D([], [], color="black", linewidth=0.8, label="95% interval"))
    if "gold" in systems:
        entries.append(Patch(color=ORANGE, label=f"gold ({gold})"))
    entries.append(Line2D([], [], label="random extract of that length", **DIAMOND))
    if "other_cluster" in systems:
        entries.append(Line2D([], [], color="black", marker=">", markersize=3, linestyle="", label="beyond the axis"))
    return entries
