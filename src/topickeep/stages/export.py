"""One dataset's results for reading and for a paper: findings, methods, and tables as CSV and LaTeX."""

from pathlib import Path
from typing import Any

from topickeep.io.result_csv import read_csv, write_csv
from topickeep.report import findings, latex, methods, overview


def run(out: Path, tables: dict[str, Path], about: dict[str, Any]) -> None:
    results = {name: read_csv(folder / f"{name}.csv") for name, folder in tables.items()}
    paragraph = methods.paragraph(results, about)
    write_csv(out / "table.csv", overview.wide(results, about["controls"]))
    texts = {
        "findings.md": findings.page(results, about),
        "methods.md": f"{paragraph}\n",
        "methods.tex": f"{latex.escape(paragraph)}\n",
        **{f"{name}.tex": latex.table(*shown) for name, shown in overview.for_reading(results, about).items()},
    }
    for name, text in texts.items():
        (out / name).write_text(text, encoding="utf-8")
