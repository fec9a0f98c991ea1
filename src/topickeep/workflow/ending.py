"""What a run says and records when it ends."""

import csv
import sys
from pathlib import Path

from topickeep.store import entries
from topickeep.workflow import freshness
from topickeep.workflow.rules import Rules


def show_results(study: Rules) -> None:
    """The short leaderboards and the report's path, if they are this run's."""
    for name, (entry, file) in study.plan.results.items():
        published = study.results / name
        if (
            file in {"table.csv", "report.html"}
            and published.exists()
            and freshness.is_current(study.store / str(entry) / file, published)
        ):
            print(f"\nReport: {published}" if file == "report.html" else _short(published), file=sys.stderr)


def _short(table: Path) -> str:
    from topickeep.io.result_csv import read_csv
    from topickeep.report.overview import short

    return (
        f"\n{table.parent.name}: KL from the sources; lower is closer, and † marks a control\n{short(read_csv(table))}"
    )


def record_jobs(study: Rules) -> None:
    columns = ["title", "seconds", "memory_mb", "device", "host"]
    (study.results / "logs").mkdir(parents=True, exist_ok=True)
    with (study.results / "logs/jobs.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, [*columns, "entry"], extrasaction="ignore")
        table.writeheader()
        for name, job in study.plan.jobs.items():
            if facts := entries.manifest(study.store / name):
                table.writerow(facts | {"title": job.title, "entry": name})


def explain_failure(study: Rules) -> None:
    """Repeat the jobs' own errors below Snakemake's account of them."""
    for name, job in study.plan.jobs.items():
        log = study.results / "logs" / f"{name}.log"
        if log.exists() and log.stat().st_mtime >= study.started - 1 and not entries.manifest(study.store / name):
            last = log.read_text(errors="replace").strip().rpartition("\n")[2] or "it was killed."
            print(last if last.startswith("Error") else f"Error: {job.title}: {last} (see {log})", file=sys.stderr)
    stale = [
        name
        for name, (entry, file) in study.plan.results.items()
        if (study.results / name).exists()
        and not freshness.is_current(study.store / str(entry) / file, study.results / name)
    ]
    if stale:
        print(
            f"{len(stale)} file(s) in {study.results} are still from an earlier run, such as {stale[0]}.",
            file=sys.stderr,
        )
