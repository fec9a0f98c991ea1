"""The rows of a user's Parquet file, gzipped or not."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.io.files.decoding import byte_blocks, check_bytes_not_html
from topickeep.io.files.limits import Allowance

BATCH = 16  # rows


def rows(path: Path) -> Iterator[tuple[str, Any]]:
    """Each row with its place."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    check_bytes_not_html(next(byte_blocks(path), b""), path)
    size_on_disk = path.stat().st_size
    allowance = Allowance(path, size_on_disk)
    number = 0
    try:
        source = pa.BufferReader(b"".join(byte_blocks(path))) if path.suffix.lower() == ".gz" else path
        with pq.ParquetFile(source) as file:
            row_groups = map(file.metadata.row_group, range(file.num_row_groups))
            declared_size = sum(row_group.total_byte_size for row_group in row_groups)
            Allowance(path, size_on_disk).spend(declared_size)
            for batch in file.iter_batches(BATCH, use_threads=False):
                # A value that repeats is stored only once, so the rows can be far larger than the file declares.
                allowance.spend(batch.nbytes)
                for row in batch.to_pylist():
                    number += 1
                    yield f"row {number}", row
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{path}: is not a whole Parquet file: {error}") from error
