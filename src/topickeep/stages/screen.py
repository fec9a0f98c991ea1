"""Flag duplicate and boilerplate documents, and drop them if the user asks."""

import shutil
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from topickeep.core.errors import InputError
from topickeep.io import parquet
from topickeep.text.screening import screen

LAYOUT = parquet.schema(id=parquet.TEXT, document=pa.int64(), flag=parquet.TEXT, opening=parquet.TEXT)


def run(out: Path, clusters: Path, drop: bool) -> None:
    found = parquet.read_clusters(clusters)
    rows, kept = [], []
    for cluster, flags in zip(found, screen([cluster.documents for cluster in found]), strict=True):
        texts = list(zip(cluster.documents, flags, strict=True))
        rows += [(cluster.id, n, flag, " ".join(text[:100].split())) for n, (text, flag) in enumerate(texts, 1) if flag]
        if documents := [text for text, flag in texts if not flag]:
            kept.append(replace(cluster, documents=documents))
    parquet.write_rows(out / "flags.parquet", LAYOUT, rows)
    if drop:
        if not kept:
            raise InputError("every document is flagged, so `drop_flagged` leaves nothing.")
        parquet.write_clusters(out, kept)
        shutil.copy(clusters / "roster.parquet", out)
