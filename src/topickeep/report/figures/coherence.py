"""Figure 1: coherence by number of topics."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topickeep.analysis.choice import as_good_as_best
from topickeep.report.figures import BLUE, GREEN, RED, WIDTHS
from topickeep.report.figures._frame import frame

TABLES = ["coherence", "topics"]
CAPTION = "Coherence for each number of topics."
PALE_BLUE = "#B3D5E8"


def draw(figure: Figure, coherence: pd.DataFrame, topics: pd.DataFrame, dataset: str, width: str | None = None) -> None:
    frame(figure, (WIDTHS[width or "column"], 2.5), f"Topic coherence: {dataset}", _note(coherence))
    top, bottom = figure.subplots(2, sharex=True, height_ratios=[3, 1.2])
    over_seeds = coherence.groupby(["measure", "topics"]).value.agg(["mean", "min", "max"])

    _draw_bars(top, over_seeds.loc["c_v"], k_in_use=len(topics))
    top_right = top.twinx()
    top_right.spines["right"].set_visible(True)
    _draw_line(top_right, over_seeds.loc["u_mass"], "UMass (line)", RED)
    _draw_line(bottom, over_seeds.loc["npmi"], "NPMI", GREEN)

    labels = [str(k) for k in over_seeds.loc["c_v"].index]
    bottom.set_xticks(range(len(labels)), labels)
    bottom.set_xlabel("Number of topics, K")


def _draw_bars(axes: Axes, by_k: pd.DataFrame, k_in_use: int) -> None:
    colours = [BLUE if k == k_in_use else PALE_BLUE for k in by_k.index]
    places = range(len(by_k))
    axes.bar(places, by_k["mean"], width=0.65, yerr=_whiskers(by_k), color=colours, error_kw={"linewidth": 0.8})
    axes.set_ylabel("C_v (bars)", color=BLUE)


def _draw_line(axes: Axes, by_k: pd.DataFrame, label: str, shade: str) -> None:
    axes.errorbar(
        range(len(by_k)),
        by_k["mean"],
        yerr=_whiskers(by_k),
        color=shade,
        marker="o",
        markersize=3,
        markeredgecolor="white",
        markeredgewidth=0.4,
        linewidth=1.2,
    )
    axes.set_ylabel(label, color=shade)


def _whiskers(by_k: pd.DataFrame) -> list[pd.Series]:
    """How far the seeds reach below and above the mean. Rounding can make a length negative, so it is clipped."""
    below = (by_k["mean"] - by_k["min"]).clip(0)
    above = (by_k["max"] - by_k["mean"]).clip(0)
    return [below, above]


def _note(coherence: pd.DataFrame) -> str:
    note = f"Dark bar: the K in use. Whiskers: range over {coherence.seed.nunique()} seed(s)."
    best = sorted(as_good_as_best(coherence))
    if len(best) > 1:
        note += f" C_v cannot tell apart K = {', '.join(map(str, best))}."
    return note
