"""Run one job, and store its result under the key that the plan expects."""

import importlib
import inspect
import os
import resource
import shutil
import socket
import sys
import time
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.core.extras import explaining_missing
from topickeep.devices import device
from topickeep.store import entries, keys
from topickeep.text.language import reading_in


def run(job: dict[str, Any]) -> None:
    store, folder, started = Path(job["store"]), Path(job["store"], job["entry"]), time.time()
    _check_key(job)
    inputs = {name: entries.files(store / name) for name in keys.tagged([job["arguments"], job["unkeyed"]], "$entry")}
    if _done_meanwhile(folder, inputs):
        return
    facts = {"title": job["title"], "device": device() if job["gpu"] else "cpu", "host": socket.gethostname()}
    with entries.scratch(store) as work:
        perform(job, work)
        _check_key(job)  # files are read, and some modules imported, long after the start
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        costs = {"seconds": round(time.time() - started, 2), "memory_mb": round(memory), "finished": time.time()}
        if not _done_meanwhile(folder, inputs):
            entries.commit(work, folder, facts | costs | {"inputs": inputs})
            shutil.rmtree(_checkpoints(job), ignore_errors=True)


def perform(job: dict[str, Any], out: Path) -> None:
    """Call the job's stage, which writes to `out`."""
    store = Path(job["store"])
    with explaining_missing(), reading_in(job["language"]):
        arguments = keys.decode(job["arguments"], store) | keys.decode(job["unkeyed"], store)
        stage = importlib.import_module(f"topickeep.stages.{job['stage']}")
        if "scratch" in inspect.signature(stage.run).parameters:
            arguments["scratch"] = _checkpoints(job)
        stage.run(out, **arguments)


def _checkpoints(job: dict[str, Any]) -> Path:
    return Path(job["store"], entries.UNFINISHED, job["entry"].rpartition("-")[2])


def _done_meanwhile(folder: Path, inputs: dict[str, Any]) -> bool:
    """Whether another study, or a job left by a killed run, has stored this result since the workflow started."""
    found, started = entries.manifest(folder), float(os.getenv(entries.RUN_STARTED, "inf"))
    return bool(found and found["finished"] > started and found["inputs"] == inputs)


def _check_key(job: dict[str, Any]) -> None:
    keys.forget()
    if not job["entry"].endswith(keys.key(job["stage"], job["arguments"])):
        raise InputError(entries.CHANGED)
