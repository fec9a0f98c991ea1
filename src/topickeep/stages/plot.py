"""Draw one figure from result tables, as PNG and PDF."""

from pathlib import Path
from types import ModuleType
from typing import Any

from topickeep.io.result_csv import read_csv
from topickeep.report.figures import drawing


def run(out: Path, figure: ModuleType, tables: dict[str, Path], **about: Any) -> None:
    with drawing(out / figure.__name__.rpartition(".")[2]) as canvas:
        figure.draw(canvas, **{name: read_csv(folder / f"{name}.csv") for name, folder in tables.items()}, **about)
