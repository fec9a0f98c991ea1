"""A run's progress, drawn live on a terminal, or as occasional lines anywhere else."""

import os
import time
from collections import Counter
from typing import TYPE_CHECKING, TextIO

from topickeep.core.progress import duration
from topickeep.workflow.display.forecast import Forecast
from topickeep.workflow.display.tally import State, Tally, Task

if TYPE_CHECKING:
    from rich.console import RenderableType

FIRST_LINE_SECONDS, MOST_SECONDS_BETWEEN_LINES = 10, 3600
MOST_JOBS_DRAWN, MOST_JOBS_IN_A_LINE = 6, 2
BAR_WIDTH = 30


class Lines:
    """The lines grow rarer as the run goes on, so that a day's run has about forty."""

    def __init__(self, stream: TextIO, tally: Tally, forecast: Forecast) -> None:
        self.stream = stream
        self.tally = tally
        self.forecast = forecast
        self.next_line_at: float = FIRST_LINE_SECONDS

    def say(self, line: str) -> None:
        print(line, file=self.stream, flush=True)

    def draw(self) -> None:
        seconds = self.tally.seconds
        if seconds < self.next_line_at:
            return
        self.next_line_at = seconds + min(max(FIRST_LINE_SECONDS, seconds / 2), MOST_SECONDS_BETWEEN_LINES)
        states = Counter(task.state for task in self.tally.tasks.values())
        jobs = ", ".join([f"{states['done']} of {self.tally.totals.total()} jobs done", *_unfinished(states)])
        doings = [f" {task.title}: {_doing(task).rstrip('.')}." for task in self.running()[:MOST_JOBS_IN_A_LINE]]
        failures = [f" {failure}." for failure in self.failures()]
        self.say(f"{self.times()}: {jobs}.{''.join(doings + failures)}")

    def close(self) -> None:
        """Lines leave nothing to clear."""

    def times(self) -> str:
        return f"{duration(self.tally.seconds)} so far, about {duration(self.forecast.seconds_left())} left"

    def failures(self) -> list[str]:
        """The causes come when the run ends, since a job may yet be tried again."""
        failed = self.tally.that_are("failed")[:MOST_JOBS_IN_A_LINE]
        return [f"Failed: {task.logs[0] if task.logs else task.title}" for task in failed]

    def running(self) -> list[Task]:
        """The oldest first."""
        return sorted(self.tally.that_are("running"), key=lambda task: task.started_at)


class Live(Lines):
    """A bar for each phase, and a line for each running job. It is wiped when the run ends."""

    def __init__(self, stream: TextIO, tally: Tally, forecast: Forecast) -> None:
        from rich import console, live

        super().__init__(stream, tally, forecast)
        self.console = console.Console(file=stream, highlight=False, markup=False, emoji=False)
        self.live = live.Live(
            console=self.console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        )
        self.live.start()
        self.console.show_cursor()  # A run that is killed or suspended could not bring it back.

    def say(self, line: str) -> None:
        self.console.print(line, style="yellow", soft_wrap=True)

    def draw(self) -> None:
        from rich.console import Group
        from rich.text import Text

        # rich asks the standard streams for the size, and those lead to the log.
        columns, rows = os.get_terminal_size(self.stream.fileno())
        self.console.size = (columns or 80) - 3, rows or 24  # with room for the echo of Ctrl-C
        running = self.running()
        lines = [Text(f"  {task.title}: {_doing(task)}", style="dim") for task in running[:MOST_JOBS_DRAWN]]
        lines += [Text(f"  {failure}", style="red") for failure in self.failures()]
        lines.append(Text(self.times(), style="bold"))
        for line in lines:
            line.plain = line.plain.replace("\n", " ")
            line.truncate(self.console.width, overflow="ellipsis")
        self.live.update(Group(self._bars(), *lines), refresh=True)

    def close(self) -> None:
        self.live.stop()

    def _bars(self) -> "RenderableType":
        from rich.progress_bar import ProgressBar
        from rich.table import Column, Table

        columns = [Column(no_wrap=True), Column(), Column(justify="right", no_wrap=True), Column(no_wrap=True)]
        bars = Table.grid(*columns, padding=(0, 2))
        for phase, total in self.tally.totals.items():
            tasks = [task for task in self.tally.tasks.values() if task.phase == phase]
            states = Counter(task.state for task in tasks)
            bar = ProgressBar(total, sum(map(_share_done, tasks)), BAR_WIDTH, complete_style="cyan")
            bars.add_row(phase, bar, f"{states['done']}/{total}", ", ".join(_unfinished(states)))
        return bars


def screen_for(stream: TextIO, tally: Tally, forecast: Forecast) -> Lines:
    can_draw = stream.isatty() and os.getenv("TERM") not in {"dumb", "unknown"}
    return (Live if can_draw else Lines)(stream, tally, forecast)


def _unfinished(states: Counter[State]) -> list[str]:
    names: dict[State, str] = {"running": "running", "submitted": "queued", "failed": "failed"}
    return [f"{states[state]} {name}" for state, name in names.items() if states[state]]


def _doing(task: Task) -> str:
    now = time.monotonic()
    if count := task.status.progress:
        return count.in_words(now - task.counted_at)
    return ", ".join(filter(None, [duration(now - task.started_at), task.status.message]))


def _share_done(task: Task) -> float:
    count = task.status.progress
    if task.state == "running" and count and count.total:
        return min(count.done / count.total, 1)
    return float(task.state == "done")
