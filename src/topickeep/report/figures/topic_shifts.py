"""The topics that each system drops or inflates."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from topickeep.report.figures import PAGE

TABLES = ["topic_shifts"]
CAPTION = "The change in each topic's weight from the sources to the summaries."
DARK = 0.6  # A cell beyond this share of the colour scale is dark, so its number is white.

# Sizes are in inches.
MARGINS_WIDTH = 3.2
SYSTEM_WIDTH = 0.4
MARGINS_HEIGHT = 1.6
TOPIC_HEIGHT = 0.15


def draw(figure: Figure, topic_shifts: pd.DataFrame, dataset: str) -> None:
    shown = topic_shifts[topic_shifts.system != "other_cluster"]
    systems = shown.system.unique()
    topics = shown.drop_duplicates("topic")
    shifts = shown.pivot(index="topic", columns="system", values="shift")[systems]
    verdicts = shown.pivot(index="topic", columns="system", values="verdict")[systems]
    points = 100 * shifts.to_numpy()  # topics x systems, in percentage points
    significant = verdicts.notna().to_numpy()  # topics x systems

    width = min(PAGE, MARGINS_WIDTH + SYSTEM_WIDTH * len(systems))
    height = MARGINS_HEIGHT + TOPIC_HEIGHT * len(topics)
    figure.set_size_inches(width, height)
    figure.suptitle(f"Topics dropped and inflated: {dataset}")

    axes = figure.subplots()
    scale_end = abs(points).max() or 1
    mesh = axes.pcolormesh(points, cmap="RdBu", vmin=-scale_end, vmax=scale_end, edgecolors="white", linewidth=0.4)
    for row, column in np.argwhere(significant):
        shift = points[row, column]
        shade = "white" if abs(shift) > DARK * scale_end else "black"
        axes.text(column + 0.5, row + 0.55, f"{shift:+.1f}", ha="center", va="center", size=6, color=shade)

    topic_labels = [f"{row.label}  {row.topic:2}" for row in topics.itertuples()]
    axes.set_xticks(np.arange(len(systems)) + 0.5, systems, rotation=35, ha="right", rotation_mode="anchor")
    axes.set_yticks(topics.topic - 0.5, topic_labels, fontsize=6)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.colorbar(mesh, label="Summary less sources, points of topic weight", aspect=35)
    figure.supxlabel("Numbers mark significant changes.")
