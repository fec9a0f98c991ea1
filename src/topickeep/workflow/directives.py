"""The values of a rule's `resources`, `localrule`, `conda`, `wildcard_constraints` and `shell`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from topickeep import HOME
from topickeep.workflow import site
from topickeep.workflow.costs import LOGIN_MB
from topickeep.workflow.stage import Stage, Wildcards

if TYPE_CHECKING:
    from topickeep.workflow.run import Run

REFUSED = -1  # megabytes. sbatch refuses the request, which is the only way to stop Snakemake from retrying one job.


@dataclass(frozen=True)
class Directives:
    run: "Run"
    stage: Stage

    @property
    def constraints(self) -> dict[str, str]:
        return self.stage.constraints

    @cached_property
    def is_local(self) -> bool:
        """Whether the login node runs the rule's jobs."""
        if self.stage.where:
            return self.stage.where == "login"
        jobs = [{"dataset": name} for name in self.run.study.datasets] if self.stage.only is None else self.stage.only
        needs = [self.stage.needs(SimpleNamespace(**job)) for job in jobs]
        return all(job.seconds < self.run.study.site.login_seconds and job.mem_mb <= LOGIN_MB for job in needs)

    @property
    def resources(self) -> dict[str, Any]:
        settings = self.run.study.site
        on_cpu = site.cpu_resources(settings)
        resources: dict[str, Any] = {"mem_mb": self._mem_mb, "runtime": self._minutes}
        if self.stage.where != "gpu":
            return resources | on_cpu
        on_gpu = site.gpu_resources(settings)
        return resources | {name: self._by_device(on_gpu.get(name), on_cpu.get(name)) for name in on_gpu | on_cpu}

    @property
    def environment(self) -> Callable[[Wildcards], str]:
        def choose(wildcards: Wildcards) -> str:
            uses_torch = self.stage.where == "gpu" or self.run.uses_torch(self.stage, dict(wildcards.items()))
            return str(HOME / "envs" / ("v100.yaml" if uses_torch else "cpu.yaml"))

        return choose

    def _mem_mb(self, wildcards: Wildcards, attempt: int, rulename: str) -> int:
        if attempt > 1 and self.run.was_cancelled(site.comment(rulename, dict(wildcards.items()))):
            return REFUSED
        return self.stage.needs(wildcards).mem_mb_asked(attempt)

    def _minutes(self, wildcards: Wildcards, attempt: int) -> int:
        return min(self.stage.needs(wildcards).minutes_asked(attempt), self.run.study.site.minutes)

    def _by_device(self, on_gpu: str | None, on_cpu: str | None) -> Callable[..., str | None]:
        """A job that turns out to have its result in the store asks for no GPU.

        Snakemake asks again once a job's inputs are made, since the function takes `input`.
        """

        def choose(wildcards: Wildcards, input: object) -> str | None:
            return on_cpu if self.run.is_stored_by_now(self.stage, dict(wildcards.items())) else on_gpu

        return choose
