"""Each system's `topics_kept` against its length, with random sentences of every length behind."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topickeep.report.figures import GREY, _points, colour, say_why_empty
from topickeep.report.figures._frame import frame

TABLES = ["leaderboard", "random_band"]
CAPTION = "Topics kept against length, with 95% intervals. The band is what random sentences score at each length."


def draw(
    figure: Figure,
    leaderboard: pd.DataFrame,
    random_band: pd.DataFrame,
    dataset: str,
    controls: list[str],
    width: str | None = None,
) -> None:
    kept = leaderboard[leaderboard.metric == "topics_kept"].set_index("system")
    kept = kept.dropna(subset="mean").sort_values("mean", ascending=False, kind="stable")
    # An unrelated summary scores far below any other, and would flatten their differences.
    shown = kept.drop("other_cluster", errors="ignore")
    lengths = leaderboard[leaderboard.metric == "words"].set_index("system")["mean"].reindex(shown.index)

    rows, size = _points.fitted(shown.index.tolist(), width)
    note = "The band is for random sentences."
    if "other_cluster" in kept.index:
        note += f" An unrelated summary scores {kept['mean']['other_cluster']:.3f}."
    frame(figure, size, f"Topics kept against length: {dataset}", note)
    axes = figure.subplots()
    if random_band.empty:
        say_why_empty(axes, "The systems share no cluster.")
        return

    colours = [colour(system, controls) for system in shown.index]
    _draw_band(axes, random_band)
    axes.vlines(lengths, shown.low, shown.high, color=colours, linewidth=1)
    _points.draw_points(axes, lengths, shown["mean"], colours, rows)
    axes.set(xlabel="Mean words", ylabel="Topics kept (higher is better)")


def _draw_band(axes: Axes, band: pd.DataFrame) -> None:
    axes.fill_between(band.words, band.low, band.high, color=GREY, alpha=0.25, linewidth=0)
    axes.plot(band.words, band["mean"], color=GREY, linewidth=0.8)
