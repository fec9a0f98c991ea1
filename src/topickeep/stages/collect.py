"""Every system's summaries in one table; the reasons given for them, what they dropped, and the clusters left out."""

from pathlib import Path

import pyarrow as pa

from topickeep import tables
from topickeep.sheets import write_csv


def run(out: Path, clusters: Path, systems: dict[str, Path], scores: dict[str, Path]) -> None:
    kept = dict.fromkeys(tables.read_ids(clusters))
    skipped = [
        ("", row.id, "all its documents are flagged" if row.documents else "the cluster has no text")
        for row in tables.read_roster(clusters)
        if row.in_limit and row.id not in kept
    ]
    for name, folder in systems.items():
        if written := set(tables.read(folder / "summaries.parquet", "id")["id"].to_pylist()):
            skipped += [(name, key, "no summary") for key in kept if key not in written]
    write_csv(out / "skipped.csv", skipped, ["system", "id", "reason"])
    for file, folders in {"summaries.parquet": systems, "dropped.parquet": scores}.items():
        table = _stacked(folders, file)
        tables.write(out / file, table.schema, table)
    reasons = _stacked(systems, "explanations.parquet").to_pandas()
    write_csv(out / "explanations.csv", reasons.assign(aspects=reasons.aspects.map("; ".join)))


def _stacked(folders: dict[str, Path], file: str) -> pa.Table:
    parts = {name: tables.read(folder / file) for name, folder in folders.items()}
    named = (part.add_column(0, "system", pa.repeat(name, len(part))) for name, part in parts.items())
    return pa.concat_tables(named).combine_chunks()
