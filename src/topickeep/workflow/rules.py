"""What the rules need to know about the plan, as the functions of wildcards that Snakemake takes."""

import os
import re
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from topickeep import HOME
from topickeep.config import load_study, read_settings
from topickeep.core.errors import InputError
from topickeep.store import code, entries, keys
from topickeep.workflow import freshness
from topickeep.workflow.jobs import Job
from topickeep.workflow.launching import Launcher
from topickeep.workflow.planning import plan_study


class Rules:
    def __init__(self, config: Mapping[str, Any], workflow: Any) -> None:
        self.conda = any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)
        if self.conda:  # the jobs' libraries are those of envs/, whatever is installed here
            code.pin(HOME / "envs/constraints-v100.txt")
        self.on_node, self.started = not workflow.is_main_process, time.time()
        if not self.on_node:
            os.environ[entries.RUN_STARTED] = str(self.started)
        origin = ", ".join(map(os.path.relpath, workflow.overwrite_configfiles or [HOME / "config.yaml"]))
        try:
            for file in workflow.overwrite_configfiles or []:
                read_settings(Path(os.path.relpath(file)))  # for the faults that Snakemake's reader passes over
            study = load_study(config, origin)
            self.plan = plan_study(study)
        except InputError as error:
            sys.exit(f"Error: {error}")
        self.store, self.results, self.cluster = study.store, study.results, study.cluster
        self.launcher = Launcher(self.conda, self.on_node, cpu_only=study.cluster.gpu == "none")
        self.entry = f"{self.store}/{{stage}}/{{job}}/{entries.MANIFEST}"
        self.log = f"{self.results}/logs/{{stage}}/{{job}}.log"
        self.result, self.result_log = f"{self.results}/{{file}}", f"{self.results}/logs/publish/{{file}}.log"
        shown = [file for file in self.plan.results if file.endswith((".png", ".html", "/table.csv"))]
        self.shown_names = "|".join(map(re.escape, shown))
        self.other_names = "|".join(re.escape(file) for file in self.plan.results if file not in shown)
        self.targets = [str(self.results / file) for file in self.plan.results]
        # Worked out now, because Snakemake lists a folder once and would miss a stamp that is written after that.
        self.job_inputs = {name: freshness.job_inputs(self.store, job) for name, job in self.plan.jobs.items()}
        self.result_inputs = (
            {}
            if self.on_node
            else {file: freshness.publish_inputs(self.source(file), self.results / file) for file in self.plan.results}
        )
        for path in [] if self.on_node else freshness.leftovers(self.results, self.plan.results):
            print(f"Note: {path} is from an earlier study, and this one does not update it.", file=sys.stderr)

    def job(self, wildcards: Any) -> Job:
        name = f"{wildcards.stage}/{wildcards.job}"
        if name in self.plan.jobs:
            return self.plan.jobs[name]
        message = f"Error: {name}: {entries.CHANGED if self.on_node else 'this study has no such job.'}"
        if self.on_node:
            Path(self.log.format(**wildcards)).write_text(f"{message}\n")
        sys.exit(message)

    def inputs(self, wildcards: Any) -> list[str]:
        return self.job_inputs[str(self.job(wildcards).entry)]

    def title(self, wildcards: Any) -> str:
        return self.job(wildcards).title

    def command(self, wildcards: Any) -> str:
        return self.launcher.command(self.job(wildcards).described(self.store))

    def environment(self, wildcards: Any) -> str:
        job = self.job(wildcards)
        torch = job.needs.gpu or "torch" in code.fingerprint(keys.modules(job.entry.stage, job.arguments))
        return str(HOME / "envs" / ("v100.yaml" if torch else "cpu.yaml"))

    @property
    def resources(self) -> dict[str, Callable[..., Any]]:
        """The account and the partitions appear only if they are set, so that a site's own profile can set them."""
        cluster = self.cluster

        def gpu(wildcards: Any) -> bool:
            return self.job(wildcards).needs.gpu and cluster.gpu != "none"

        found: dict[str, Callable[..., Any]] = {
            "mem_mb": lambda wildcards, attempt: self.job(wildcards).needs.mem_mb_asked(attempt),
            "runtime": lambda wildcards, attempt: min(
                self.job(wildcards).needs.minutes_asked(attempt), cluster.minutes
            ),
            "gres": lambda wildcards: (
                ("gpu:1" if cluster.gpu == "any" else f"gpu:{cluster.gpu}:1") if gpu(wildcards) else None
            ),
        }
        if cluster.account:
            found["slurm_account"] = lambda wildcards: cluster.account
        if cluster.partition or cluster.gpu_partition:
            found["slurm_partition"] = lambda wildcards: (gpu(wildcards) and cluster.gpu_partition) or cluster.partition
        return found

    def is_quick(self, stage: str, name: str = "") -> bool:
        """Whether all of a rule's jobs are too small to be worth a place in the queue."""
        jobs = (job for job in self.plan.jobs.values() if job.entry.stage == stage and job.entry.name.endswith(name))
        return all(job.needs.quick for job in jobs)

    def source(self, result: str) -> Path:
        entry, file = self.plan.results[result]
        return self.store / str(entry) / file

    def stored(self, wildcards: Any) -> str:
        return str(self.source(wildcards.file))

    def publish_inputs(self, wildcards: Any) -> list[str]:
        return self.result_inputs[wildcards.file]
