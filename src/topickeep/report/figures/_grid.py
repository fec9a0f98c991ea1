"""A coloured grid with a row for each topic and a column for each system."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from topickeep.report.figures._fonts import LINE, TEXT_SIZE, inches, wrapped
from topickeep.report.figures._frame import EDGE
from topickeep.report.figures._rows import Rows

# Sizes are in inches.
TOPICS_WIDTH = 1.9
SHORTEST_NAMES = 0.9
SCALE_HEIGHT = 0.55


def topic_rows(topics: pd.DataFrame) -> Rows:
    return Rows.of([f"{row.label} {row.topic:\N{FIGURE SPACE}>2}" for row in topics.itertuples()], TOPICS_WIDTH, 0)


@dataclass(frozen=True)
class Grid:
    rows: Rows
    names: list[str]  # the systems', wrapped to stand upright under their columns
    width: float
    cell_width: float

    @classmethod
    def of(cls, topics: pd.DataFrame, systems: Sequence[str], width: float) -> Self:
        rows = topic_rows(topics)
        cell_width = (width - rows.width - EDGE) / len(systems)
        lines = max(int(cell_width / LINE), 1)
        length = SHORTEST_NAMES
        while max(wrapped(system, length).count("\n") for system in systems) >= lines:
            length += 0.2
        return cls(rows, [wrapped(system, length) for system in systems], width, cell_width)

    @property
    def size(self) -> tuple[float, float]:
        return self.width, self.rows.height + max(map(inches, self.names)) + SCALE_HEIGHT + EDGE

    def draw(self, figure: Figure, values: Any, scale_label: str, **colours: Any) -> Axes:
        """`values` are topics x systems. The colour scale stands above them."""
        places = figure.add_gridspec(2, height_ratios=[0.08, self.rows.height])
        scale_axes = figure.add_subplot(places[0])
        axes: Axes = figure.add_subplot(places[1])
        columns = np.arange(len(self.names) + 1)
        mesh = axes.pcolormesh(columns, self.rows.edges, values, edgecolors="white", linewidth=0.4, **colours)
        mesh.set_clip_on(False)
        self.rows.set_axis(axes)
        self.rows.write(axes, self.rows.names)
        axes.set_xticks(columns[:-1] + 0.5, self.names, rotation=90, multialignment="right", linespacing=1.1)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        scale = figure.colorbar(mesh, cax=scale_axes, orientation="horizontal", ticklocation="top")
        scale.set_label(wrapped(scale_label, self.width - self.rows.width - EDGE), size=TEXT_SIZE)
        return axes
