"""Each system's paired difference in KL from the random control."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topickeep.report.figures import BLUE, ORANGE, PAGE

TABLES = ["comparisons"]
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


def draw(figure: Figure, comparisons: pd.DataFrame, dataset: str, equal_words: int) -> None:
    pairs = _against_random(comparisons)
    main_pairs = pairs.query("metric == 'kl' and clusters == 'all'")
    systems = main_pairs.sort_values("difference", kind="stable").system.tolist()
    figure.set_size_inches(PAGE, MARGINS_HEIGHT + SYSTEM_HEIGHT * len(systems))
    figure.suptitle(f"Paired differences from the random control (below zero is closer): {dataset}")

    left, right = figure.subplots(1, 2, sharex=True, sharey=True)
    _draw_panel(left, pairs[pairs.metric == "kl"], systems, "KL less random's")
    _draw_panel(right, pairs[pairs.metric == "kl_equal_length"], systems, f"The same at {equal_words} words")

    # These lines have no points. They are there to give the legend its entries.
    for style in SUBSETS.values():
        left.plot([], [], style.marker, markersize=3.5, color=style.shade, label=style.label)
    tie_label = "a tie after Holm's correction"
    right.plot([], [], "o", markersize=3.5, color="black", markerfacecolor="white", label=tie_label)
    figure.legend(loc="outside lower center", ncols=3)


def _against_random(comparisons: pd.DataFrame) -> pd.DataFrame:
    """The comparisons with the random control, turned so that `difference` is the system's score less random's.

    The ends of the interval are not turned, so only its width may be used.
    """
    pairs = comparisons[(comparisons.system == "random") | (comparisons.other == "random")]
    random_is_first = pairs.system == "random"
    turned = pairs.assign(
        system=np.where(random_is_first, pairs.other, pairs.system),
        difference=np.where(random_is_first, -pairs.difference, pairs.difference),
    )
    return turned[turned.system != "other_cluster"]


def _draw_panel(axes: Axes, pairs: pd.DataFrame, systems: list[str], label: str) -> None:
    axes.axvline(0, color="black", linewidth=0.6)
    for subset, style in SUBSETS.items():
        rows = pairs[pairs.clusters == subset].set_index("system").reindex(systems)
        _draw_intervals(axes, rows, style)
    first_row_on_top = (len(systems) - 0.4, -0.6)
    axes.set(xlabel=label, yticks=range(len(systems)), yticklabels=systems, ylim=first_row_on_top)


def _draw_intervals(axes: Axes, rows: pd.DataFrame, style: Style) -> None:
    """Draw each difference as a marker on a line. The marker of a tie is hollow."""
    places = np.arange(len(rows)) + style.offset
    margins = (rows.high - rows.low) / 2
    axes.hlines(places, rows.difference - margins, rows.difference + margins, color=style.shade, linewidth=1)
    fills = ["white" if verdict == "tie" else style.shade for verdict in rows.verdict]
    axes.scatter(rows.difference, places, s=12, c=fills, marker=style.marker, edgecolors=style.shade, zorder=3)
