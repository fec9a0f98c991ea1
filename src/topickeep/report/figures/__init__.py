"""Figures, one a file, in one style: sized for a two-column paper, and safe for colour-blind readers.

A file declares the result `TABLES` that it needs and its `CAPTION`, and defines `draw(figure, ...)`.
The files whose names open with an underscore hold what the figures share.
"""

from matplotlib.axes import Axes

# The colours are Okabe and Ito's.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
GREY = "#999999"

# Sizes are in inches. They are those of an ACL page, so a figure's text is printed at the size that it is drawn at.
COLUMN = 3.03
PAGE = 6.29
TALLEST = 9.0  # This leaves room for a caption.
WIDTHS = {"column": COLUMN, "page": PAGE}


def colour(system: str, controls: list[str]) -> str:
    """The colour that tells gold, the controls and the other systems apart."""
    if system == "gold":
        return ORANGE
    return GREY if system in controls else BLUE


def say_why_empty(axes: Axes, reason: str) -> None:
    axes.text(0.5, 0.5, reason, ha="center", va="center")
    axes.set_axis_off()
