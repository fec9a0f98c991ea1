"""One dataset's results for reading and for a paper: findings, methods, and tables as CSV and LaTeX."""

from pathlib import Path
from typing import Any

from topickeep.io.result_csv import read_tables, write_csv
from topickeep.report import findings, latex, methods, overview
from topickeep.stages import Outputs


def run(output: Outputs, tables: list[Path], about: dict[str, Any]) -> None:
    results = read_tables(tables)
    paragraph = methods.paragraph(results, about)
    write_csv(output.table, overview.wide(results, about))
    write_csv(output.options, about["swept"], ["system", "run", "option", "value"])
    output.findings.write_text(findings.page(results, about), encoding="utf-8")
    output.methods.write_text(f"{paragraph}\n", encoding="utf-8")
    output.latex_methods.write_text(f"{latex.escape(paragraph)}\n", encoding="utf-8")
    shown = overview.for_reading(results, about)
    for path in output.latex_tables:
        path.write_text(latex.table(*shown[path.stem]), encoding="utf-8")
