"""The SHA-256 of values, files and folders."""

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.io.files import visible

REMEMBERED = Path(".snakemake/topickeep/digests")
WORTH_REMEMBERING = 2**24  # bytes
SETTLED = 5  # seconds; a file changed just now could change again within one tick of its clock
COMPRESSION = 4  # roughly how much text a compressed byte holds


def digest_of(value: Any) -> str:
    """Of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def digest(path: Path, ignores: Callable[[Path], bool] = lambda path: False) -> str:
    """Of a file's bytes, or of the names and bytes of a folder's files."""
    if path.is_dir():
        counted = [entry for entry in visible(path) if entry.name != "__pycache__" and not ignores(entry)]
        return digest_of([(entry.name, digest(entry, ignores)) for entry in counted])
    try:
        status = path.stat()
        if status.st_size < WORTH_REMEMBERING or time.time() - status.st_ctime < SETTLED:
            return _read(path)
        return _remembered(path, status)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error


def table_digest(path: Path) -> str:
    """Of the values in a Parquet file. Its bytes would differ between versions of Arrow."""
    import pyarrow.parquet as pq

    with pq.ParquetFile(path) as file:
        notes = file.schema_arrow.metadata or {}
        sha = hashlib.sha256(ascii([file.schema_arrow.names, sorted(notes.items())]).encode())
        for group in range(file.num_row_groups):
            for batch in file.read_row_group(group, use_threads=False).combine_chunks().to_batches():
                sha.update(batch.serialize())
    return sha.hexdigest()


def text_size(path: Path) -> int:
    """Bytes of text, roughly."""
    if path.is_dir():
        return sum(map(text_size, visible(path)))
    is_compressed = path.suffix.lower() in {".gz", ".parquet"}
    return os.path.getsize(path) * (COMPRESSION if is_compressed else 1)


def _remembered(path: Path, status: os.stat_result) -> str:
    """A large file is read once. Anyone can set its modification time back, but not its change time."""
    identity = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    memo = REMEMBERED / "-".join(map(str, identity))
    if memo.exists() and len(memo.read_text()) == 64:
        return memo.read_text()
    sha = _read(path)
    with contextlib.suppress(OSError):
        REMEMBERED.mkdir(parents=True, exist_ok=True)
        memo.write_text(sha)
    return sha


def _read(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
