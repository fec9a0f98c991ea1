"""Figure 4: word-level distances between the sources and summaries of one cluster, and its keywords."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure, SubFigure
from matplotlib.image import AxesImage

from topickeep.report.figures import BLUE, PAGE
from topickeep.report.figures._fonts import TEXT_SIZE, height_of, inches, wrapped
from topickeep.report.figures._frame import EDGE, frame
from topickeep.report.figures._rows import NAMES_WIDTH, Rows

TABLES = ["heatmap", "keywords"]
CAPTION = "One cluster, word by word."
PALE_GREY = "#EEEEEE"
LONGEST_ID = 30  # The title shows this many characters of the cluster's id.
NOTE = "Rows: word in the sources. Columns: word in the summary. A panel follows from the two weights above it."

# Sizes are in inches.
PANEL_SIDE = 1.05
SCALE_HEIGHT = 0.06
DISTANCES_MARGINS_HEIGHT = 0.85
KEYWORDS_MARGINS_HEIGHT = 0.4
TALLEST_KEYWORDS = 4.5
WIDEST_NAMES = 3.5


def draw(figure: Figure, heatmap: pd.DataFrame, keywords: pd.DataFrame, dataset: str, gold: str) -> None:
    words = heatmap.source_word.unique().tolist()
    titles = [_panel_title(cell, gold) for _, cell in heatmap.drop_duplicates("system").iterrows()]
    distances_height = max(map(height_of, titles)) + PANEL_SIDE + max(map(inches, words)) + DISTANCES_MARGINS_HEIGHT

    rows = Rows.of(keywords.system.unique(), NAMES_WIDTH[PAGE])
    if rows.height > TALLEST_KEYWORDS:
        rows = Rows.of(keywords.system.unique(), WIDEST_NAMES, gap=0.01)
    keywords_height = rows.height + max(map(inches, keywords.word), default=0) + KEYWORDS_MARGINS_HEIGHT

    first = heatmap.iloc[0]  # Every row is about the same topic and cluster.
    title = f"Word weights in topic {first.topic} ({first.label}): {dataset}, cluster {first.id[:LONGEST_ID]}"
    frame(figure, (PAGE, distances_height + keywords_height), title)
    grid = figure.add_gridspec(2, height_ratios=[distances_height + EDGE, keywords_height])
    _draw_distances(figure.add_subfigure(grid[0], frameon=False), heatmap, words, titles)
    _draw_keywords(figure.add_subfigure(grid[1], frameon=False), keywords, rows)


def _draw_distances(figure: SubFigure, heatmap: pd.DataFrame, words: list[str], titles: list[str]) -> None:
    """Draw a panel for each system, all on one colour scale."""
    places = figure.add_gridspec(2, len(titles), height_ratios=[PANEL_SIDE, SCALE_HEIGHT], wspace=0)
    for place, (_, cells) in enumerate(heatmap.groupby("system", sort=False)):
        axes = figure.add_subplot(places[0, place])
        image = _draw_panel(axes, cells, words, heatmap.distance.max())
        axes.set_title(titles[place], size=TEXT_SIZE, y=1)
        if place == 0:
            axes.set_yticks(range(len(words)), words)
    scale = figure.colorbar(image, cax=figure.add_subplot(places[1, :]), orientation="horizontal")
    scale.set_label(f"Distance: darker is closer\n{wrapped(NOTE, PAGE - max(map(inches, words)) - 3 * EDGE)}")


def _draw_panel(axes: Axes, cells: pd.DataFrame, words: list[str], largest: float) -> AxesImage:
    distances = cells.distance.to_numpy().reshape(len(words), -1)  # source words x summary words
    image = axes.imshow(distances, cmap="Blues_r", vmin=0, vmax=largest, interpolation="nearest", aspect="auto")
    _write_under_columns(axes, words)
    axes.set_yticks([])
    axes.tick_params(length=0)
    return image


def _panel_title(cell: pd.Series, gold: str) -> str:
    role = gold if cell.system == "gold" else cell.role
    title = f"{cell.system}\n({role})\nsources {cell.source_weight:.3f}\nsummary {cell.summary_weight:.3f}"
    return wrapped(title, PANEL_SIDE - EDGE / 2)


def _write_under_columns(axes: Axes, words: list[str]) -> None:
    axes.set_xticks([])
    place = axes.get_xaxis_transform()
    for column, word in enumerate(words):
        axes.text(column, 0, f"{word}\xa0", transform=place, rotation=90, ha="center", va="top", size=TEXT_SIZE)


def _draw_keywords(figure: SubFigure, keywords: pd.DataFrame, rows: Rows) -> None:
    """Draw a grid that shows how often each system's summary uses each keyword."""
    words = keywords.word.unique().tolist()
    counts = keywords["count"].to_numpy().reshape(len(rows.names), len(words))  # systems x words
    axes = figure.subplots()
    column_edges = np.arange(len(words) + 1) - 0.5
    dropped_or_kept = ListedColormap([PALE_GREY, BLUE])
    mesh = axes.pcolormesh(column_edges, rows.edges, counts > 0, cmap=dropped_or_kept, vmin=0, vmax=1)
    mesh.set(edgecolor="white", linewidth=0.6, clip_on=False)
    style: dict[str, Any] = {
        "ha": "center",
        "va": "center_baseline",
        "size": TEXT_SIZE,
        "color": "white",
        "in_layout": False,
    }
    for row, column in np.argwhere(counts):
        axes.text(column, rows.middles[row], counts[row, column], **style)
    rows.set_axis(axes)
    rows.write(axes, rows.names)
    _write_under_columns(axes, words)
    axes.set_title("Keywords kept, with their counts", y=1)
    axes.spines[:].set_visible(False)
