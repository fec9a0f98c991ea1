"""What a run says and records when it ends."""

import csv
import sys
from pathlib import Path

from topickeep.jobs import publishing
from topickeep.jobs.job import find_stored
from topickeep.workflow import site
from topickeep.workflow.run import Run

JOB_COLUMNS = ["title", "seconds", "memory_mb", "device", "host", "entry"]
SLURM_CAUSES = {
    "TIMEOUT": "it ran out of time. Run again to go on from where it stopped, or raise `cluster.minutes`.",
    "OUT_OF_MEMORY": "it ran out of memory. Ask for more with --set-resources {rule}:mem_mb=<megabytes>.",
    "CANCELLED": "it was cancelled.",
}


def report_success(run: Run) -> None:
    """Record each job's costs, and show the short leaderboards and the report's path."""
    assert run.survey, "only the process that steers a run ends it"
    plan = run.survey.plan
    results = run.study.results
    stored = find_stored(plan.jobs, run.study.store)
    with (results / "logs/jobs.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, JOB_COLUMNS, extrasaction="ignore")
        table.writeheader()
        for job in plan.jobs:
            if entry := stored.get(job.id):
                table.writerow(
                    entry.manifest | {"title": job.title, "entry": entry.folder.relative_to(run.study.store)}
                )

    current = publishing.changes(plan, stored).current
    for dataset in run.study.datasets:
        if f"{dataset}/table.csv" in current:
            print(_short(results / dataset / "table.csv"), file=sys.stderr)
    if "report.html" in current:
        print(f"\nReport: {results / 'report.html'}", file=sys.stderr)


def explain_failure(run: Run) -> None:
    """Repeat the jobs' own errors below Snakemake's account of them."""
    assert run.survey, "only the process that steers a run ends it"
    plan = run.survey.plan
    stored = find_stored(plan.jobs, run.study.store)
    if run.command.keeps_going:
        publishing.publish_stored(plan, stored)
        print(f"The results that could be made are in {run.study.results}.", file=sys.stderr)
    changes = publishing.changes(plan, stored)
    stale = [name for name in [*changes.to_move_aside, *changes.to_copy] if (run.study.results / name).exists()]
    if stale:
        message = f"{len(stale)} file(s) in {run.study.results} are still from an earlier run, such as {stale[0]}."
        print(message, file=sys.stderr)

    states = site.latest_states() if run.command.on_slurm else {}
    for node in run.survey.due():
        note = run.workspace.note(node.job)
        comment = site.comment(node.rule_name, node.wildcards)
        if note.exists() or comment in run.cancelled:
            slurm_cause = SLURM_CAUSES.get(states.get(comment, ""), "").format(rule=node.rule_name)
            cause = slurm_cause or (note.read_text() if note.exists() else SLURM_CAUSES["CANCELLED"])
            print(f"Error: {node.job.title}: {cause}", file=sys.stderr)


def _short(table: Path) -> str:
    from topickeep.io.result_csv import read_csv
    from topickeep.report.overview import short

    return f"\n{table.parent.name}: {short(read_csv(table))}"
