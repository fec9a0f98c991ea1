"""Figures, one a file, in one style: sized for a two-column paper, and safe for colour-blind readers."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

BLUE, ORANGE, GREEN, RED, GREY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#999999"  # Okabe and Ito's
COLUMN, PAGE = 3.4, 7.0  # inches
OTHER_SCRIPTS = (
    "Noto Sans CJK JP",
    "Noto Sans Devanagari",
    "Noto Sans Bengali",
    "Noto Sans Gujarati",
    "Arial Unicode MS",
)


@contextmanager
def drawing(stem: Path) -> Iterator[Figure]:
    """A figure that is saved as PNG and PDF, with the same bytes every time."""
    mpl.rcdefaults()  # a user's matplotlibrc is no part of the key
    mpl.rcParams.update(
        {
            "font.family": ["DejaVu Sans", *(name for name in OTHER_SCRIPTS if name in fontManager.get_font_names())],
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
            "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
            "text.parse_math": False,  # a $ in a name is a dollar sign
        }
    )
    figure = Figure(layout="constrained")
    yield figure
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure.savefig(stem.with_suffix(".png"), dpi=200)
        figure.set_layout_engine("none")  # the layout is settled, and working it out takes half the time
        figure.savefig(stem.with_suffix(".pdf"), metadata={"CreationDate": None})


def colour(system: str, controls: list[str]) -> str:
    return ORANGE if system == "gold" else GREY if system in controls else BLUE
