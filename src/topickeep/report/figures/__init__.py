"""Figures, one a file, in one style: sized for a two-column paper, and safe for colour-blind readers.

A file declares the result `TABLES` that it needs and its `CAPTION`, and defines `draw(figure, ...)`.
"""

import re

from matplotlib.axes import Axes

# The colours are Okabe and Ito's.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
GREY = "#999999"

# A figure is as wide as one column or as the page, in inches.
COLUMN = 3.4
PAGE = 7.0
PANEL_CHARACTERS = 16  # A longer title runs into the next panel's.


def colour(system: str, controls: list[str]) -> str:
    """The colour that tells gold, the controls and the other systems apart."""
    if system == "gold":
        return ORANGE
    return GREY if system in controls else BLUE


def wrapped(label: str) -> str:
    """A label as a narrow panel's title. One from a sweep gets a line for each option."""
    return re.sub(r"_(?=[^_]+-)", "\n", label) if len(label) > PANEL_CHARACTERS else label


def say_why_empty(axes: Axes, reason: str) -> None:
    axes.text(0.5, 0.5, reason, ha="center", va="center")
    axes.set_axis_off()
