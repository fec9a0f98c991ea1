"""Figures, one a file, in one style: sized for a two-column paper, and safe for colour-blind readers.

A file declares the result `TABLES` that it needs and its `CAPTION`, and defines `draw(figure, ...)`.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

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

MAIN_FONT = "DejaVu Sans"
FONTS_FOR_OTHER_SCRIPTS = (
    "Noto Sans CJK JP",
    "Noto Sans Devanagari",
    "Noto Sans Bengali",
    "Noto Sans Gujarati",
    "Noto Sans Thai",
    "Noto Sans Lao",
    "Noto Sans Khmer",
    "Noto Sans Myanmar",
    "Arial Unicode MS",
)


@contextmanager
def drawing(stem: Path) -> Iterator[Figure]:
    """A figure that is saved as PNG and PDF, with the same bytes every time."""
    _set_style()
    figure = Figure(layout="constrained")
    yield figure
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure.savefig(stem.with_suffix(".png"), dpi=200)
        figure.set_layout_engine("none")  # The layout is settled, and working it out takes half the time.
        figure.savefig(stem.with_suffix(".pdf"), metadata={"CreationDate": None})


def _set_style() -> None:
    installed_fonts = fontManager.get_font_names()
    fallback_fonts = [name for name in FONTS_FOR_OTHER_SCRIPTS if name in installed_fonts]
    mpl.rcdefaults()  # A user's matplotlibrc must not change a figure, because it is no part of the figure's key.
    mpl.rcParams.update(
        {
            "font.family": [MAIN_FONT, *fallback_fonts],
            "font.size": 8,
            "axes.titlesize": 8,
            "figure.titlesize": 9,
            "figure.labelsize": 7,
            "legend.fontsize": 7,
            "legend.frameon": False,
            "xtick.labelsize": 7,
            "ytick.labelsize": 7,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.axisbelow": True,
            "pdf.fonttype": 42,  # This embeds TrueType fonts, since publishers refuse Type 3 fonts.
            "text.parse_math": False,  # A $ in a name is a dollar sign.
        }
    )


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
