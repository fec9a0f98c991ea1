"""Each system's `topics_kept` against its length, with random sentences of every length behind."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topickeep.report.figures import GREY, PAGE, colour, numbered_point

TABLES = ["leaderboard", "random_band"]
CAPTION = "Topics kept against length, with 95% intervals. The band is what random sentences score at each length."
# Heights are in inches. The figure grows with its legend, which has a line for each system.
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
    _draw_band(axes, random_band)

    # An unrelated summary scores far below any other, and would flatten their differences.
    for number, (system, row) in enumerate(kept.drop("other_cluster", errors="ignore").iterrows(), start=1):
        shade = colour(system, controls)
        axes.vlines(lengths[system], row.low, row.high, color=shade, linewidth=1)
        numbered_point(axes, lengths[system], row["mean"], number, shade, label=f"{system}  {row['mean']:.3f}")
    if "other_cluster" in kept.index:
        axes.plot([], [], " ", label=f"unrelated  {kept['mean']['other_cluster']:.3f}, off the scale")
    axes.set(xlabel="Mean words", ylabel="Topics kept (higher is better)")
    axes.margins(0.06)
    figure.legend(loc="outside right center", markerscale=0.7)


def _draw_band(axes: Axes, band: pd.DataFrame) -> None:
    axes.fill_between(band.words, band.low, band.high, color=GREY, alpha=0.25, linewidth=0, label="random sentences")
    axes.plot(band.words, band["mean"], color=GREY, linewidth=0.8)
