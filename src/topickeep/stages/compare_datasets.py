"""Datasets side by side, by scores relative to each one's own controls."""

from pathlib import Path

from topickeep.analysis.relative import differences
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.report.findings import across_datasets


def run(out: Path, datasets: dict[str, Path]) -> None:
    table = differences({name: read_csv(folder / "relative.csv") for name, folder in datasets.items()})
    write_csv(out / "datasets.csv", table)
    opening, *sentences = across_datasets(table)
    lines = ["# Datasets side by side", "", opening, "", *(f"- {sentence}" for sentence in sentences), ""]
    (out / "datasets.md").write_text("\n".join(lines), encoding="utf-8")
