"""What a rule says about its jobs besides their files and params: which stage they call, and what they need."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Literal

from topickeep.workflow.costs import Needs

Wildcards = Any  # Snakemake's, or any object with the same attributes
NOTHING = "(?!)"  # a pattern that never matches


class WildcardValues(SimpleNamespace):
    """A job's wildcards before Snakemake has made the job. Like Snakemake's, they also read as a dict."""

    def __getitem__(self, name: str) -> str:
        return str(vars(self)[name])

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self), name)  # get, keys and items


@dataclass(frozen=True)
class Stage:
    rule: str
    module: str  # it has the function `run`
    needs: Callable[[Wildcards], Needs]
    # The wildcards of the only jobs that the rule may make. Without them, it makes any, and its results are published
    # for every dataset.
    only: Sequence[Mapping[str, str]] | None = None
    # By default, the login node takes the rule if all its jobs are quick.
    where: Literal["login", "queue", "gpu"] | None = None
    # Whose code is in the key: the stage's and its plug-in's, the plug-in's alone, or none, as for a download.
    code: Literal["all", "plug-in", "none"] = "all"
    published_twice: Sequence[str] = ()  # names of files that several of its outputs stand for
    unkeyed: Sequence[str] = ()  # params that cannot change the result
    name: Callable[[Wildcards], str] | None = None  # for its entries in the store; by default, its plug-in's
    dataset: Callable[[Wildcards], str] | None = None  # whose language it reads in; by default, the wildcard's
    is_expensive: bool | Callable[[Wildcards], bool] = False  # a run says why each of its jobs is due

    @property
    def family(self) -> str:
        """`summarize` also stands for `summarize_gpu` and `summarize_light`, on the command line and in the store."""
        return self.rule.removesuffix("_gpu").removesuffix("_light")

    @property
    def constraints(self) -> dict[str, str]:
        """For the rule's `wildcard_constraints`."""
        values: dict[str, dict[str, None]] = {}
        for job in self.only or []:
            for wildcard, value in job.items():
                values.setdefault(wildcard, {})[re.escape(value)] = None
        nothing = dict.fromkeys(["system", "metric", "step"], NOTHING)
        return {wildcard: "|".join(allowed) for wildcard, allowed in values.items()} or nothing

    def explains(self, wildcards: Mapping[str, str]) -> bool:
        return self.is_expensive(SimpleNamespace(**wildcards)) if callable(self.is_expensive) else self.is_expensive

    def allows(self, wildcards: Mapping[str, str]) -> bool:
        return self.only is None or any(
            all(wildcards.get(name, value) == value for name, value in job.items()) for job in self.only
        )
