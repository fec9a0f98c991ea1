"""Drawing a figure in our style, and saving it with the same bytes every time."""

import inspect
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import matplotlib.style
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from topickeep.report.figures._svg import compact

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
STYLE = {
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
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # This embeds TrueType fonts, since publishers refuse Type 3 fonts.
    "svg.fonttype": "none",
    "svg.hashsalt": "topickeep",  # Without it, an SVG's ids are random.
    "text.parse_math": False,  # A $ in a name is a dollar sign.
}
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


class StyledFigure(Figure):
    """A figure that keeps our style when it is saved later, and that a notebook shows without pyplot."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with _styled():
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=150)
        return image.getvalue()


def asks_for(module: ModuleType, fact: str) -> bool:
    return fact in inspect.signature(module.draw).parameters


def drawn(module: ModuleType, results: dict[str, pd.DataFrame], about: dict[str, Any]) -> Figure:
    """A figure's `draw` gets the tables that it declares, and those facts of `about` that it has a parameter for."""
    facts = {name: fact for name, fact in about.items() if asks_for(module, name)}
    tables = {name: results[name] for name in module.TABLES}
    with _styled():
        figure = StyledFigure(layout="constrained")
        module.draw(figure, **facts | tables)
    return figure


def save(figure: Figure, png: Path, pdf: Path, svg: Path | None = None) -> None:
    figure.savefig(png, dpi=200)
    figure.set_layout_engine("none")  # The layout is settled, and working it out takes half the time.
    figure.savefig(pdf, metadata={"CreationDate": None})
    if svg:
        text = io.StringIO()
        figure.savefig(text, format="svg", metadata=NO_METADATA)
        svg.write_text(compact(text.getvalue()), encoding="utf-8")


@contextmanager
def _styled() -> Iterator[None]:
    """A user's matplotlibrc must not change a figure, because it is no part of the figure's key."""
    installed_fonts = fontManager.get_font_names()
    fonts = [MAIN_FONT, *(name for name in FONTS_FOR_OTHER_SCRIPTS if name in installed_fonts)]
    with matplotlib.style.context(STYLE | {"font.family": fonts}, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        yield
