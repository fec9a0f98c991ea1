"""Each system's lean towards the first document."""

import pandas as pd
from matplotlib.figure import Figure

from topickeep.analysis.lean import LEAST_LEAN
from topickeep.report.figures import COLUMN, colour, say_why_empty
from topickeep.report.figures._frame import frame
from topickeep.report.figures._rows import Panels

TABLES = ["lean"]
CAPTION = "How much more of a summary comes from the first document than that document's size would give."
LABEL = "Its share of the summary less its share of the sources"


def draw(figure: Figure, lean: pd.DataFrame, dataset: str, controls: list[str], width: str | None = None) -> None:
    title = f"Lean towards the first document, with 95% intervals: {dataset}"
    if lean.empty:
        frame(figure, (COLUMN, 0.6), title)
        say_why_empty(figure.subplots(), "No cluster has several documents.")
        return

    panels = Panels.fitted(lean.system.tolist(), [LABEL], COLUMN, width)
    note = f"A filled mark is a lean of at least {LEAST_LEAN} that is significant after Holm's correction."
    frame(figure, panels.size, title, note)
    [axes] = panels.add_to(figure)
    colours = [colour(system, controls) for system in lean.system]
    is_finding = lean.verdict.isin(["first", "later"])
    fills = [shade if filled else "white" for shade, filled in zip(colours, is_finding, strict=True)]
    axes.axvline(0, color="black", linewidth=0.6)
    axes.hlines(panels.rows.middles, lean.low, lean.high, color=colours, linewidth=1)
    axes.scatter(lean.lean, panels.rows.middles, s=14, c=fills, edgecolors=colours, zorder=3)
