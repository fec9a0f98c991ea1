"""Every system's summaries in one table, the reasons given for them, and the clusters that were left out."""

from pathlib import Path

from topickeep.io import parquet
from topickeep.io.result_csv import write_csv


def run(out: Path, clusters: Path, systems: dict[str, Path]) -> None:
    kept = dict.fromkeys(parquet.read_ids(clusters))
    skipped = [
        ("", row.id, "all its documents are flagged" if row.documents else "the cluster has no text")
        for row in parquet.read_roster(clusters)
        if row.in_limit and row.id not in kept
    ]
    for name, folder in systems.items():
        if written := set(parquet.read(folder / "summaries.parquet", "id")["id"].to_pylist()):
            skipped += [(name, key, "no summary") for key in kept if key not in written]
    write_csv(out / "skipped.csv", skipped, ["system", "id", "reason"])
    summaries = parquet.stacked(systems, "summaries.parquet")
    parquet.write(out / "summaries.parquet", summaries.schema, summaries)
    reasons = parquet.stacked(systems, "explanations.parquet").to_pandas()
    write_csv(out / "explanations.csv", reasons.assign(aspects=reasons.aspects.map("; ".join)))
