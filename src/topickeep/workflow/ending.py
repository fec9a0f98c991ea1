"""What a run says and records when it ends."""

import csv
import sys
from pathlib import Path

from topickeep.core.progress import duration
from topickeep.jobs import publishing
from topickeep.jobs.job import find_stored
from topickeep.workflow import failures
from topickeep.workflow.run import Run

JOB_COLUMNS = ["title", "seconds", "memory_mb", "device", "host", "entry"]
MOST_ROWS, FEWEST_ROWS = 30, 6  # of all the leaderboards together, and of each


def report_success(run: Run) -> None:
    """Record each job's costs, and show the short leaderboards and the report's path."""
    assert run.survey, "only the process that steers a run ends it"
    if run.listener:
        run.listener.stop()
        print(f"Done in {duration(run.listener.tally.seconds)}.", file=sys.stderr)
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
    tables = [results / dataset / "table.csv" for dataset in run.study.datasets if f"{dataset}/table.csv" in current]
    for path in tables:
        print(_short(path, max(FEWEST_ROWS, MOST_ROWS // len(tables))), file=sys.stderr)
    if "report.html" in current:
        print(f"\nReport: {results / 'report.html'}", file=sys.stderr)


def explain_failure(run: Run) -> None:
    """Say what became of the results, and then why the run failed."""
    assert run.survey, "only the process that steers a run ends it"
    if run.listener:
        run.listener.stop()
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

    if run.listener and run.listener.was_interrupted:
        print("\nInterrupted. Run the same command again to go on from here.", file=sys.stderr)
    else:
        print(*failures.account(run), sep="\n", file=sys.stderr)


def _short(path: Path, most_rows: int) -> str:
    from topickeep.io.result_csv import read_csv
    from topickeep.report.overview import short

    table = read_csv(path)
    rest = f"\n{len(table) - most_rows:,} more in {path}" if len(table) > most_rows else ""
    return f"\n{path.parent.name}: {short(table.head(most_rows))}{rest}"
