"""One job's result in the store. An entry is whole if, and only if, its manifest is there."""

import contextlib
import json
import os
import shutil
import stat
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from topickeep.core.errors import InputError
from topickeep.store import code
from topickeep.store.digests import digest, digest_of, table_digest

MANIFEST = "job.json"  # as the name of a rule's output, it stands for the entry's whole folder
UNFINISHED = "unfinished"
KEY_LENGTH = 16


@dataclass(frozen=True)
class Entry:
    folder: Path
    manifest: dict[str, Any]

    @classmethod
    def open(cls, folder: Path) -> Self | None:
        try:
            return cls(folder, json.loads((folder / MANIFEST).read_bytes()))
        except (FileNotFoundError, ValueError):
            return None

    def content(self, name: str) -> str:
        """The digest by which later keys know one of its files, or the whole folder."""
        contents: dict[str, str] = self.manifest["contents"]
        return digest_of(contents) if name == MANIFEST else contents[name]

    def flaw(self, thoroughly: bool = False) -> str | None:
        """Why it can no longer be used. Clusters purge old files from scratch space, and disks cut files short."""
        for name, size in self.manifest["sizes"].items():
            path = self.folder / name
            if not path.exists():
                return f"its stored file {name} is gone"
            if path.stat().st_size != size or (thoroughly and digest(path) != self.manifest["files"][name]):
                return f"its stored file {name} is damaged"
        for path, sha in self.manifest["loaded"].items():
            if code.file_digest(path) != sha:
                return f"{path}, which it loaded while it ran, has changed"
        return None


def content_of(stored: Path) -> str:
    """The same digest, for the path of an entry or of a file in one."""
    folder, name = (stored, MANIFEST) if stored.is_dir() else (stored.parent, stored.name)
    entry = Entry.open(folder)
    if entry is None:
        raise InputError(f"{folder} was removed from the store during the run. Start the workflow again.")
    return entry.content(name)


def join_group(store: Path) -> None:
    """Give the store's group the rights to this process's new files that it has to the store's own folder."""
    store.mkdir(parents=True, exist_ok=True)
    mask = os.umask(0o077)
    if store.stat().st_mode & stat.S_IWGRP:
        mask &= ~stat.S_IRWXG
    os.umask(mask)


@contextlib.contextmanager
def draft(store: Path) -> Iterator[Path]:
    """A private folder on the store's file system, so that its files can be renamed into an entry."""
    folder = store / UNFINISHED / uuid.uuid4().hex
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def commit(draft: Path, folder: Path, facts: dict[str, Any]) -> Entry:
    """Move finished files into their entry, the manifest last.

    Another study may be reading the entry, so files that are already right are left alone.
    """
    paths = {str(path.relative_to(draft)): path for path in sorted(draft.rglob("*")) if path.is_file()}
    files = {name: digest(path) for name, path in paths.items()}
    contents = {name: table_digest(path) if path.suffix == ".parquet" else files[name] for name, path in paths.items()}
    sizes = {name: path.stat().st_size for name, path in paths.items()}
    manifest = {"files": files, "contents": contents, "sizes": sizes, "loaded": {}, **facts}
    (draft / MANIFEST).write_text(json.dumps(manifest, indent=1))

    changed = [name for name in files if not (folder / name).exists() or digest(folder / name) != files[name]]
    for name in [*changed, MANIFEST]:
        with (draft / name).open("rb") as file:
            os.fsync(file.fileno())  # a full disk or a quota may show only now
    earlier = Entry.open(folder)
    if earlier and earlier.manifest["files"] != files:
        (folder / MANIFEST).unlink(missing_ok=True)
        for name in earlier.manifest["files"].keys() - files.keys():
            (folder / name).unlink(missing_ok=True)
    for name in [*changed, MANIFEST]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        os.replace(draft / name, folder / name)
    return Entry(folder, manifest)
