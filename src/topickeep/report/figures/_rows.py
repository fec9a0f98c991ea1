"""Panels with a row for each system. A row is as tall as its name needs."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation
from numpy.typing import NDArray

from topickeep.report.figures import COLUMN, PAGE, TALLEST, WIDTHS
from topickeep.report.figures._fonts import TEXT_SIZE, height_of, inches, wrapped
from topickeep.report.figures._frame import EDGE, USUAL_FRAME

# Sizes are in inches.
NAMES_WIDTH = {COLUMN: 1.2, PAGE: 2.3}
ROW_GAP = 0.025
NAME_GAP = 0.05
AXIS_HEIGHT = 0.28
BAR = 0.095
NARROWEST_PANEL = 0.6
TALLEST_IN_A_COLUMN = 8.2
TICK_SPACING = 0.35
FAINT = "#E4E4E4"


@dataclass(frozen=True)
class Rows:
    """The y axis counts inches from the top of the first row."""

    names: list[str]
    edges: NDArray[np.float64]  # rows + 1

    @classmethod
    def of(cls, names: Iterable[str], width: float, gap: float = ROW_GAP) -> Self:
        lines = [wrapped(name, width) for name in names]
        return cls(lines, np.cumsum([0, *(height_of(name) + gap for name in lines)]))

    @property
    def middles(self) -> NDArray[np.float64]:
        return (self.edges[:-1] + self.edges[1:]) / 2

    @property
    def height(self) -> float:
        return max(float(self.edges[-1]), BAR)

    @property
    def width(self) -> float:
        return max(map(inches, self.names), default=0) + NAME_GAP

    def set_axis(self, axes: Axes) -> None:
        axes.set(yticks=[], ylim=(self.height, 0))

    def rule(self, axes: Axes) -> None:
        """Faint lines between the rows lead the eye from a name to its marks."""
        lines = [[(0, edge), (1, edge)] for edge in self.edges[:-1]]
        rules = LineCollection(lines, colors=FAINT, linewidths=0.4, transform=axes.get_yaxis_transform(), zorder=0)
        axes.add_collection(rules, autolim=False)

    def write(self, axes: Axes, texts: Iterable[str], further_left: float = 0) -> None:
        """A text to the left of each row. Tick labels would look the same, and take several times as long."""
        shift = ScaledTranslation(-NAME_GAP - further_left, 0, axes.figure.dpi_scale_trans)
        place = axes.get_yaxis_transform() + shift
        for middle, text in zip(self.middles, texts, strict=True):
            axes.text(0, middle, text, transform=place, ha="right", va="center", size=TEXT_SIZE, linespacing=1.1)

    def bars(self, axes: Axes, lengths: Any, colours: str | Sequence[str]) -> None:
        """A bar for each row, from zero. A missing length has none."""
        outlines = [
            [(0, middle - BAR / 2), (length, middle - BAR / 2), (length, middle + BAR / 2), (0, middle + BAR / 2)]
            for middle, length in zip(self.middles, np.nan_to_num(lengths), strict=True)
        ]
        bars = PolyCollection(outlines, facecolors=colours, linewidths=0)
        bars.sticky_edges.x.append(0)
        axes.add_collection(bars)
        axes.autoscale_view(scaley=False)


@dataclass(frozen=True)
class Panels:
    """A grid of panels with the same rows, each under its label."""

    rows: Rows
    labels: Sequence[str]
    width: float
    columns: int

    @classmethod
    def fitted(cls, names: Sequence[str], labels: Sequence[str], panel_width: float, width: str | None) -> Self:
        """Unless the user chose a width, it is a column's if that leaves the figure short enough."""
        if width is None:
            in_a_column = cls.fitted(names, labels, panel_width, "column")
            is_short = in_a_column.size[1] + USUAL_FRAME <= TALLEST_IN_A_COLUMN
            return in_a_column if is_short else cls.fitted(names, labels, panel_width, "page")

        figure_width = WIDTHS[width]
        rows = Rows.of(names, NAMES_WIDTH[figure_width])
        room = figure_width - rows.width - EDGE
        for least_width in panel_width, NARROWEST_PANEL:  # Panels are squeezed only if the page is too short.
            grid_rows = math.ceil(len(labels) / max(room // least_width, 1))
            panels = cls(rows, labels, figure_width, math.ceil(len(labels) / grid_rows))
            if panels.size[1] + USUAL_FRAME <= TALLEST or width == "column":
                break
        return panels

    @property
    def size(self) -> tuple[float, float]:
        label_height = max(map(height_of, self._wrapped_labels()))
        return self.width, self._grid_rows() * (self.rows.height + AXIS_HEIGHT + label_height)

    def add_to(self, figure: Figure, numbers_width: float = 0) -> list[Axes]:
        """`numbers_width` is kept free between the names and the first panel."""
        grid = figure.add_gridspec(self._grid_rows(), self.columns, wspace=0.06)
        panels = []
        for place, label in enumerate(self._wrapped_labels()):
            axes = figure.add_subplot(grid[place])
            axes.set_title(label, size=TEXT_SIZE, y=1, pad=3)
            axes.locator_params(axis="x", nbins=max(int((self._panel_width() - numbers_width) / TICK_SPACING), 1))
            self.rows.set_axis(axes)
            self.rows.rule(axes)
            if place % self.columns == 0:
                self.rows.write(axes, self.rows.names, numbers_width)
            panels.append(axes)
        return panels

    def _grid_rows(self) -> int:
        return math.ceil(len(self.labels) / self.columns)

    def _panel_width(self) -> float:
        return (self.width - self.rows.width - EDGE) / self.columns - EDGE

    def _wrapped_labels(self) -> list[str]:
        return [wrapped(label, max(self._panel_width() - EDGE, NARROWEST_PANEL)) for label in self.labels]
