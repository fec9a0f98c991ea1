"""How long the rest of a run will take. Time in a cluster's queue cannot be foreseen, and is left out."""

import time
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from topickeep.workflow.display.tally import Task
from topickeep.workflow.graph import with_downstream

QUICK_SECONDS = 10
PRIOR_SECONDS = 10  # The pace starts as if so much work had gone as estimated, so that no first job decides it.
OVERDUE_SHARE = 0.25  # A job that has outlasted its estimate, and counts nothing, is given so much of its time again.


class Forecast:
    def __init__(self, tasks: Sequence[Task], slots: int, keeps_going: bool) -> None:
        """`tasks` lists each after those that it reads from, and `slots` of them can run at once."""
        self.tasks = {task.node.job.id: task for task in tasks if task.node}
        self.nodes = {task.node.job.id: task.node for task in tasks if task.node}
        self.estimates = {job_id: node.needs.seconds for job_id, node in self.nodes.items()}
        self.slots = slots
        self.keeps_going = keeps_going

    def seconds_left(self) -> float:
        """The longest chain of jobs, or all the work shared among the slots if that takes longer."""
        remaining = self._remaining()
        ends: dict[str, float] = {}
        for job_id, seconds in remaining.items():
            start = max((ends.get(node.job.id, 0) for node in self.nodes[job_id].upstream), default=0)
            ends[job_id] = start + seconds
        return max([*ends.values(), sum(remaining.values()) / self.slots])

    def _remaining(self) -> dict[str, float]:
        """A job goes by its own count, else by the other shards of its work, else by its estimate at the run's pace."""
        now = time.monotonic()
        paces = {is_quick: self._pace(is_quick) for is_quick in (True, False)}
        counted: dict[str, float] = {}
        durations_by_piece: dict[str, list[float]] = defaultdict(list)
        for job_id, task in self.tasks.items():
            if task.state == "done":
                durations_by_piece[task.piece].append(task.seconds)
            elif task.state == "running" and task.status.progress:
                seconds = task.status.progress.seconds_left(now - task.counted_at)
                if seconds is not None:
                    counted[job_id] = seconds
                    durations_by_piece[task.piece].append(now - task.started_at + seconds)

        shard_seconds = {piece: fmean(durations) for piece, durations in durations_by_piece.items()}
        given_up = self._given_up()
        remaining = {}
        for job_id, task in self.tasks.items():
            if task.state != "done" and job_id not in given_up:
                estimate = self.estimates[job_id]
                expected = shard_seconds.get(task.piece, paces[estimate < QUICK_SECONDS] * estimate)
                spent = now - task.started_at if task.state == "running" else 0
                remaining[job_id] = counted.get(job_id, max(expected - spent, OVERDUE_SHARE * spent))
        return remaining

    def _given_up(self) -> set[str]:
        """The jobs that have failed, and those that will not start because of them."""
        failed = {job_id for job_id, task in self.tasks.items() if task.state == "failed"}
        if failed and not self.keeps_going:
            return failed | {job_id for job_id, task in self.tasks.items() if task.state == "waiting"}
        return with_downstream(failed, self.nodes.values())

    def _pace(self, is_quick: bool) -> float:
        """The real time for each estimated second. A quick job's is mostly its start, unlike a long one's."""
        alike = [job_id for job_id, estimate in self.estimates.items() if (estimate < QUICK_SECONDS) == is_quick]
        done = [job_id for job_id in alike if self.tasks[job_id].state == "done"]
        taken = sum(self.tasks[job_id].seconds for job_id in done)
        estimated = sum(self.estimates[job_id] for job_id in done)
        return (taken + PRIOR_SECONDS) / (estimated + PRIOR_SECONDS)
