"""Every system's summaries in one table, the reasons given for them, and the clusters that were left out."""

from pathlib import Path

from topickeep.io import parquet
from topickeep.io.clusters import read_ids, read_roster
from topickeep.io.result_csv import write_csv
from topickeep.io.summaries import read_reasons, read_summaries
from topickeep.stages import Outputs

LAYOUT = parquet.schema(system=parquet.TEXT, id=parquet.TEXT, summary=parquet.TEXT)


def run(output: Outputs, clusters: Path, roster: Path, summaries: list[Path], systems: list[str]) -> None:
    ids = dict.fromkeys(read_ids(clusters))
    skipped = [
        ("", listing.id, "all its documents are flagged" if listing.documents else "the cluster has no text")
        for listing in read_roster(roster)
        if listing.in_limit and listing.id not in ids
    ]
    rows, explanations = [], []
    for system, path in zip(systems, summaries, strict=True):
        texts = read_summaries(path)
        rows += [(system, cluster_id, text) for cluster_id, text in texts.items()]
        if texts:
            skipped += [(system, cluster_id, "no summary") for cluster_id in ids if cluster_id not in texts]
        for cluster_id, reason in read_reasons(path):
            explanations.append((system, cluster_id, reason.sentence, reason.why, "; ".join(reason.aspects)))
    parquet.write_rows(output.summaries, LAYOUT, rows)
    write_csv(output.skipped, skipped, ["system", "id", "reason"])
    write_csv(output.explanations, explanations, ["system", "id", "sentence", "why", "aspects"])
