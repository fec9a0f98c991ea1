"""Why a run failed: each cause once, with its job and that job's log."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from topickeep.workflow import site
from topickeep.workflow.display.tally import Task
from topickeep.workflow.run import Run

SLURM_CAUSES = {
    "TIMEOUT": "it ran out of time. Run again to go on from where it stopped, or raise `cluster.minutes`.",
    "OUT_OF_MEMORY": "it ran out of memory. Ask for more with --set-resources {rule}:mem_mb=<megabytes>.",
    "CANCELLED": "it was cancelled.",
}
MOST_CAUSES = 10


class Failure(NamedTuple):
    title: str
    cause: str
    logs: list[str]


def account(run: Run) -> list[str]:
    by_cause: dict[str, list[Failure]] = {}
    for failure in _failures(run):
        by_cause.setdefault(failure.cause, []).append(failure)
    lines = list(run.listener.errors) if run.listener else []
    for first, *others in list(by_cause.values())[:MOST_CAUSES]:
        lines.append(f"Error: {first.title}: {first.cause}")
        if others:
            lines.append(f"  {len(others):,} more job(s) failed in the same way, such as {others[0].title}.")
        lines += [f"  Log: {log}" for log in first.logs]
    if len(by_cause) > MOST_CAUSES:
        lines.append(f"There are {len(by_cause) - MOST_CAUSES:,} more errors in {run.study.results}/logs.")
    return lines or ["The run was stopped. Run the same command again to go on from here."]


def _failures(run: Run) -> Iterator[Failure]:
    assert run.survey, "only the process that steers a run ends it"
    failed = {task.title: task for task in run.listener.tally.that_are("failed")} if run.listener else {}
    states = site.latest_states() if run.command.on_slurm else {}
    for node in run.survey.due():
        note = run.workspace.note(node.job)
        comment = site.comment(node.rule_name, node.wildcards)
        if note.exists() or comment in run.cancelled:
            slurm_cause = SLURM_CAUSES.get(states.get(comment, ""), "").format(rule=node.rule_name)
            cause = slurm_cause or (note.read_text() if note.exists() else SLURM_CAUSES["CANCELLED"])
            task = failed.pop(node.job.title, None)
            yield Failure(node.job.title, cause, _written_logs(task)[:1] if task else [])
    for task in failed.values():  # a plain rule's, or one that failed before our code could say why
        logs = _written_logs(task)
        last_line = _last_line(logs[0]) if logs else task.last_output
        yield Failure(task.title, task.complaint.strip() or _as_cause(last_line), logs or [run.logs("run")])


def _as_cause(last_line: str) -> str:
    if last_line.startswith("Error: "):
        return last_line.removeprefix("Error: ")
    return f"it failed after this line: {last_line}" if last_line else "it failed."


def _written_logs(task: Task) -> list[str]:
    return [log for log in task.logs if Path(log).is_file() and Path(log).stat().st_size]


def _last_line(log: str) -> str:
    return Path(log).read_text(errors="replace").strip().rpartition("\n")[2]
