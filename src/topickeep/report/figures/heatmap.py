"""Figure 4: word-level distances between the sources and summaries of one cluster, and its keywords."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure, SubFigure

from topickeep.report.figures import BLUE, PAGE, wrapped

TABLES = ["heatmap", "keywords"]
CAPTION = "One cluster, word by word."
PALE_GREY = "#EEEEEE"
LONGEST_ID = 30  # The title shows this many characters of the cluster's id.

# Sizes are in inches.
DISTANCES_MARGINS_HEIGHT = 1.4
TITLE_LINE_HEIGHT = 0.12
ALL_PANELS_WIDTH = 5.6
KEYWORDS_MARGINS_HEIGHT = 1.1
KEYWORDS_ROW_HEIGHT = 0.16

FEWEST_PANELS = 3  # The figure is no taller for fewer panels than for this many.


def draw(figure: Figure, heatmap: pd.DataFrame, keywords: pd.DataFrame, dataset: str, gold: str) -> None:
    panel_side = ALL_PANELS_WIDTH / max(heatmap.system.nunique(), FEWEST_PANELS)
    label_lines = max(len(wrapped(system).splitlines()) for system in heatmap.system.unique())
    distances_height = DISTANCES_MARGINS_HEIGHT + TITLE_LINE_HEIGHT * label_lines + panel_side
    keywords_height = KEYWORDS_MARGINS_HEIGHT + KEYWORDS_ROW_HEIGHT * keywords.system.nunique()
    figure.set_size_inches(PAGE, distances_height + keywords_height)
    grid = figure.add_gridspec(2, height_ratios=[distances_height, keywords_height])
    _draw_distances(figure.add_subfigure(grid[0]), heatmap, dataset, gold)
    _draw_keywords(figure.add_subfigure(grid[1]), keywords)


def _draw_distances(figure: SubFigure, heatmap: pd.DataFrame, dataset: str, gold: str) -> None:
    """Draw a square panel for each system, all on one colour scale."""
    first = heatmap.iloc[0]  # Every row is about the same topic and cluster.
    figure.suptitle(f"Word weights in topic {first.topic} ({first.label}): {dataset}, cluster {first.id[:LONGEST_ID]}")
    words = heatmap.source_word.unique().tolist()
    by_system = heatmap.groupby("system", sort=False)
    panels = figure.subplots(1, len(by_system), squeeze=False)[0]
    for axes, (system, cells) in zip(panels, by_system, strict=True):
        mesh = _draw_panel(axes, cells, words, heatmap.distance.max(), name_rows=axes is panels[0])
        axes.set_title(_panel_title(system, cells.iloc[0], gold), fontsize=7)
    panels[0].set_ylabel("Word in the sources")
    beside_last_panel = panels[-1].inset_axes((1.06, 0, 0.06, 1))  # left, bottom, width, height
    figure.colorbar(mesh, cax=beside_last_panel, label="Distance")
    figure.supxlabel(
        "Columns: word in the summary. Darker is closer. A panel follows from the two topic weights above it."
    )


def _draw_panel(axes: Axes, cells: pd.DataFrame, words: list[str], largest: float, name_rows: bool) -> QuadMesh:
    distances = cells.distance.to_numpy().reshape(len(words), -1)  # source words x summary words
    mesh = axes.pcolormesh(distances, cmap="Blues_r", vmin=0, vmax=largest)
    middles = np.arange(len(words)) + 0.5
    axes.set_xticks(middles, words, rotation=90, fontsize=6)
    if name_rows:
        axes.set_yticks(middles, words, fontsize=6)
    else:
        axes.set_yticks([])
    axes.set(aspect="equal", ylim=(len(words), 0))
    axes.tick_params(length=0)
    return mesh


def _panel_title(system: str, cell: pd.Series, gold: str) -> str:
    role = gold if system == "gold" else cell.role
    return f"{wrapped(system)}\n({role})\nsources {cell.source_weight:.3f}\nsummary {cell.summary_weight:.3f}"


def _draw_keywords(figure: SubFigure, keywords: pd.DataFrame) -> None:
    """Draw a grid that shows how often each system's summary uses each keyword."""
    systems = keywords.system.unique()
    words = keywords.word.unique()
    counts = keywords["count"].to_numpy().reshape(len(systems), len(words))  # systems x words
    axes = figure.subplots()
    dropped_or_kept = ListedColormap([PALE_GREY, BLUE])
    axes.pcolormesh(counts > 0, cmap=dropped_or_kept, vmin=0, vmax=1, edgecolors="white", linewidth=0.6)
    for row, column in np.argwhere(counts):
        axes.text(column + 0.5, row + 0.55, counts[row, column], ha="center", va="center", size=6, color="white")
    axes.set_xticks(np.arange(len(words)) + 0.5, words, rotation=40, ha="right", rotation_mode="anchor", fontsize=6)
    axes.set_yticks(np.arange(len(systems)) + 0.5, systems)
    axes.set(title="The cluster's keywords, kept (with their counts) or dropped", ylim=(len(systems), 0))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
