"""Each system's `topics_kept` against its length, with random sentences of every length behind."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topickeep.report.figures import GREY, PAGE, colour, say_why_empty

TABLES = ["leaderboard", "random_band"]
CAPTION = "Topics kept against length, with 95% intervals. The band is what random sentences score at each length."
# Heights are in inches. The figure grows with its labels, which have a line for each system.
LEAST_HEIGHT = 3.2
MARGINS_HEIGHT = 0.9
SYSTEM_HEIGHT = 0.16


def draw(
    figure: Figure, leaderboard: pd.DataFrame, random_band: pd.DataFrame, dataset: str, controls: list[str]
) -> None:
    kept = leaderboard[leaderboard.metric == "topics_kept"].set_index("system")
    kept = kept.dropna(subset="mean").sort_values("mean", ascending=False, kind="stable")
    lengths = leaderboard[leaderboard.metric == "words"].set_index("system")["mean"]
    figure.set_size_inches(PAGE, max(LEAST_HEIGHT, MARGINS_HEIGHT + SYSTEM_HEIGHT * len(kept)))
    figure.suptitle(f"Topics kept against length: {dataset}")
    axes = figure.subplots()
    if random_band.empty:
        say_why_empty(axes, "The systems share no cluster.")
        return
    _draw_band(axes, random_band)

    # An unrelated summary scores far below any other, and would flatten their differences.
    shown = kept.drop("other_cluster", errors="ignore")
    for place, (system, row) in enumerate(shown.iterrows()):
        shade = colour(system, controls)
        point = lengths[system], row["mean"]
        axes.vlines(lengths[system], row.low, row.high, color=shade, linewidth=1)
        axes.plot(*point, "o", markersize=4, color=shade)
        _label(axes, f"{row['mean']:.3f}  {system}", point, height=1 - (place + 0.5) / len(shown), shade=shade)
    axes.set(xlabel="Mean words", ylabel="Topics kept (higher is better)")
    axes.margins(0.06)
    if "other_cluster" in kept.index:
        axes.plot([], [], " ", label=f"An unrelated summary scores {kept['mean']['other_cluster']:.3f}.")
    figure.legend(loc="outside lower center", ncols=2)


def _label(axes: Axes, text: str, point: tuple[float, float], height: float, shade: str) -> None:
    """Systems with one budget lie on top of each other, so their names stand in order beside the plot."""
    line = {"arrowstyle": "-", "color": shade, "linewidth": 0.5, "linestyle": ":", "relpos": (0, 0.5), "shrinkB": 2}
    axes.annotate(text, point, (1.03, height), textcoords="axes fraction", va="center", size=7, arrowprops=line)


def _draw_band(axes: Axes, band: pd.DataFrame) -> None:
    axes.fill_between(band.words, band.low, band.high, color=GREY, alpha=0.25, linewidth=0, label="random sentences")
    axes.plot(band.words, band["mean"], color=GREY, linewidth=0.8)
