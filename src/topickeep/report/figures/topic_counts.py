"""Figure 2: texts per topic."""

from math import ceil

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topickeep.report.figures import GREEN, PAGE, colour, wrapped

TABLES = ["topic_counts"]
CAPTION = "How the sources and each system's summaries spread over the topics."
PANELS_A_ROW = 6
HEADROOM = 1.05  # The axis is this many times as long as the longest bar.

# Heights are in inches.
MARGINS_HEIGHT = 0.6
PANEL_MARGINS_HEIGHT = 0.6
TOPIC_HEIGHT = 0.115


def draw(figure: Figure, topic_counts: pd.DataFrame, dataset: str, controls: list[str], gold: str) -> None:
    shown = topic_counts[~topic_counts.system.isin(controls)]
    sources = topic_counts[topic_counts.system == "sources"]
    names = shown.system.unique().tolist()
    rows = ceil(len(names) / PANELS_A_ROW)
    columns = ceil(len(names) / rows)
    panel_height = PANEL_MARGINS_HEIGHT + TOPIC_HEIGHT * len(sources)
    figure.set_size_inches(PAGE, MARGINS_HEIGHT + rows * panel_height)
    figure.suptitle(f"Texts per topic, by K-Means on topic vectors: {dataset}")

    grid = figure.subplots(rows, columns, squeeze=False)
    largest_percentage = 100 * shown.share.max()
    first_topic_on_top = (len(sources) + 0.6, 0.4)
    for axes, name in zip(grid.flat, names, strict=False):
        counts = shown[shown.system == name]
        shade = GREEN if name == "sources" else colour(name, controls)
        axes.barh(counts.topic, 100 * counts.share, color=shade)
        if name != "sources":
            _mark_source_shares(axes, sources)
        axes.set(xlim=(0, HEADROOM * largest_percentage), ylim=first_topic_on_top, yticks=[])
        axes.set_title(f"{wrapped(name)}\nn = {counts.texts.sum():,}", fontsize=7)

    topic_labels = [f"{row.label}  {row.topic:2}" for row in sources.itertuples()]
    for leftmost_axes in grid[:, 0]:
        leftmost_axes.set_yticks(sources.topic, topic_labels, fontsize=6)
    for unused_axes in grid.flat[len(names) :]:
        unused_axes.remove()

    note = "Share of texts (%). Black marks: the sources' share."
    if "gold" in names:
        note += f" Gold is the {gold}."
    figure.supxlabel(note)


def _mark_source_shares(axes: Axes, sources: pd.DataFrame) -> None:
    """Draw a black line across each topic's bar, at the sources' share of that topic."""
    axes.vlines(100 * sources.share, sources.topic - 0.45, sources.topic + 0.45, color="black", linewidth=0.8)
