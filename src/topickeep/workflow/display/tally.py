"""Where each job of a run stands, by Snakemake's events and the jobs' own reports."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from topickeep.jobs.status import Status
from topickeep.jobs.workspace import Workspace
from topickeep.workflow.graph import Node

PHASES = {
    "Download": "download fetch fetch_model",
    "Prepare": "prepare prepare_train ratings",
    "Annotate": "annotate join_annotations",
    "Train": "train train_gpu convert training_file",
    "Summarize": "summarize summarize_gpu summarize_light join collect",
    "Topic models": "vocabulary lda coherence choose_topics infer kept_model",
    "Score": "score score_gpu kl topics_kept",
    "Analyse": "",
    "Report": "export plot plot_losses explore report publish",
}
PHASE_OF_RULE = {rule: phase for phase, rules in PHASES.items() for rule in rules.split()}
OTHER_RULES = "Analyse"
BOOKKEEPING = {"all", "outdated", "results_ready", "total"}
State = Literal["waiting", "submitted", "running", "done", "failed"]


@dataclass
class Task:
    """One job of the run. A job of a plain rule has no node, and is not known until it starts."""

    title: str
    rule: str
    status_file: Path | None = None
    node: Node | None = None
    state: State = "waiting"
    status: Status = field(default_factory=Status)
    logs: list[str] = field(default_factory=list)
    complaint: str = ""  # the executor's, when the job failed
    last_output: str = ""  # of any job, just before this one failed
    started_at: float = 0
    counted_at: float = 0  # when its count last changed. All times are by this machine's clock.
    seconds: float = 0  # that it took

    @property
    def phase(self) -> str:
        return PHASE_OF_RULE.get(self.rule, OTHER_RULES)

    @property
    def piece(self) -> str:
        """The title that all shards of a piece of work share."""
        return self.node.piece if self.node else self.title

    def submit(self, logs: list[str]) -> None:
        self.state, self.logs, self.status = "submitted", logs, Status()
        self.started_at = time.monotonic()
        if self.status_file:
            self.status_file.unlink(missing_ok=True)  # an earlier attempt's
        else:
            self.state = "running"

    def read_status(self) -> None:
        status = self.status_file and Status.read(self.status_file)
        if not status:
            return
        if self.state == "submitted":
            self.state, self.started_at = "running", time.monotonic()
        if status.progress != self.status.progress:
            self.counted_at = time.monotonic()
        self.status = status

    def finish(self) -> None:
        self.state, self.seconds = "done", time.monotonic() - self.started_at


class Tally:
    def __init__(self, due: Iterable[Node], job_counts: Mapping[str, int], workspace: Workspace) -> None:
        """`job_counts` says how many jobs of each rule Snakemake means to run."""
        self.workspace = workspace
        self.started_at = time.monotonic()
        self.tasks = {
            _key(node.rule_name, node.wildcards): Task(node.job.title, node.rule_name, workspace.status(node.job), node)
            for node in due
        }
        self.by_job_id: dict[int, Task] = {}
        self.totals = Counter(dict.fromkeys(PHASES, 0))
        for rule, count in job_counts.items():
            if rule not in BOOKKEEPING:
                self.totals[PHASE_OF_RULE.get(rule, OTHER_RULES)] += count
        self.totals = +self.totals

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started_at

    def submit(self, job_id: int, rule: str, wildcards: Mapping[str, str], logs: list[str]) -> None:
        if rule not in BOOKKEEPING:
            status_file = self.workspace.status(None) if rule == "publish" else None
            plain_task = Task(" ".join([rule, *wildcards.values()]), rule, status_file)
            self.by_job_id[job_id] = self.tasks.setdefault(_key(rule, wildcards), plain_task)
            self.by_job_id[job_id].submit(logs)

    def that_are(self, *states: State) -> list[Task]:
        return [task for task in self.tasks.values() if task.state in states]


def _key(rule: str, wildcards: Mapping[str, str]) -> tuple[str, frozenset[tuple[str, str]]]:
    return rule, frozenset(wildcards.items())
