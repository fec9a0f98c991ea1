"""Run some of a plan's jobs in this process, without Snakemake, in a folder that is thrown away."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.stages import runner
from topickeep.store import entries, keys
from topickeep.store.keys import Entry
from topickeep.text.annotation.packages import user_cache
from topickeep.workflow.jobs import Plan


@contextmanager
def workspace() -> Iterator[Path]:
    keys.forget()  # a file may have changed since the last call
    with tempfile.TemporaryDirectory(prefix="topickeep-") as folder:
        try:
            yield Path(folder)
        except InputError as error:
            raise InputError(str(error).replace(f"{folder}/", "")) from None


def execute(plan: Plan, entry: Entry | str, store: Path) -> Path:
    """The entry's folder. Downloads and converted models stay in the user's cache; nothing of the user's texts does."""
    job, folder = plan.jobs[str(entry)], store / str(entry)
    if not folder.exists():
        for name in job.inputs():
            execute(plan, name, store)
        folder.parent.mkdir(parents=True, exist_ok=True)
        if job.entry.stage == "download" or job.entry.name.endswith((".fetch_model", ".convert")):
            kept = user_cache() / "store"
            if not entries.is_intact(kept / str(entry)):
                runner.run(job.described(kept))
            folder.symlink_to(kept / str(entry))
        else:
            folder.mkdir()
            runner.perform(job.described(store), folder)
    return folder
