"""Each system's lean towards the first document."""

import pandas as pd
from matplotlib.figure import Figure

from topickeep.analysis.lean import LEAST_LEAN
from topickeep.report.figures import PAGE, colour, say_why_empty

TABLES = ["lean"]
CAPTION = "How much more of a summary comes from the first document than that document's size would give."
# Heights are in inches.
MARGINS_HEIGHT = 1.2
SYSTEM_HEIGHT = 0.19


def draw(figure: Figure, lean: pd.DataFrame, dataset: str, controls: list[str]) -> None:
    figure.set_size_inches(PAGE, MARGINS_HEIGHT + SYSTEM_HEIGHT * len(lean))
    figure.suptitle(f"Lean towards the first document, with 95% intervals: {dataset}")
    axes = figure.subplots()
    if lean.empty:
        say_why_empty(axes, "No cluster has several documents.")
        return

    axes.axvline(0, color="black", linewidth=0.6)
    for place, row in enumerate(lean.itertuples()):
        shade = colour(row.system, controls)
        fill = shade if row.verdict in {"first", "later"} else "white"
        axes.hlines(place, row.low, row.high, color=shade, linewidth=1)
        axes.plot(row.lean, place, "o", markersize=4, color=shade, markerfacecolor=fill)
    first_row_on_top = (len(lean) - 0.4, -0.6)
    axes.set(yticks=range(len(lean)), yticklabels=lean.system, ylim=first_row_on_top)
    axes.set_xlabel("The first document's share of the summary, less its share of the sources")
    figure.supxlabel(f"A filled mark is a lean of at least {LEAST_LEAN} that is significant after Holm's correction.")
