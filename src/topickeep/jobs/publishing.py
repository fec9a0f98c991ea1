"""Make the results folder hold what the study asks for, and nothing that an earlier study left there."""

import json
import shutil
import tempfile
import time
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.jobs.job import find_stored, flat
from topickeep.jobs.workspace import Plan
from topickeep.store.digests import digest
from topickeep.store.entries import Entry

LISTING = "logs/published.json"  # the files that we put there. All others are the user's, and are never touched.
ASIDE = ".outdated"


class Stored(NamedTuple):
    path: Path
    digest: str


class Changes(NamedTuple):
    """What the results folder needs, by the files' paths under it."""

    to_copy: dict[str, Stored]
    to_move_aside: list[str]
    current: list[str]


def changes(plan: Plan, entries: Mapping[str, Entry]) -> Changes:
    results = Path(plan.results)
    makers = {output: job for job in plan.jobs for output in flat(job.outputs)}
    available = {}
    for name, output in plan.published.items():
        if entry := entries.get(makers[output].id):
            file = Path(output).name
            available[name] = Stored(entry.folder / file, entry.manifest["files"][file])
    current = [name for name, stored in available.items() if _holds(results / name, stored)]
    ours = {*_published_earlier(plan), *plan.published}
    return Changes(
        to_copy={name: stored for name, stored in available.items() if name not in current},
        to_move_aside=sorted(name for name in ours - available.keys() if (results / name).is_file()),
        current=current,
    )


def publish(plan: Plan) -> None:
    """It asks the store afresh, so what the jobs did or did not do cannot put a wrong file among the results."""
    entries = find_stored(plan.jobs, Path(plan.store))
    for job in plan.jobs:
        if job.id in plan.wanted and job.id not in entries:
            raise InputError(f"{job.title}: its result or its inputs changed during the run. Start the workflow again.")
    publish_stored(plan, entries)


def publish_stored(plan: Plan, entries: Mapping[str, Entry]) -> None:
    """Publish those results that are stored. The old versions of the others are moved aside."""
    results = Path(plan.results)
    needed = changes(plan, entries)
    _move_aside(results, needed.to_move_aside)
    (results / LISTING).parent.mkdir(parents=True, exist_ok=True)
    (results / LISTING).write_text(json.dumps(sorted([*needed.current, *needed.to_copy]), indent=0))
    for name, stored in needed.to_copy.items():
        _copy(stored, results / name)


def _holds(path: Path, stored: Stored) -> bool:
    return path.is_file() and digest(path) == stored.digest


def _published_earlier(plan: Plan) -> list[str]:
    """Without a listing, they are known by their names, at the top or in a dataset's folder."""
    results = Path(plan.results)
    try:
        return list(json.loads((results / LISTING).read_bytes()))
    except (FileNotFoundError, ValueError):
        names = [path.relative_to(results) for pattern in plan.result_patterns for path in results.glob(pattern)]
        datasets = {path.parent.name for path in results.glob("*/leaderboard.csv")}
        datasets.update(Path(name).parts[0] for name in plan.published)
        return [str(name) for name in names if len(name.parts) == 1 or name.parts[0] in datasets]


def _move_aside(results: Path, names: list[str]) -> None:
    if not names:
        return
    (results / ASIDE).mkdir(exist_ok=True)
    aside = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M%S-"), dir=results / ASIDE))
    shutil.copymode(results, aside)
    for name in names:
        (aside / name).parent.mkdir(parents=True, exist_ok=True)
        (results / name).replace(aside / name)
        for folder in Path(name).parents[:-1]:
            if not any((results / folder).iterdir()):
                (results / folder).rmdir()
    log.warning(f"{len(names):,} file(s) from an earlier study, such as {names[0]}, were moved to {aside}.")


def _copy(stored: Stored, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f".{uuid.uuid4().hex}")
    try:
        shutil.copyfile(stored.path, part)
        if not _holds(part, stored):
            raise InputError(f"{stored.path} was damaged during the run. Start the workflow again.")
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)
