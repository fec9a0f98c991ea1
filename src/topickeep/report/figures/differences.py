"""Each system's paired difference from the random control."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topickeep.report.figures import BLUE, ORANGE, PAGE
from topickeep.report.standings import best_first, ranking_metric

TABLES = ["comparisons", "leaderboard", "metrics"]
CAPTION = "Each system against random sentences, on the same clusters."
# Heights are in inches.
MARGINS_HEIGHT = 1.3
SYSTEM_HEIGHT = 0.22


class Style(NamedTuple):
    """How the results on one subset of the clusters are drawn."""

    label: str
    shade: str
    marker: str
    offset: float  # from the middle of the system's row, so that the subsets do not overlap


SUBSETS = {
    "all": Style("all clusters", BLUE, "o", -0.15),
    "unflagged": Style("without flagged clusters", ORANGE, "s", 0.15),
}


def draw(
    figure: Figure,
    comparisons: pd.DataFrame,
    leaderboard: pd.DataFrame,
    metrics: pd.DataFrame,
    dataset: str,
    rank_by: str,
    baselines: dict[str, str],
) -> None:
    """`baselines` has the row of random sentences with each system's budget, where there is one."""
    ranked_by = ranking_metric(leaderboard, rank_by)
    left_out = {"other_cluster", *baselines.values()}
    systems = [system for system in best_first(leaderboard, metrics, ranked_by).index if system not in left_out]
    pairs = _against_random(comparisons, {system: baselines.get(system, "random") for system in systems})
    figure.set_size_inches(PAGE, MARGINS_HEIGHT + SYSTEM_HEIGHT * len(systems))
    title = f"Paired differences from the random control: {dataset}"
    if len(set(baselines.values())) > 1:
        title += "\nEach row is set against random sentences with its own budget"
    if not baselines.keys() >= set(systems):
        title += "\n* No random sentences have this row's budget, so the lengths differ"
    figure.suptitle(title)

    left, right = figure.subplots(1, 2, sharey=True)
    shown = [ranked_by, "topics_kept" if ranked_by == "kl" else "kl"]
    for axes, metric in zip([left, right], metrics.set_index("metric").loc[shown].itertuples(), strict=True):
        label = f"{metric.title} less random's ({'higher' if metric.higher_is_better else 'lower'} is better)"
        _draw_panel(axes, pairs[pairs.metric == metric.Index], systems, label)
    left.set_yticks(range(len(systems)), [system if system in baselines else f"{system}*" for system in systems])

    # These lines have no points. They are there to give the legend its entries.
    for style in SUBSETS.values():
        left.plot([], [], style.marker, markersize=3.5, color=style.shade, label=style.label)
    tie_label = "not significant after Holm's correction"
    right.plot([], [], "o", markersize=3.5, color="black", markerfacecolor="white", label=tie_label)
    figure.legend(loc="outside lower center", ncols=3)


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


def _draw_panel(axes: Axes, pairs: pd.DataFrame, systems: list[str], label: str) -> None:
    axes.axvline(0, color="black", linewidth=0.6)
    for subset, style in SUBSETS.items():
        rows = pairs[pairs.clusters == subset].set_index("system").reindex(systems)
        _draw_intervals(axes, rows, style)
    first_row_on_top = (len(systems) - 0.4, -0.6)
    axes.set(xlabel=label, ylim=first_row_on_top)


def _draw_intervals(axes: Axes, rows: pd.DataFrame, style: Style) -> None:
    """Draw each difference as a marker on a line. The marker of a tie is hollow."""
    places = np.arange(len(rows)) + style.offset
    axes.hlines(places, rows.low, rows.high, color=style.shade, linewidth=1)
    fills = [style.shade if verdict == "better" else "white" for verdict in rows.verdict]
    axes.scatter(rows.difference, places, s=12, c=fills, marker=style.marker, edgecolors=style.shade, zorder=3)
