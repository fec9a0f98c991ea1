"""Draw figures from result tables, as PNG and PDF."""

import inspect
from pathlib import Path
from types import ModuleType
from typing import Any

from topickeep.io.result_csv import read_tables
from topickeep.report.figures import drawing
from topickeep.stages import Outputs


def run(output: Outputs, tables: list[Path], figures: list[ModuleType], about: dict[str, Any]) -> None:
    """A figure's `draw` gets the tables that it declares, and those facts of `about` that it has a parameter for."""
    results = read_tables(tables)
    for figure, png in zip(figures, output.png, strict=True):
        parameters = inspect.signature(figure.draw).parameters
        facts = {name: fact for name, fact in about.items() if name in parameters}
        with drawing(png.with_suffix("")) as canvas:
            figure.draw(canvas, **facts | {name: results[name] for name in figure.TABLES})
