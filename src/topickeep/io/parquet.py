"""Parquet files with a declared schema and a format version."""

from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from topickeep.core.errors import InputError

FORMAT_VERSION = 1
SHARD_ROWS = 256  # in a row group of a file that is read in shards
TEXT = pa.string()
TEXTS = pa.list_(TEXT)


class Shard(NamedTuple):
    """One of `shards` consecutive parts of a table, each made of whole batches."""

    number: int = 1  # from 1
    shards: int = 1
    batch: int = 1

    def bounds(self, rows: int) -> tuple[int, int]:
        batches = -(-rows // self.batch)
        start = batches * (self.number - 1) // self.shards * self.batch
        stop = batches * self.number // self.shards * self.batch
        return start, stop


WHOLE = Shard()


def schema(**columns: pa.DataType) -> pa.Schema:
    return pa.schema(columns, metadata={"topickeep.format": str(FORMAT_VERSION)})


def write(
    path: Path, layout: pa.Schema, columns: Mapping[str, Any] | pa.Table, row_group_size: int | None = None
) -> None:
    table = pa.table({name: columns[name] for name in layout.names}, layout)
    pq.write_table(table, path, row_group_size=row_group_size, compression="zstd")


def write_rows(
    path: Path, layout: pa.Schema, rows: Collection[Sequence[Any]], row_group_size: int | None = None
) -> None:
    columns = {name: [row[place] for row in rows] for place, name in enumerate(layout.names)}
    write(path, layout, columns, row_group_size)


def concatenate(path: Path, parts: Sequence[Path]) -> None:
    """Write the rows of those files, one file after the other, so that they can be read in shards."""
    table = pa.concat_tables(map(read, parts)).combine_chunks()
    write(path, table.schema, table, SHARD_ROWS)


def check_version(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}, from a newer topickeep. Upgrade to open it.")


def read(path: Path, *columns: str, shard: Shard = WHOLE) -> pa.Table:
    """Those columns, or all. Of a shard, only its own row groups are read."""
    with pq.ParquetFile(path) as file:
        notes = file.schema_arrow.metadata or {}
        check_version(path, int(notes.get(b"topickeep.format", FORMAT_VERSION)))
        start, stop = shard.bounds(file.metadata.num_rows)
        group_sizes = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
        group_starts = [0, *accumulate(group_sizes)]
        groups = [group for group, (first, last) in enumerate(pairwise(group_starts)) if first < stop and last > start]
        table = file.read_row_groups(groups, list(columns) or None, use_threads=False)
    return table.slice(start - group_starts[groups[0]], stop - start) if groups else table


def read_column(path: Path, column: str, shard: Shard = WHOLE) -> list[Any]:
    values: list[Any] = read(path, column, shard=shard)[column].to_pylist()
    return values
