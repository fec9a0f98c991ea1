"""Each system's paired difference from the random control."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from topickeep.core.errors import InputError
from topickeep.report.figures import BLUE, ORANGE
from topickeep.report.figures._frame import frame
from topickeep.report.figures._rows import Panels, Rows
from topickeep.report.standings import best_first, ranking_metric

TABLES = ["comparisons", "leaderboard", "metrics"]
CAPTION = "Each system against random sentences, on the same clusters."
PANEL_WIDTH = 1.5  # in inches


class Style(NamedTuple):
    """How the results on one subset of the clusters are drawn."""

    label: str
    shade: str
    marker: str
    offset: float  # in inches from the middle of the system's row, so that the subsets do not overlap


SUBSETS = {
    "all": Style("all clusters", BLUE, "o", -0.026),
    "unflagged": Style("without flagged clusters", ORANGE, "s", 0.026),
}


def draw(
    figure: Figure,
    comparisons: pd.DataFrame,
    leaderboard: pd.DataFrame,
    metrics: pd.DataFrame,
    dataset: str,
    rank_by: str,
    baselines: dict[str, str],
    shown_metrics: list[str] | None = None,
    width: str | None = None,
) -> None:
    """`baselines` has the row of random sentences with each system's budget, where there is one."""
    ranked_by = ranking_metric(leaderboard, rank_by)
    left_out = {"other_cluster", *baselines.values()}
    systems = [system for system in best_first(leaderboard, metrics, ranked_by).index if system not in left_out]
    pairs = _against_random(comparisons, {system: baselines.get(system, "random") for system in systems})
    title = f"Paired differences from the random control: {dataset}"
    if len(set(baselines.values())) > 1:
        title += "\nEach row is set against random sentences with its own budget"
    if not baselines.keys() >= set(systems):
        title += "\n* No random sentences have this row's budget, so the lengths differ"

    shown = metrics.set_index("metric").loc[shown_metrics or [ranked_by, "topics_kept" if ranked_by == "kl" else "kl"]]
    if shown.higher_is_better.isna().any():
        raise InputError("The figure 'differences' shows only metrics that have a better direction.")
    labels = [
        f"{metric.title} less random's ({'higher' if metric.higher_is_better else 'lower'} is better)"
        for metric in shown.itertuples()
    ]
    names = [system if system in baselines else f"{system}*" for system in systems]
    panels = Panels.fitted(names, labels, PANEL_WIDTH, width)
    frame(figure, panels.size, title, legend=_legend_entries())
    for axes, metric in zip(panels.add_to(figure), shown.index, strict=True):
        axes.axvline(0, color="black", linewidth=0.6)
        for subset, style in SUBSETS.items():
            tests = pairs[(pairs.metric == metric) & (pairs.clusters == subset)]
            _draw_intervals(axes, panels.rows, tests.set_index("system").reindex(systems), style)


def _against_random(comparisons: pd.DataFrame, baselines: dict[str, str]) -> pd.DataFrame:
    """The comparisons with the random control, turned so that `difference` is the system's score less random's."""
    is_first = comparisons.other.map(baselines) == comparisons.system
    is_second = comparisons.system.map(baselines) == comparisons.other
    pairs = comparisons[is_first | is_second]
    random_is_first = is_first[is_first | is_second]
    return pairs.assign(
        system=np.where(random_is_first, pairs.other, pairs.system),
        difference=np.where(random_is_first, -pairs.difference, pairs.difference),
        low=np.where(random_is_first, -pairs.high, pairs.low),
        high=np.where(random_is_first, -pairs.low, pairs.high),
    )


def _draw_intervals(axes: Axes, rows: Rows, tests: pd.DataFrame, style: Style) -> None:
    """Draw each difference as a marker on a line. The marker of a tie is hollow."""
    places = rows.middles + style.offset
    axes.hlines(places, tests.low, tests.high, color=style.shade, linewidth=1)
    fills = [style.shade if verdict == "better" else "white" for verdict in tests.verdict]
    axes.scatter(tests.difference, places, s=7, c=fills, marker=style.marker, edgecolors=style.shade, lw=0.7, zorder=3)


def _legend_entries() -> list[Line2D]:
    mark = partial(Line2D, [], [], linestyle="", markersize=3)
    subsets = [mark(marker=style.marker, color=style.shade, label=style.label) for style in SUBSETS.values()]
    tie = mark(marker="o", color="black", markerfacecolor="white", label="not significant after Holm's correction")
    return [*subsets, tie]
