"""The steps before a summarizer or a metric, in this process."""

from collections.abc import Callable, Sequence
from pathlib import Path

from topickeep.core.workload import Step, Workload
from topickeep.store import code, entries, params
from topickeep.store.digests import digest_of
from topickeep.store.entries import KEY_LENGTH, Entry
from topickeep.text.annotation.packages import user_cache


def run_steps(steps: Sequence[Step], work_for: Callable[[Step, list[Path]], Workload], temporary: Path) -> list[Path]:
    """The folder that each step filled. `work_for` gets a step and the folders of those before it.

    Downloads and converted models stay in the user's cache. Nothing made from the user's texts does.
    """
    folders: list[Path] = []
    for number, step in enumerate(steps):
        work = work_for(step, folders)
        if step.rule == "train":
            folder = temporary / f"step-{number}"
            folder.mkdir(parents=True)
            step.train(work, folder)
        else:
            folder = _cached(step, work)
        folders.append(folder)
    return folders


def _cached(step: Step, work: Workload) -> Path:
    """A download is known by its name and revision alone."""
    store = user_cache() / "store"
    parts = params.parts({"step": params.encode(step)})
    if step.rule != "fetch_model":
        parts |= code.fingerprint(frozenset([type(step).__module__])).parts()
    key = digest_of([parts, work.model and entries.content_of(work.model)])[:KEY_LENGTH]
    folder = store / step.rule / f"model-{key}"
    entry = Entry.open(folder)
    if entry is None or entry.flaw():
        with entries.draft(store) as draft:
            step.train(work, draft)
            entries.commit(draft, folder, {"title": step.rule, "seconds": "", "memory_mb": ""})
    return folder
