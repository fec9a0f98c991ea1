"""Results kept one by one as they are made, so that a crash or a longer dataset costs only what is missing.

A journal is a folder with a file for each job that added to it. A line holds a checksum, a key and a JSON value.
"""

import contextlib
import json
import os
import time
import uuid
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from topickeep.core.progress import log
from topickeep.store import code
from topickeep.store.digests import digest, digest_of
from topickeep.store.entries import KEY_LENGTH, MANIFEST, content_of

T = TypeVar("T")
JOURNALS = "journal"
LOADED = b"loaded"  # in place of a key: the code that the job had loaded by then, beyond what the journal's key covers
FINISHED, FORCING = ".txt", ".forcing"  # the suffixes of its files
SECONDS_BETWEEN_SYNCS = 10


@dataclass
class Journals:
    """What a job needs in order to open its journal."""

    store: Path
    name: str
    identity: str  # the digest of the plug-in's options and code
    forced: str  # the run that forces this job, if one does
    loaded: dict[str, str]  # grows as the job runs
    opened: list["Journal"] = field(default_factory=list)

    def open(self, *facts: Any) -> "Journal":
        """`facts` are whatever else decides every item's value. A path among them counts by its content."""
        key = digest_of([self.identity, list(map(self.known_by, facts))])[:KEY_LENGTH]
        self.opened.append(Journal(self.store / JOURNALS / f"{self.name}-{key}", self.forced, self.loaded))
        return self.opened[-1]

    def open_paid(self, seller: list[str]) -> "Journal":
        """For a server's answers, which neither the plug-in's options nor its code decide."""
        key = digest_of(seller)[:KEY_LENGTH]
        self.opened.append(Journal(self.store / JOURNALS / f"{self.name}-{key}", self.forced, loaded={}))
        return self.opened[-1]

    @staticmethod
    def known_by(fact: Any) -> Any:
        if not isinstance(fact, Path):
            return fact
        is_stored = (fact / MANIFEST).exists() or fact.with_name(MANIFEST).exists()
        return content_of(fact) if is_stored else digest(fact)


class Journal:
    def __init__(self, folder: Path, forced: str, loaded: dict[str, str]) -> None:
        self.folder = folder
        self.loaded = loaded
        self.values: dict[bytes, bytes] = {}
        self.keys_by_file: dict[Path, list[bytes]] = {}
        # Files are numbered, and a later one overrides an earlier one. A forced job sees only its own run's.
        # What a forced job makes counts for other runs only once it is done, or old and new values would mix.
        files = sorted(folder.glob("[0-9]*"))
        for path in files:
            if forced in path.name and (forced or path.suffix == FINISHED):
                self._read(path)
        last_number = int(files[-1].name.partition("-")[0]) if files else 0
        name = f"{last_number + 1:06}-{forced}-{uuid.uuid4().hex[:8]}"
        self.own_file = folder / f"{name}{FORCING if forced else FINISHED}"
        self.kept_keys: set[bytes] = set()  # those that earlier jobs made for this one

    def fill(
        self, items: Sequence[T], identify: Callable[[T], Any], make: Callable[[list[T]], Iterable[Any]]
    ) -> list[Any]:
        """Every item's value, as JSON gives it back. `make` gets the items that have none, and yields theirs."""
        keys = [digest_of(identify(item)).encode() for item in items]
        missing = {key: item for key, item in zip(keys, items, strict=True) if key not in self.values}
        self.kept_keys.update(key for key in keys if key not in missing)
        if 0 < len(missing) < len(items):
            log.info(f"{len(items) - len(missing):,} of {len(items):,} are kept from earlier work.")
        if missing:
            self._append(zip(missing, make(list(missing.values())), strict=True))
        return [json.loads(self.values[key]) for key in keys]

    def get(self, key: str) -> Any:
        """The value under a digest, or None. With `add`, this is for values that arrive in any order."""
        if key.encode() not in self.values:
            return None
        self.kept_keys.add(key.encode())
        return json.loads(self.values[key.encode()])

    def add(self, key: str, value: Any) -> None:
        self._append([(key.encode(), value)])

    def discard_used(self) -> None:
        """Forget what this job added, and each earlier file of which it used every value."""
        self.retract()
        for path, keys in self.keys_by_file.items():
            if self.kept_keys.issuperset(keys):
                path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # Other files remain.
            self.folder.rmdir()

    def finish(self) -> None:
        """Let a forced job's values stand, with those that its earlier attempts made."""
        if self.own_file.suffix == FORCING:
            self._append((key, json.loads(self.values[key])) for key in sorted(self.kept_keys))
            self.own_file = self.own_file.rename(self.own_file.with_suffix(FINISHED))

    def retract(self) -> None:
        """Forget what this job added."""
        self.own_file.unlink(missing_ok=True)

    def _append(self, made: Iterable[tuple[bytes, Any]]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        files_noted = 0
        last_sync = time.monotonic()
        with self.own_file.open("ab") as file:
            for key, value in made:
                if len(self.loaded) > files_noted:
                    files_noted = len(self.loaded)
                    file.write(_line(LOADED, json.dumps(self.loaded).encode()))
                self.values[key] = json.dumps(value).encode()
                file.write(_line(key, self.values[key]))
                file.flush()
                if time.monotonic() - last_sync > SECONDS_BETWEEN_SYNCS:
                    os.fsync(file.fileno())
                    last_sync = time.monotonic()

    def _read(self, path: Path) -> None:
        """Up to a line that is damaged or cut short, or to one whose code has changed since."""
        self.keys_by_file[path] = []
        with path.open("rb") as file:
            for line in file:
                _, _, record = line.rstrip(b"\n").partition(b" ")
                key, _, value = record.partition(b" ")
                if line != _line(key, value):
                    return
                if key != LOADED:
                    self.values[key] = value
                    self.keys_by_file[path].append(key)
                    continue
                loaded = json.loads(value)
                if any(code.file_digest(name) != sha for name, sha in loaded.items()):
                    return
                self.loaded.update(loaded)


def _line(key: bytes, value: bytes) -> bytes:
    record = b"%s %s" % (key, value)
    return b"%08x %s\n" % (zlib.crc32(record), record)
