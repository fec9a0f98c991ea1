"""One dataset's results for reading and for a paper: findings, methods, and tables as CSV and LaTeX."""

from pathlib import Path
from typing import Any

from topickeep.io.result_csv import read_tables, write_csv
from topickeep.report import findings, latex, methods, overview
from topickeep.report.main_table import main_table
from topickeep.stages import Outputs


def run(output: Outputs, tables: list[Path], about: dict[str, Any]) -> None:
    results = read_tables(tables)
    paragraph = methods.paragraph(results, about)
    write_csv(output.table, overview.wide(results, about))
    write_csv(output.options, about["swept"], ["system", "run", "option", "value"])
    output.findings.write_text(findings.page(results, about), encoding="utf-8")
    output.methods.write_text(f"{paragraph}\n", encoding="utf-8")
    output.latex_methods.write_text(latex.paragraph(paragraph), encoding="utf-8")
    shown = overview.for_reading(results, about)
    for path in output.latex_tables:
        if path.stem.startswith("leaderboard"):
            text = main_table(results, about, unflagged=path.stem.endswith("unflagged"))
        else:
            table = shown[path.stem]
            text = latex.table(table.cells, table.caption, label=f"tab:{about['dataset']}-{path.stem}")
        path.write_text(text, encoding="utf-8")
