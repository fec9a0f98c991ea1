"""The folder in which Snakemake sees a study's files.

Each file there is a link into the store. Before a run, the folder is emptied, and the outputs of every job whose result
is stored are linked. A job is therefore due exactly when its outputs are missing, whatever any clock says.
"""

import json
import os
import shutil
import uuid
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from topickeep.jobs.job import Call, Job, flat
from topickeep.store.code import Fingerprint, Module
from topickeep.store.entries import MANIFEST, Entry, content_of


@dataclass(frozen=True)
class Plan:
    """What a run's own process tells its jobs."""

    store: str
    results: str
    jobs: list[Job]  # each after those that it reads from
    wanted: list[str]  # the ids of those that this run's targets need
    published: dict[str, str]  # for each file under `results`, the output that it is a copy of
    result_patterns: list[str]  # the files that any study could publish, as glob patterns

    @classmethod
    def load(cls, path: Path) -> Self:
        fields = json.loads(path.read_bytes())
        return cls(**fields | {"jobs": [Job(**job) for job in fields["jobs"]]})

    def save(self, path: Path) -> None:
        _write_json(path, asdict(self))


@dataclass(frozen=True)
class Workspace:
    folder: Path

    @property
    def plan_file(self) -> Path:
        return self.folder / "jobs/plan.json"

    @property
    def receipt(self) -> Path:
        """It is there once the results folder holds what the study asks for, and nothing else."""
        return self.folder / "published"

    @property
    def outdated(self) -> Path:
        """It is missing at the start of a run that must publish."""
        return self.folder / "outdated/results"

    @property
    def ready(self) -> Path:
        """It is missing until every job before `publish` is done."""
        return self.folder / "results_ready/all"

    def note(self, job: Job) -> Path:
        """It is there from a job's start until it succeeds, and says what went wrong."""
        return self.folder / f"jobs/{job.id}.txt"

    def status(self, job: Job | None) -> Path:
        """Where a job says how it is doing. None stands for `publish`."""
        return self.folder / f"jobs/{job.id if job else 'publish'}.status"

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def save_call(self, job: Job, call: Call) -> None:
        _write_json(self.folder / f"jobs/{job.id}.json", vars(call))

    def load_call(self, job: Job) -> Call | None:
        """None for a job whose result was stored when the run began."""
        path = self.folder / f"jobs/{job.id}.json"
        if not path.exists():
            return None
        fields = json.loads(path.read_bytes())
        modules, libraries = fields.pop("code")
        code = Fingerprint({name: Module(*module) for name, module in modules.items()}, libraries)
        return Call(**fields, code=code)


def link_outputs(job: Job, entry: Entry) -> None:
    for output in map(Path, flat(job.outputs)):
        output.parent.mkdir(parents=True, exist_ok=True)
        output.unlink(missing_ok=True)
        output.symlink_to(entry.folder.absolute() / output.name)


def follow(link: str) -> Path:
    """The stored file that an input stands for, or the stored folder."""
    target = Path(os.readlink(link))
    return target.parent if target.name == MANIFEST else target


def linked_contents(links: Iterable[str]) -> dict[str, str]:
    return {link: content_of(follow(link)) for link in links}


def _write_json(path: Path, value: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(uuid.uuid4().hex)
    part.write_text(json.dumps(value))
    part.replace(path)
