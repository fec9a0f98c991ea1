"""Do one job: find its result in the store, or call its stage and store what that writes."""

import errno
import importlib
import inspect
import os
import resource
import shutil
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.core.extras import explaining_missing
from topickeep.core.progress import log
from topickeep.devices import device
from topickeep.jobs.cards import claim_card
from topickeep.jobs.job import Call, Job, Paths, flat
from topickeep.jobs.watching import Watch
from topickeep.jobs.workspace import follow, link_outputs, linked_contents
from topickeep.stages import Outputs
from topickeep.store import entries, paid, params
from topickeep.store.entries import MANIFEST, UNFINISHED, Entry
from topickeep.store.journal import Journals
from topickeep.store.locks import lock
from topickeep.text.language import reading_in


def run(job: Job, call: Call | None, store: Path) -> None:
    contents = linked_contents(flat(job.inputs))
    inputs = _by_name(job.inputs, follow)
    folder = job.folder(store, contents)
    is_forced = bool(call and call.forced)
    entry = None if is_forced else _usable(folder)
    if entry:
        log.info("its result is in the store already.")
    elif call is None:
        raise InputError(f"{folder} was removed from the store during the run. Start the workflow again.")
    else:
        with _only_maker(store, folder) as scratch:
            entry = None if is_forced else _usable(folder)  # the job that we waited for may have made it
            entry = entry or _make(job, call, store, folder, scratch, inputs, job.input_parts(contents))
    link_outputs(job, entry)


def _usable(folder: Path) -> Entry | None:
    entry = Entry.open(folder)
    return entry if entry and not entry.flaw(thoroughly=True) else None


@contextmanager
def _only_maker(store: Path, folder: Path) -> Iterator[Path]:
    """Wait for any other job that is making this entry. The folder that is yielded outlives a job that fails."""
    scratch = store / UNFINISHED / folder.name.rpartition("-")[2]
    try:
        entries.join_group(store)
        held = lock(scratch / "lock")
        if not held:
            log.info("waiting for another job that is doing the same work.")
            held = lock(scratch / "lock", wait=True)
        folder.parent.mkdir(exist_ok=True)
        if not os.access(folder.parent, os.W_OK):  # found out now, before any work is done
            raise PermissionError(errno.EACCES, None, folder.parent)
    except OSError as error:
        if error.errno not in {errno.EACCES, errno.EROFS}:
            raise
        advice = f"Have its owner run `chmod -R g+rwX {store}`, or set `store` to a folder of your own."
        raise InputError(f"{error.filename} cannot be written. {advice}") from None
    assert held, "we waited for it"
    with held:
        yield scratch
        shutil.rmtree(scratch, ignore_errors=True)


def _make(
    job: Job, call: Call, store: Path, folder: Path, scratch: Path, inputs: dict[str, Any], input_parts: dict[str, str]
) -> Entry:
    with ExitStack() as stack:
        if call.gpu and (card := claim_card()):
            stack.enter_context(card)
        started = time.monotonic()
        _use_private_temporary_folder(call, stack)
        watch = Watch(call)
        watch.start()
        facts = {"title": job.title, "device": device() if call.gpu else "cpu", "host": socket.gethostname()}
        journals = Journals(store, job.name, call.identity, call.forced, watch.loaded)
        draft = stack.enter_context(entries.draft(store))
        try:
            with paid.kept_by(journals.open_paid):
                _call_stage(job, call, draft, inputs, {"scratch": scratch, "journals": journals})
        finally:
            _check_files(watch, journals)
        watch.check_code()
        for journal in journals.opened:
            journal.finish()
        return entries.commit(
            draft,
            folder,
            facts
            | {
                "seconds": round(time.monotonic() - started, 2),
                "memory_mb": _peak_megabytes(),
                "parts": call.parts | input_parts,
                "loaded": watch.loaded,
                "journals": [journal.folder.name for journal in journals.opened],
            },
        )


def _use_private_temporary_folder(call: Call, stack: ExitStack) -> None:
    """Code that a library generates there is not taken for the user's.

    numba renews its cache only when a function's own file changes, so the user's functions are compiled afresh.
    """
    tempfile.tempdir = stack.enter_context(tempfile.TemporaryDirectory(prefix="topickeep-", ignore_cleanup_errors=True))
    if any(name.partition(".")[0] != "topickeep" for name in call.code.modules):
        os.environ["NUMBA_CACHE_DIR"] = tempfile.tempdir
        if "numba" in sys.modules:
            sys.modules["numba"].config.CACHE_DIR = tempfile.tempdir


def _call_stage(job: Job, call: Call, draft: Path, inputs: dict[str, Any], on_request: Mapping[str, Any]) -> None:
    def in_draft(output: str) -> Path:
        return draft if Path(output).name == MANIFEST else draft / Path(output).name

    with explaining_missing(), reading_in(call.language):
        arguments = {name: params.decode(value) for name, value in call.params.items()} | inputs
        stage = importlib.import_module(call.module)
        accepted = inspect.signature(stage.run).parameters
        arguments |= {name: value for name, value in on_request.items() if name in accepted}
        stage.run(Outputs(**_by_name(job.outputs, in_draft)), **arguments)
    for output in flat(job.outputs):
        if not in_draft(output).exists():
            raise InputError(f"{call.module} did not write {Path(output).name}, which its rule lists as an output.")


def _check_files(watch: Watch, journals: Journals) -> None:
    """A file may be read at any time, so nothing that the job made can be trusted once one has changed."""
    try:
        watch.check_files()
    except InputError:
        for journal in journals.opened:
            journal.retract()
        raise


def _by_name(paths: Paths, place: Callable[[str], Path]) -> dict[str, Any]:
    return {name: place(value) if isinstance(value, str) else list(map(place, value)) for name, value in paths.items()}


def _peak_megabytes() -> int:
    bytes_a_unit = 1 if sys.platform == "darwin" else 2**10
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_a_unit / 2**20)
