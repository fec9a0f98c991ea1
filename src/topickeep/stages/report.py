"""The report, for all the datasets."""

import json
from pathlib import Path
from typing import Any

from topickeep.io.result_csv import read_csv
from topickeep.report import findings, page


def run(out: Path, templates: Path, datasets: list[dict[str, Any]], compared: Path | None) -> None:
    sections = [
        page.section(
            {name: read_csv(folder / f"{name}.csv") for name, folder in dataset["tables"].items()},
            dataset["about"],
            {name: folder / f"{name}.png" for name, folder in dataset["figures"].items()},
            json.loads((dataset["explorer"] / "explorer.json").read_text()),
        )
        for dataset in datasets
    ]
    across = findings.across_datasets(read_csv(compared / "datasets.csv")) if compared else []
    (out / "report.html").write_text(page.render(templates, sections, across), encoding="utf-8")
