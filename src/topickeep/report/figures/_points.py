"""Names for the points of a scatter plot. Systems often lie on top of each other, so the names stand beside it."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from topickeep.report.figures import COLUMN, PAGE, WIDTHS
from topickeep.report.figures._fonts import TEXT_SIZE
from topickeep.report.figures._rows import NAMES_WIDTH, Rows

# Heights are in inches.
LEAST_HEIGHT = 1.7
AXIS_HEIGHT = 0.45
TALLEST_IN_A_COLUMN = 3.2
GAP = 0.04  # between the plot and the names, as a share of the plot's width


def fitted(names: Sequence[str], width: str | None) -> tuple[Rows, tuple[float, float]]:
    """The names' rows and the plot's size, which is a column wide unless the names would make it too tall."""
    is_short = Rows.of(names, NAMES_WIDTH[COLUMN]).height <= TALLEST_IN_A_COLUMN
    usual_width = COLUMN if is_short else PAGE
    figure_width = WIDTHS[width] if width else usual_width
    rows = Rows.of(names, NAMES_WIDTH[figure_width])
    return rows, (figure_width, max(rows.height, LEAST_HEIGHT) + AXIS_HEIGHT)


def draw_points(
    axes: Axes, xs: Sequence[float], ys: Sequence[float], colours: list[str], rows: Rows, names_on_left: bool = False
) -> None:
    """The highest point comes first. A line joins each to its name, which the panel on the left may have written."""
    axes.scatter(xs, ys, s=12, c=colours, linewidths=0, zorder=3)
    axes.margins(0.08)
    axes.locator_params(axis="x", nbins=3)
    for x, y, shade, name, middle in zip(xs, ys, colours, rows.names, rows.middles, strict=True):
        start = (-GAP if names_on_left else 1 + GAP, 1 - middle / rows.height)
        line = {"arrowstyle": "-", "color": shade, "linewidth": 0.5, "linestyle": ":", "shrinkA": 1}
        leader = axes.annotate("", (x, y), start, textcoords="axes fraction", arrowprops=line)
        leader.set_in_layout(False)
        if not names_on_left:
            axes.text(*start, name, transform=axes.transAxes, va="center", size=TEXT_SIZE, linespacing=1.1)
