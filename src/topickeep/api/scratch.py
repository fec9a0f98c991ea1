"""A folder for a caller's data in memory, which the readers take as files."""

import json
import logging
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.store import paid


class Scratch(logging.Filter):
    """Messages call each of its files by what the caller gave, since the caller never saw the file."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.labels: dict[Path, str] = {}

    def write(self, label: str, records: Iterable[Mapping[str, Any]]) -> Path:
        path = self.folder / f"{len(self.labels)}.jsonl"
        self.labels[path] = label
        with path.open("w") as file:
            file.writelines(f"{json.dumps(record, default=_plain)}\n" for record in records)
        return path

    def relabelled(self, message: str) -> str:
        for path, label in self.labels.items():
            message = message.replace(f"{path}, line", f"{label}, row").replace(str(path), label)
        return message

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg = self.relabelled(str(record.msg))
        return True


@contextmanager
def scratch_folder() -> Iterator[Scratch]:
    """For the length of one call, whose paid answers outlast it if it fails."""
    with tempfile.TemporaryDirectory(prefix="topickeep-") as folder, paid.kept_until_done():
        scratch = Scratch(Path(folder))
        log.addFilter(scratch)
        try:
            yield scratch
        except InputError as error:
            raise type(error)(scratch.relabelled(str(error))) from None
        finally:
            log.removeFilter(scratch)


def _plain(value: Any) -> Any:
    if str(value) == "<NA>":  # how pandas prints a missing text
        return None
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Iterable) else str(value)
