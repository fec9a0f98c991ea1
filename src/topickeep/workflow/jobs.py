"""The jobs of a study, each known by the key of its result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from topickeep.store import keys
from topickeep.store.keys import Entry
from topickeep.text.language import ENGLISH
from topickeep.workflow.costs import Needs


@dataclass(frozen=True)
class Job:
    entry: Entry
    title: str
    arguments: Any
    unkeyed: Any  # arguments that cannot change the result
    needs: Needs
    language: str  # in its key by way of the dataset that it follows from

    def inputs(self) -> list[str]:
        return list(dict.fromkeys(keys.tagged([self.arguments, self.unkeyed], "$entry")))

    def described(self, store: Path) -> dict[str, Any]:
        """All that the job's own process needs, as JSON."""
        place = {"store": str(store), "stage": self.entry.stage, "entry": str(self.entry), "title": self.title}
        return place | {
            "arguments": self.arguments,
            "unkeyed": self.unkeyed,
            "gpu": self.needs.gpu,
            "language": self.language,
        }


@dataclass
class Plan:
    jobs: dict[str, Job] = field(default_factory=dict)
    results: dict[str, tuple[Entry, str]] = field(default_factory=dict)  # by path under results/: entry and file

    def add(
        self,
        stage: str,
        title: str,
        name: str,
        needs: Needs,
        unkeyed: Mapping[str, Any] | None = None,
        /,
        **arguments: Any,
    ) -> Entry:
        """Plan `stages/<stage>.py`. `name` is part of the entry's path, so only `title` may hold the user's labels."""
        encoded, other = keys.encode(arguments), keys.encode(unkeyed or {})
        entry = Entry(stage, name, keys.key(stage, encoded))
        before = (self.jobs[name].language for name in keys.tagged([encoded, other], "$entry"))
        given = [getattr(arguments.get("dataset"), "language", None), *before]
        language = next((code for code in given if code not in {None, ENGLISH}), ENGLISH)
        self.jobs.setdefault(str(entry), Job(entry, title, encoded, other, needs, str(language)))
        return entry

    def publish(self, folder: str, entry: Entry, *files: str) -> None:
        self.results |= {str(Path(folder, file)): (entry, file) for file in files}
