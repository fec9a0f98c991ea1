"""Our means beside the figures that a paper published."""

from pathlib import Path

import pandas as pd

from topickeep.io.result_csv import read_csv, write_csv
from topickeep.report import latex
from topickeep.stages import Outputs

CAPTION = "Our means beside the published figures."
HEADINGS = {"mean": "Ours", "published": "Published"}
BE_NOTE = " BE is over spaCy's parses, and is not comparable with NIST's."


def run(output: Outputs, leaderboards: list[Path], figures: dict[str, dict[str, dict[str, float]]]) -> None:
    """`figures` are by dataset, system and metric."""
    rows = [
        (metric, dataset, system, value)
        for dataset, by_system in figures.items()
        for system, by_metric in by_system.items()
        for metric, value in by_metric.items()
    ]
    published = pd.DataFrame(rows, columns=["metric", "dataset", "system", "published"])
    boards = [read_csv(path).assign(dataset=dataset) for dataset, path in zip(figures, leaderboards, strict=True)]
    ours = pd.concat(boards).drop(columns=["rank_from", "rank_to"])
    table = published.merge(ours, how="left").sort_values("metric", kind="stable")
    write_csv(output.table, table)
    caption = CAPTION + (BE_NOTE if table.metric.str.match("be(_|$)").any() else "")
    output.latex.write_text(latex.table(_side_by_side(table), caption, "tab:published"), encoding="utf-8")


def _side_by_side(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each metric and dataset, and two columns for each system."""
    cells = table.pivot(index=["metric", "dataset"], columns="system", values=["mean", "published"])
    cells = cells.swaplevel(axis=1).sort_index(axis=1)
    cells = cells.map(lambda value: "" if pd.isna(value) else f"{value:.5f}")
    cells.columns = pd.Index([(system, HEADINGS[kind]) for system, kind in cells.columns], tupleize_cols=False)
    return cells.rename_axis(["Metric", "Dataset"]).reset_index()
