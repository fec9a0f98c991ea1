"""A table in any format as records with named fields."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.io.files import csv_rows, field_name, json_values, suffix
from topickeep.io.files.decoding import byte_blocks, check_not_html
from topickeep.io.files.limits import Allowance, counted

Records = Iterator[tuple[str, dict[str, Any]]]


def read_records(path: Path, columns: Sequence[str]) -> Records:
    """Each record with its place and with lower-case keys. A CSV's header is the row with one of `columns`."""
    rows: Iterator[tuple[str, Any]]
    if suffix(path) in {".csv", ".tsv"}:
        rows = csv_rows.rows(path, columns)
    else:
        rows = _parquet(path) if suffix(path) == ".parquet" else json_values.values(path)
    for where, record in counted(path, rows):
        place = f"{path}, {where}"
        if not isinstance(record, dict):
            raise InputError(f"{place}: expected a record with named fields, found {str(record)[:40]!r}.")
        fields = {field_name(key): value for key, value in record.items()}
        if len(fields) < len(record) and (
            twice := [name for name in columns if [*map(field_name, record)].count(name) > 1]
        ):
            raise InputError(f"{place}: has the field '{twice[0]}' twice, in different spellings.")
        yield place, fields


def read_id(place: str, record: dict[str, Any]) -> str:
    """A record's id as text: 7, 7.0 and "7" are one id."""
    value = record.get("id")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, str | int) or not str(value).strip() or re.search("[\ud800-\udfff]", str(value)):
        raise InputError(f"{place}: needs an 'id' that is a text or a whole number, not {value!a}.")
    return re.sub(r"^(\d+)\.0$", r"\1", str(value).strip())


def _parquet(path: Path) -> Iterator[tuple[str, Any]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    check_not_html(next(byte_blocks(path), b"")[:500].decode(errors="replace"), path)
    number, allowance = 0, Allowance(path, path.stat().st_size)
    try:
        with pq.ParquetFile(pa.BufferReader(b"".join(byte_blocks(path))) if path.suffix == ".gz" else path) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            Allowance(path, path.stat().st_size).spend(sum(group.total_byte_size for group in groups))
            for batch in file.iter_batches(16, use_threads=False):  # a value that repeats is stored only once
                allowance.spend(batch.nbytes)
                for row in batch.to_pylist():
                    yield f"row {(number := number + 1)}", row
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{path}: is not a whole Parquet file: {error}") from error
