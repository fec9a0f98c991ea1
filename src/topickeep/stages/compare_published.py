"""Our means beside the figures that a paper published."""

from pathlib import Path

import pandas as pd

from topickeep.io.result_csv import read_csv, write_csv
from topickeep.report import latex

BE_NOTE = " BE is over spaCy's parses, and is not comparable with NIST's."


def run(out: Path, leaderboards: dict[str, Path], figures: dict[str, dict[str, dict[str, float]]]) -> None:
    rows = [
        (metric, dataset, system, value)
        for dataset, systems in figures.items()
        for system, values in systems.items()
        for metric, value in values.items()
    ]
    ours = pd.concat(read_csv(folder / "leaderboard.csv").assign(dataset=name) for name, folder in leaderboards.items())
    table = pd.DataFrame(rows, columns=["metric", "dataset", "system", "published"])
    table = table.merge(ours.drop(columns=["rank_from", "rank_to"]), how="left").sort_values("metric", kind="stable")
    write_csv(out / "published.csv", table)
    cells = table.pivot(index=["metric", "dataset"], columns="system", values=["mean", "published"])
    cells = cells.swaplevel(axis=1).sort_index(axis=1).map(lambda value: "" if pd.isna(value) else f"{value:.5f}")
    cells.columns = [system if kind == "mean" else f"{system}, published" for system, kind in cells.columns]
    caption = "Our means beside the published figures." + (BE_NOTE if table.metric.str.match("be(_|$)").any() else "")
    (out / "published.tex").write_text(latex.table(cells.reset_index(), caption), encoding="utf-8")
