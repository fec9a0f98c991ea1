"""The topics that each system drops or inflates."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from topickeep.report.figures import COLUMN, PAGE, WIDTHS, say_why_empty
from topickeep.report.figures._fonts import TEXT_SIZE, inches
from topickeep.report.figures._frame import frame
from topickeep.report.figures._grid import Grid

TABLES = ["topic_shifts"]
CAPTION = "The change in each topic's weight from the sources to the summaries."
DARK = 0.6  # A cell beyond this share of the colour scale is dark, so its mark is white.


def draw(figure: Figure, topic_shifts: pd.DataFrame, dataset: str, width: str | None = None) -> None:
    title = f"Topics dropped and inflated: {dataset}"
    shown = topic_shifts[topic_shifts.system != "other_cluster"]
    if shown.empty:
        frame(figure, (COLUMN, 0.6), title)
        say_why_empty(figure.subplots(), "No system has a summary of its own cluster.")
        return
    systems = shown.system.unique().tolist()
    topics = shown.drop_duplicates("topic")
    shifts = shown.pivot(index="topic", columns="system", values="shift")[systems]
    verdicts = shown.pivot(index="topic", columns="system", values="verdict")[systems]
    points = 100 * shifts.to_numpy()  # topics x systems, in percentage points
    rows, columns = np.nonzero(verdicts.notna().to_numpy())
    changes = points[rows, columns]  # the significant ones
    numbers = [f"{change:+.1f}".replace("-", "−") for change in changes]

    number_width = max(map(inches, ["+0.0", *numbers]))
    fits_a_column = Grid.of(topics, systems, COLUMN).cell_width >= number_width
    usual_width = COLUMN if fits_a_column else PAGE
    grid = Grid.of(topics, systems, WIDTHS[width] if width else usual_width)
    has_numbers = grid.cell_width >= number_width
    note = f"{'Numbers' if has_numbers else 'Dots'} mark significant changes."
    frame(figure, grid.size, title, note if numbers else "No change is significant.")

    scale_end = np.nan_to_num(abs(points)).max() or 1
    scale_label = "Summary less sources, points of topic weight"
    axes = grid.draw(figure, points, scale_label, cmap="RdBu", vmin=-scale_end, vmax=scale_end)
    shades = np.where(abs(changes) > DARK * scale_end, "white", "black")
    xs, ys = columns + 0.5, grid.rows.middles[rows]
    if not has_numbers:
        axes.scatter(xs, ys, s=5, c=shades.tolist(), linewidths=0)
        return
    for x, y, number, shade in zip(xs, ys, numbers, shades, strict=True):
        axes.text(x, y, number, ha="center", va="center_baseline", size=TEXT_SIZE, color=shade, in_layout=False)
