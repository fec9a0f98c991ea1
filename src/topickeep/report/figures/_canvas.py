"""Drawing a figure in our style, and saving it with the same bytes every time."""

import inspect
import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import matplotlib.style
import pandas as pd
from matplotlib.figure import Figure

from topickeep.report.figures._fonts import MAIN_FONT, TEXT_SIZE, fonts_for
from topickeep.report.figures._svg import compact

DPI = 200
STYLE = {
    "font.size": 8,
    "axes.titlesize": 8,
    "figure.titlesize": 8,
    "axes.labelsize": TEXT_SIZE,
    "figure.labelsize": TEXT_SIZE,
    "legend.fontsize": TEXT_SIZE,
    "legend.frameon": False,
    "legend.handlelength": 1.2,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.2,
    "legend.labelspacing": 0.3,
    "xtick.labelsize": TEXT_SIZE,
    "ytick.labelsize": TEXT_SIZE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "savefig.dpi": DPI,
    "pdf.fonttype": 42,  # This embeds TrueType fonts, since publishers refuse Type 3 fonts.
    "svg.fonttype": "none",
    "svg.hashsalt": "topickeep",  # Without it, an SVG's ids are random.
    "text.parse_math": False,  # A $ in a name is a dollar sign.
}
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


class StyledFigure(Figure):
    """A figure that keeps our style when it is saved later, and that a notebook shows without pyplot."""

    fonts: Sequence[str] = (MAIN_FONT,)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with _styled(self.fonts):
            super().savefig(*arguments, **options)

    def settle(self) -> None:
        """Work out the layout for good. With any layout engine, even "none", each saving draws the figure twice."""
        with _styled(self.fonts):
            if engine := self.get_layout_engine():
                engine.execute(self)
            self.set_layout_engine(None)

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=150)
        return image.getvalue()


def asks_for(module: ModuleType, fact: str) -> bool:
    return fact in inspect.signature(module.draw).parameters


def drawn(module: ModuleType, results: dict[str, pd.DataFrame], about: dict[str, Any]) -> StyledFigure:
    """A figure's `draw` gets the tables that it declares, and those facts of `about` that it has a parameter for."""
    facts = {name: fact for name, fact in about.items() if asks_for(module, name)}
    tables = {name: results[name] for name in module.TABLES}
    texts = [table.select_dtypes(exclude="number").to_csv() for table in tables.values()]
    fonts = fonts_for("".join([*texts, str(facts), inspect.getsource(module)]))
    with _styled(fonts):
        figure = StyledFigure(layout="constrained", dpi=DPI)
        figure.fonts = fonts
        module.draw(figure, **facts | tables)
    return figure


def save(figure: StyledFigure, png: Path, pdf: Path, svg: Path | None = None) -> None:
    figure.settle()
    figure.savefig(png)
    figure.savefig(pdf, metadata={"CreationDate": None})
    if svg:
        text = io.StringIO()
        figure.savefig(text, format="svg", metadata=NO_METADATA)
        svg.write_text(compact(text.getvalue()), encoding="utf-8")


@contextmanager
def _styled(fonts: Sequence[str]) -> Iterator[None]:
    """A user's matplotlibrc must not change a figure, because it is no part of the figure's key."""
    with matplotlib.style.context(STYLE | {"font.family": list(fonts)}, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # `fonts_for` has said so once.
        yield
