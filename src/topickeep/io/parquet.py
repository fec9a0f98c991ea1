"""Parquet files with a declared schema and a format version."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster, Listing

FORMAT_VERSION = 1
SHARD_ROWS = 256  # in a row group of a file that is read in shards
TEXT = pa.string()
TEXTS = pa.list_(TEXT)


def schema(**columns: pa.DataType) -> pa.Schema:
    return pa.schema(columns, metadata={"topickeep.format": str(FORMAT_VERSION)})


CLUSTERS = schema(
    id=TEXT, documents=TEXTS, references=TEXTS, title=TEXT, category=TEXT, aspects=TEXTS, earlier_documents=TEXTS
)
ROSTER = schema(id=TEXT, in_limit=pa.bool_(), listed_documents=pa.int64(), documents=pa.int64())
MARKUP = schema(markup=TEXT, count=pa.int64())
EXPLANATIONS = schema(id=TEXT, sentence=TEXT, why=TEXT, aspects=TEXTS)
DROPPED = schema(id=TEXT, words=TEXT, sentence=TEXT)
MEASURES = schema(id=TEXT, metric=TEXT, value=pa.float64())
SUMMARIES = schema(id=TEXT, summary=TEXT)


def write(
    path: Path, layout: pa.Schema, columns: Mapping[str, Any] | pa.Table, row_group_size: int | None = None
) -> None:
    pq.write_table(
        pa.table({name: columns[name] for name in layout.names}, layout),
        path,
        row_group_size=row_group_size,
        compression="zstd",
    )


def write_rows(path: Path, layout: pa.Schema, rows: Collection[Sequence[Any]]) -> None:
    write(path, layout, {name: [row[place] for row in rows] for place, name in enumerate(layout.names)})


def check_version(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}, from a newer topickeep. Upgrade to open it.")


def read(path: Path, *columns: str) -> pa.Table:
    return read_shard(path, columns)


def read_shard(path: Path, columns: Sequence[str], shard: int = 0, shards: int = 1, batch: int = 1) -> pa.Table:
    """One of `shards` consecutive parts, each of whole batches. Only its row groups are read."""
    with pq.ParquetFile(path) as file:
        check_version(path, int((file.schema_arrow.metadata or {}).get(b"topickeep.format", FORMAT_VERSION)))
        batches = -(-file.metadata.num_rows // batch)
        start, stop = (batches * part // shards * batch for part in (shard, shard + 1))
        bounds = [0, *accumulate(file.metadata.row_group(group).num_rows for group in range(file.num_row_groups))]
        groups = [group for group, (first, last) in enumerate(pairwise(bounds)) if first < stop and last > start]
        table = file.read_row_groups(groups, list(columns) or None, use_threads=False)
        return table.slice(start - bounds[groups[0]], stop - start) if groups else table


def stacked(folders: Mapping[str, Path], name: str) -> pa.Table:
    """Each system's file of that name, one below the other, after a column `system`."""
    parts = {system: read(folder / name) for system, folder in folders.items()}
    named = (part.add_column(0, "system", pa.repeat(system, len(part))) for system, part in parts.items())
    return pa.concat_tables(named).combine_chunks()


def write_clusters(folder: Path, clusters: Iterable[Cluster]) -> None:
    rows = list(clusters)
    columns = {name: [getattr(row, name) for row in rows] for name in CLUSTERS.names}
    write(folder / "clusters.parquet", CLUSTERS, columns, SHARD_ROWS)


def read_clusters(folder: Path, *shard: int) -> list[Cluster]:
    return [Cluster(**row) for row in read_shard(folder / "clusters.parquet", (), *shard).to_pylist()]


def read_ids(folder: Path) -> list[str]:
    ids: list[str] = read(folder / "clusters.parquet", "id")["id"].to_pylist()
    return ids


def read_roster(folder: Path) -> list[Listing]:
    return [Listing(**row) for row in read(folder / "roster.parquet").to_pylist()]


def read_flagged(folder: Path | None) -> set[str]:
    """The clusters that hold a flagged document."""
    return set(read(folder / "flags.parquet", "id")["id"].to_pylist()) if folder else set()


def write_markup(folder: Path, removed: Counter[str]) -> None:
    write_rows(folder / "markup.parquet", MARKUP, sorted(removed.items()))


def read_markup(folder: Path) -> Counter[str]:
    return sum(
        (Counter({row["markup"]: row["count"]}) for row in read(folder / "markup.parquet").to_pylist()), Counter()
    )


def write_summaries(folder: Path, summaries: Mapping[str, str]) -> None:
    write_rows(folder / "summaries.parquet", SUMMARIES, summaries.items())


def read_summaries(folder: Path) -> dict[str, str]:
    table = read(folder / "summaries.parquet")
    return dict(zip(table["id"].to_pylist(), table["summary"].to_pylist(), strict=True))
