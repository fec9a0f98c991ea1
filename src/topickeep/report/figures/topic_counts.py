"""Figure 2: texts per topic."""

from math import ceil

import pandas as pd
from matplotlib.figure import Figure

from topickeep.report.figures import GREEN, TALLEST, WIDTHS, colour
from topickeep.report.figures._fonts import TEXT_SIZE, height_of, wrapped
from topickeep.report.figures._frame import EDGE, frame
from topickeep.report.figures._grid import Grid, topic_rows

TABLES = ["topic_counts"]
CAPTION = "How the sources and each system's summaries spread over the topics."
HEADROOM = 1.05  # The axis is this many times as long as the longest bar.

# Sizes are in inches.
PANEL_WIDTH = 0.6
PANEL_MARGINS_HEIGHT = 0.35
FRAME_HEIGHT = 0.5


def draw(
    figure: Figure,
    topic_counts: pd.DataFrame,
    dataset: str,
    controls: list[str],
    gold: str,
    width: str | None = None,
) -> None:
    """A panel of bars for each system, or one grid if a page cannot hold that many panels."""
    shown = topic_counts[~topic_counts.system.isin(controls)]
    sources = topic_counts[topic_counts.system == "sources"]
    names = shown.system.unique().tolist()
    percentages = 100 * shown.pivot(index="topic", columns="system", values="share")[names]  # topics x systems
    title = f"Texts per topic, by K-Means on topic vectors: {dataset}"
    on_gold = f" Gold is the {gold}." if "gold" in names else ""

    figure_width = WIDTHS[width or "page"]
    rows = topic_rows(sources)
    room = figure_width - rows.width - EDGE
    grid_rows = ceil(len(names) / max(room // PANEL_WIDTH, 1))
    columns = ceil(len(names) / grid_rows)
    sizes = shown.groupby("system").texts.sum()
    headings = [wrapped(f"{name}\nn = {sizes[name]:,}", room / columns - EDGE / 2) for name in names]
    height = grid_rows * (rows.height + PANEL_MARGINS_HEIGHT + max(map(height_of, headings)))
    if height + FRAME_HEIGHT > TALLEST:
        grid = Grid.of(sources, names, figure_width)
        frame(figure, grid.size, title, on_gold.strip())
        grid.draw(figure, percentages, "Share of texts (%)", cmap="Blues", vmin=0)
        return

    frame(figure, (figure_width, height), title, f"Share of texts (%). Black marks: the sources' share.{on_gold}")
    places = figure.add_gridspec(grid_rows, columns)
    for place, (name, heading) in enumerate(zip(names, headings, strict=True)):
        axes = figure.add_subplot(places[place])
        rows.set_axis(axes)
        rows.bars(axes, percentages[name], GREEN if name == "sources" else colour(name, controls))
        if name != "sources":
            axes.vlines(percentages["sources"], rows.edges[:-1], rows.edges[1:], color="black", linewidth=0.8)
        if place % columns == 0:
            rows.write(axes, rows.names)
        axes.set_xlim(0, HEADROOM * percentages.max(axis=None))
        axes.locator_params(axis="x", nbins=2)
        axes.set_title(heading, size=TEXT_SIZE, y=1)  # With `y` given, matplotlib does not search for a place.
