"""The report, for all the datasets."""

import json
from pathlib import Path
from typing import Any

from topickeep.io.result_csv import read_csv, read_tables
from topickeep.report import findings, page
from topickeep.stages import Outputs


def run(
    output: Outputs,
    tables: list[Path],
    figures: list[Path],
    explorers: list[Path],
    templates: Path,
    about: list[dict[str, Any]],
    captions: dict[str, str],
    compared: Path | None = None,
) -> None:
    """`tables` and `figures` hold the first file of every dataset, then the second of every dataset, and so on."""
    sections = []
    for number, facts in enumerate(about):
        results = read_tables(tables[number :: len(about)])
        images = {path.stem: path for path in figures[number :: len(about)]}
        explorer = json.loads(explorers[number].read_text())
        sections.append(page.section(results, facts, images, explorer))
    across = findings.across_datasets(read_csv(compared)) if compared else []
    output.page.write_text(page.render(templates, sections, captions, across), encoding="utf-8")
