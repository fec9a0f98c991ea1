"""Pass each warning on once, however many jobs give it."""

from collections import Counter
from collections.abc import Iterable

from topickeep.jobs.status import MOST_OF_A_KIND
from topickeep.workflow.display.tally import Task

MOST_IN_A_RUN = 8  # of one kind. Each shard of each system may give it in other words.


class Notices:
    def __init__(self) -> None:
        self.texts: set[str] = set()
        self.by_kind: Counter[str] = Counter()
        self.by_kind_and_piece: Counter[tuple[str, str]] = Counter()
        self.held_back = 0

    def of_job(self, task: Task) -> list[str]:
        """The lines to show for its warnings that are new."""
        shown = [text for kind, text in task.status.warnings if self.admit(kind, text, task.piece)]
        return [f"Warning: {task.piece}: {text}" for text in shown]

    def admit(self, kind: str, text: str, piece: str = "") -> bool:
        if text in self.texts:
            return False
        self.texts.add(text)
        if self.by_kind[kind] == MOST_IN_A_RUN or self.by_kind_and_piece[kind, piece] == MOST_OF_A_KIND:
            self.held_back += 1
            return False
        self.by_kind[kind] += 1
        self.by_kind_and_piece[kind, piece] += 1
        return True

    def count_held_back(self, tasks: Iterable[Task]) -> int:
        return self.held_back + sum(task.status.more_warnings for task in tasks)
