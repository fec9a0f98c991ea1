"""Follow a run through Snakemake's log, and show its progress in place of that log.

The records are those that a logger plug-in gets. We are no plug-in, since a profile that names one stops Snakemake
wherever it is not installed, as in a bare clone, and a plug-in hears of a run's end only after `onsuccess`.
"""

import atexit
import contextlib
import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from topickeep.core.progress import repeating
from topickeep.jobs.workspace import Workspace
from topickeep.workflow.command import Command
from topickeep.workflow.display.diversion import diverted_to
from topickeep.workflow.display.forecast import Forecast
from topickeep.workflow.display.notices import Notices
from topickeep.workflow.display.screens import Lines, screen_for
from topickeep.workflow.display.tally import Tally
from topickeep.workflow.graph import Node

SECONDS_BETWEEN_FRAMES = 0.5
ROUTINE_EVENTS = {LogEvent.WORKFLOW_STARTED, LogEvent.RESOURCES_INFO, LogEvent.RUN_INFO}
# Messages that have no event, or that say again what we say. One that Snakemake rewords is merely shown.
ROUTINE_MESSAGES = (
    "Assuming unrestricted shared filesystem",
    "Building DAG",
    "Using shell",
    "Conda environments: ignored",
    "SLURM run ID",
    "MinJobAge",
    "No SLURM account given",
    "No account was given",
    "Unable to guess SLURM account",
    "Exiting because a job execution failed",
    "Complete log",
    "Elapsed time",
    "WorkflowError:\nAt least one job",
)


class Listener(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        for handler in filter(_is_console, logger.handlers):
            handler.addFilter(self._is_news)
            self.setFormatter(handler.formatter)
        self.opening: list[logging.LogRecord] = []  # what came before there was a log file
        self.job_counts: dict[str, int] = {}
        self.notices = Notices()
        self.errors: list[str] = []  # Snakemake's own, other than that a job's command failed
        self.logged_bytes = 0  # the log file's size after our last record
        self.last_output = ""  # before the command that failed last
        self.was_interrupted = False
        self.screen: Lines | None = None  # while the jobs run
        self.to_undo = contextlib.ExitStack()
        logger.addHandler(self)

    def start(self, due: Sequence[Node], workspace: Workspace, log_file: Path, command: Command) -> None:
        self.log_file = log_file
        self.tally = Tally(due, self.job_counts, workspace)
        forecast = Forecast(list(self.tally.tasks.values()), command.slots, command.keeps_going)
        print(f"Running {self.tally.totals.total():,} job(s). Full log: {log_file}", file=sys.stderr)
        atexit.register(self._end_abruptly)
        terminal = self.to_undo.enter_context(diverted_to(log_file))
        self.screen = screen_for(terminal, self.tally, forecast)
        self.to_undo.callback(self.screen.close)
        self.to_undo.enter_context(repeating(self._refresh, SECONDS_BETWEEN_FRAMES))
        for record in self.opening:
            self._write_to_log(record)

    def stop(self) -> None:
        """Give the terminal back, with the last warnings."""
        assert self.lock, "every handler has one"
        with self.lock:
            self.screen = None
            self.to_undo.close()
            logger.removeHandler(self)
        for task in self.tally.that_are("submitted", "running", "done", "failed"):
            task.read_status()  # A shared folder may show a node's last report late.
            for line in self.notices.of_job(task):
                print(line, file=sys.stderr)
        if held_back := self.notices.count_held_back(self.tally.tasks.values()):
            print(f"{held_back:,} more warning(s) like these are in {self.log_file.parent}.", file=sys.stderr)

    def emit(self, record: logging.LogRecord) -> None:
        if self.screen is None:
            self.opening.append(record)
            self.job_counts = getattr(record, "stats", self.job_counts)
            return
        self._follow(vars(record), self.screen)
        self._write_to_log(record)

    def _follow(self, record: dict[str, Any], screen: Lines) -> None:
        event, text = record.get("event"), str(record["msg"])
        task = self.tally.by_job_id.get(record.get("jobid", record.get("job_id", -1)))
        # Snakemake catches Ctrl-C itself, and says so while it handles it.
        self.was_interrupted |= isinstance(sys.exception(), KeyboardInterrupt)
        if event == LogEvent.JOB_INFO:
            self.tally.submit(record["jobid"], record["rule_name"], record["wildcards"], record["log"])
        elif event == LogEvent.JOB_FINISHED and task:
            task.read_status()
            task.finish()
            self._warn(self.notices.of_job(task), screen)
        elif event == LogEvent.JOB_ERROR and task:
            task.read_status()
            task.state, task.logs, task.complaint = "failed", record["log"], record["rule_msg"] or ""
            task.last_output, self.last_output = self.last_output, ""
            self._warn(self.notices.of_job(task), screen)
        elif event == LogEvent.ERROR:
            if "CalledProcessError" in text:
                self.last_output = self._output_since_last_record()
            elif text not in self.errors:
                self.errors.append(text)
        elif record["levelno"] >= logging.WARNING and not text.startswith(ROUTINE_MESSAGES) and not event:
            is_new = self.notices.admit(f"{record['pathname']}:{record['lineno']}", text)
            self._warn([text.strip()] if is_new else [], screen)

    def _refresh(self) -> None:
        assert self.lock, "every handler has one"
        with self.lock:
            if self.screen is None:
                return
            for task in self.tally.that_are("submitted", "running"):
                task.read_status()
                self._warn(self.notices.of_job(task), self.screen)
            self.screen.draw()

    @staticmethod
    def _warn(lines: list[str], screen: Lines) -> None:
        with contextlib.suppress(OSError):  # The run goes on if its terminal has gone.
            for line in lines:
                screen.say(line)

    def _write_to_log(self, record: logging.LogRecord) -> None:
        if getattr(record, "event", None) != LogEvent.SHELLCMD and (text := self.format(record)):
            with contextlib.suppress(OSError):  # The jobs will say so if the disk is full.
                print(text, file=sys.stderr)
                self.logged_bytes = self.log_file.stat().st_size

    def _output_since_last_record(self) -> str:
        """Its last line. That is all we know of why a rule without a log of its own failed."""
        with contextlib.suppress(OSError), self.log_file.open("rb") as file:
            file.seek(self.logged_bytes)
            return file.read().decode(errors="replace").strip().rpartition("\n")[2]
        return ""

    def _is_news(self, record: logging.LogRecord) -> bool:
        """Before and after the jobs, Snakemake still says what is unusual, such as that nothing is to be done."""
        is_routine = getattr(record, "event", None) in ROUTINE_EVENTS or str(record.msg).startswith(ROUTINE_MESSAGES)
        return self.screen is None and not is_routine

    def _end_abruptly(self) -> None:
        """Snakemake calls no hook after a second Ctrl-C, or after an error of its own."""
        if self.screen is not None:
            self.stop()
            print(*self.errors, f"The run was cut short. Full log: {self.log_file}", sep="\n", file=sys.stderr)


def _is_console(handler: logging.Handler) -> bool:
    return isinstance(handler, logging.StreamHandler) and not isinstance(handler, logging.FileHandler)
