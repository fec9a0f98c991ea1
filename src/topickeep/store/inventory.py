"""What a store holds, and removing what is no longer used."""

import re
import shutil
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topickeep.store.entries import MANIFEST, UNFINISHED, Entry
from topickeep.store.journal import JOURNALS

LIST_ENTRIES = "TOPICKEEP_LIST_ENTRIES"  # an environment variable: a file in which a run lists the work that it uses
KEYED = re.compile(r".+-[0-9a-f]{16}")
SCRATCH = re.compile(r"[0-9a-f]{16,32}")
ABANDONED_SECONDS = 7 * 24 * 3600  # a running job's folder may stay untouched until the job ends


@dataclass(frozen=True)
class Item:
    path: str  # under the store
    size: int
    modified: float
    manifest: dict[str, Any] | None  # None for a journal, and for the remains of a job that has not finished

    @property
    def name(self) -> str:
        """Its readable part, which is that of the method, the metric or the format."""
        return Path(self.path).name.rpartition("-")[0]

    @property
    def is_journal(self) -> bool:
        return self.path.startswith(f"{JOURNALS}/")


def holdings(store: Path) -> list[Item]:
    """Only folders named as the store names them, so that pointing at the wrong folder endangers nothing."""
    items = []
    for folder in sorted(store.glob("*/*/")):
        pattern = SCRATCH if folder.parent.name == UNFINISHED else KEYED
        if pattern.fullmatch(folder.name) and not folder.is_symlink():
            files = [path.stat() for path in folder.rglob("*") if path.is_file()]
            size = sum(file.st_size for file in files)
            modified = max(file.st_mtime for file in [folder.stat(), *files])
            entry = Entry.open(folder)
            items.append(Item(str(folder.relative_to(store)), size, modified, entry.manifest if entry else None))
    return items


def unused(store: Path, used: Collection[str], undecided: Collection[tuple[str, str]]) -> list[Item]:
    """All but the `used` entries and their journals.

    A job that has yet to run may turn out to need any work of its rule and name. `undecided` lists those.
    """
    items = holdings(store)
    undecided_names = {name for _, name in undecided}
    journals = {name for item in items if item.path in used for name in (item.manifest or {}).get("journals", [])}

    def is_kept(item: Item) -> bool:
        if item.is_journal:
            return Path(item.path).name in journals or item.name in undecided_names
        if item.manifest is None:
            return time.time() - item.modified < ABANDONED_SECONDS
        return item.path in used or (Path(item.path).parent.name, item.name) in undecided

    return [item for item in items if not is_kept(item)]


def remove(store: Path, item: Item) -> None:
    """The manifest goes first, so that an interrupted removal leaves nothing that passes for whole."""
    (store / item.path / MANIFEST).unlink(missing_ok=True)
    shutil.rmtree(store / item.path)
