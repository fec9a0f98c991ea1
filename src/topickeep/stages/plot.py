"""Draw figures from result tables, as PNG, PDF and SVG."""

import json
from itertools import zip_longest
from pathlib import Path
from types import ModuleType
from typing import Any

from topickeep.io.result_csv import read_tables
from topickeep.report.figures._canvas import drawn, save
from topickeep.stages import Outputs


def run(output: Outputs, tables: list[Path], figures: list[ModuleType], about: dict[str, Any]) -> None:
    """A loss curve has neither an SVG nor settings. Those let a user draw a dataset's figures again."""
    results = read_tables(tables)
    for figure, *paths in zip_longest(figures, output.png, output.pdf, getattr(output, "svg", [])):
        save(drawn(figure, results, about), *paths)
    if hasattr(output, "settings"):
        output.settings.write_text(json.dumps(about, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
