"""A job as its rule describes it, and the place in the store that follows from that."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topickeep.store.code import Fingerprint
from topickeep.store.digests import digest_of
from topickeep.store.entries import KEY_LENGTH, Entry

Paths = dict[str, str | list[str]]  # a rule's inputs or outputs, by name


def flat(paths: Paths) -> Iterator[str]:
    for value in paths.values():
        yield from [value] if isinstance(value, str) else value


@dataclass(frozen=True)
class Job:
    title: str  # for people; only this may hold the user's labels
    family: str  # its rule, and its folder in the store
    name: str  # the readable part of its entry's name
    recipe: str  # the digest of all that decides its result, other than its inputs
    inputs: Paths
    outputs: Paths

    @property
    def id(self) -> str:
        return digest_of(next(flat(self.outputs)))[:KEY_LENGTH]

    def input_parts(self, contents: Mapping[str, str]) -> dict[str, str]:
        """`contents` has the digest of each file that it reads."""
        return {
            f"its input `{name}`": digest_of([contents[path] for path in flat({name: paths})])
            for name, paths in self.inputs.items()
        }

    def folder(self, store: Path, contents: Mapping[str, str]) -> Path:
        key = digest_of([self.recipe, self.input_parts(contents)])[:KEY_LENGTH]
        return store / self.family / f"{self.name}-{key}"


@dataclass(frozen=True)
class Call:
    """How to do a job whose result is not stored."""

    module: str  # its stage
    params: dict[str, Any]  # encoded
    language: str
    gpu: bool
    parts: dict[str, str]  # those of the job's recipe, each under a name that people can read
    param_parts: dict[str, str]  # as they were when the run began
    code: Fingerprint  # likewise
    identity: str  # the digest of its plug-in's options and code, for its journal
    forced: str  # the run that forces it, or nothing


def find_stored(jobs: Iterable[Job], store: Path, thoroughly: bool = False) -> dict[str, Entry]:
    """The entry of each job whose result is stored, by id. A job must come after those that it reads from."""
    contents: dict[str, str] = {}
    entries = {}
    for job in jobs:
        if all(path in contents for path in flat(job.inputs)):
            entry = Entry.open(job.folder(store, contents))
            if entry and not entry.flaw(thoroughly):
                entries[job.id] = entry
                contents |= output_contents(job, entry)
    return entries


def output_contents(job: Job, entry: Entry) -> dict[str, str]:
    return {path: entry.content(Path(path).name) for path in flat(job.outputs)}
