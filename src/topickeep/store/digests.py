"""The SHA-256 of a file's or a folder's content."""

import contextlib
import hashlib
import os
import time
from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.io.files import visible

REMEMBERED = Path(".snakemake/topickeep/digests")
WORTH_REMEMBERING = 2**24  # bytes
SETTLED = 5  # seconds; a file changed just now could change again within one tick of its clock


def digest(path: Path) -> str:
    if path.is_dir():
        listing = [(entry.name, digest(entry)) for entry in visible(path) if entry.name != "__pycache__"]
        return hashlib.sha256(ascii(listing).encode()).hexdigest()
    try:
        status = path.stat()
        if status.st_size < WORTH_REMEMBERING or time.time() - status.st_ctime < SETTLED:
            return _read(path)
        # Anyone can set a file's modification time back, but not its change time.
        facts = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        memo = REMEMBERED / "-".join(map(str, facts))
        if memo.exists() and len(known := memo.read_text()) == 64:
            return known
        found = _read(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    with contextlib.suppress(OSError):
        REMEMBERED.mkdir(parents=True, exist_ok=True)
        memo.write_text(found)
    return found


def size(path: Path) -> int:
    """Bytes of text, roughly: compressed files count four times."""
    if path.is_dir():
        return sum(map(size, visible(path)))
    return os.path.getsize(path) * (4 if path.suffix.lower() in {".gz", ".parquet"} else 1)


def _read(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
