"""The report, for all the datasets."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from topickeep.io.result_csv import read_csv, read_tables
from topickeep.report import page
from topickeep.report.datasets import across_datasets
from topickeep.stages import Outputs


def run(
    output: Outputs,
    tables: list[Path],
    figures: list[Path],
    explorers: list[Path],
    templates: Path,
    about: list[dict[str, Any]],
    captions: dict[str, str],
    compared: Sequence[Path] = (),
) -> None:
    """`tables` and `figures` hold the first file of every dataset, then the second of every dataset, and so on."""
    sections = []
    for number, facts in enumerate(about):
        results = read_tables(tables[number :: len(about)])
        images = {path.stem: path for path in figures[number :: len(about)]}
        explorer = json.loads(explorers[number].read_text())
        sections.append(page.section(results, facts, images, explorer))
    across = {}
    if compared:
        differences, pairs = map(read_csv, compared)
        across = across_datasets(differences, pairs, about[0]["rank_by"])
    output.page.write_text(page.render(templates, sections, captions, across), encoding="utf-8")
