"""What stands around a figure's panels: its title, its note and its legend."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from topickeep.report.figures._fonts import LINE, height_of, inches, wrapped

TITLE_SIZE = 8
# Sizes are in inches.
EDGE = 0.1
LEGEND_KEY = 0.29
USUAL_FRAME = 0.9  # the height to leave for it


def frame(figure: Figure, size: tuple[float, float], title: str, note: str = "", legend: Sequence[Artist] = ()) -> None:
    """Give the panels this size, and make the figure taller by what the rest takes. It has a note or a legend."""
    width, height = size
    title = wrapped(title, width - 2 * EDGE, TITLE_SIZE)
    figure.suptitle(title, size=TITLE_SIZE)
    height += 1.15 * height_of(title) + EDGE
    if note:
        note = wrapped(note, width - 2 * EDGE)
        figure.supxlabel(note)
        height += height_of(note) + EDGE
    if legend:
        columns = _legend_columns(legend, width - EDGE)
        figure.legend(handles=legend, loc="outside lower center", ncols=columns)
        height += 1.15 * LINE * math.ceil(len(legend) / columns) + EDGE
    figure.set_size_inches(width, height)


def _legend_columns(entries: Sequence[Artist], room: float) -> int:
    """As many as fit. A legend is filled column by column, and its first columns are the longer ones."""
    widths = [LEGEND_KEY + inches(str(entry.get_label())) for entry in entries]
    for columns in range(len(entries), 1, -1):
        if sum(part.max() for part in np.array_split(widths, columns)) <= room:
            return columns
    return 1
