"""Datasets side by side, by scores relative to each one's own controls."""

from pathlib import Path

from topickeep.analysis.relative import differences
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.report.findings import across_datasets
from topickeep.stages import Outputs


def run(output: Outputs, relative: list[Path], datasets: list[str]) -> None:
    table = differences(dict(zip(datasets, map(read_csv, relative), strict=True)))
    write_csv(output.table, table)
    opening, *sentences = across_datasets(table)
    lines = ["# Datasets side by side", "", opening, "", *(f"- {sentence}" for sentence in sentences), ""]
    output.text.write_text("\n".join(lines), encoding="utf-8")
