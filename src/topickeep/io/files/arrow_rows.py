"""The rows of an Arrow stream, which is how Hugging Face's `save_to_disk` and its cache keep a table."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.io.files.limits import Allowance


def rows(path: Path) -> Iterator[tuple[str, Any]]:
    """Each row with its place."""
    import pyarrow as pa

    allowance = Allowance(path, path.stat().st_size)
    number = 0
    try:
        with pa.input_stream(path) as file:
            for batch in pa.ipc.open_stream(file):
                allowance.spend(batch.nbytes)
                for row in batch.to_pylist():
                    number += 1
                    yield f"row {number}", row
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{path}: is not a whole Arrow stream: {error}") from error
