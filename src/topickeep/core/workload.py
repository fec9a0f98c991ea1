"""What a summarizer's jobs are given, what they may give back, and the steps that come before them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple, Self

from topickeep.core.plugins import Options
from topickeep.core.records import Cluster, Listing


@dataclass(frozen=True)
class Workload:
    """What one job must summarize, or learn from."""

    clusters: Sequence[Cluster]
    words: int
    roster: Sequence[Listing] = ()  # the dataset's whole file
    model: Path | None = None  # the folder that `train` filled
    base: Path | None = None  # the folder of the step before that
    wordnet: Path | None = None
    scratch: Path | None = None  # for checkpoints; it outlives a killed job

    def seen_by(self, step: "Step") -> Self:
        """Without the test set's references, unless the system is one that hands them on."""

        def hidden(cluster: Cluster) -> Cluster:
            return replace(cluster, references=[], annotation=cluster.annotation._replace(references=[]))

        return (
            self
            if step.reads_references or step.split == "train"
            else replace(self, clusters=list(map(hidden, self.clusters)))
        )


class Reason(NamedTuple):
    sentence: str
    why: str
    aspects: list[str]


class Explained(NamedTuple):
    """A summary, with why each of its sentences is there, or with figures about how it was made."""

    summary: str
    reasons: list[Reason]
    measures: Mapping[str, float] = {}  # they become metrics


class Step(Options):
    """Work done once, before a system's shards. The class variables say what its job needs."""

    rule: ClassVar[Literal["train", "fetch_model", "convert"]] = "train"
    split: ClassVar[Literal["test", "train"] | None] = "test"  # the clusters that it sees
    optional: ClassVar[bool] = False  # left out where the dataset has no train split
    publishes: ClassVar[tuple[str, ...]] = ()  # files for results/<dataset>/training/<label>
    gpu: ClassVar[bool] = False
    seconds_per_megabyte: ClassVar[float] = 10.0  # of source text; sizes the shards and the time limits
    mem_mb: ClassVar[int] = 1000  # besides the dataset
    annotated: ClassVar[bool] = False  # needs `cluster.annotation` and `work.wordnet`
    reads_references: ClassVar[bool] = False  # all others get test clusters without their references

    def seconds(self, megabytes: float) -> float:
        return self.seconds_per_megabyte * megabytes

    def train(self, work: Workload, folder: Path) -> None:
        """The files written to `folder` come back as `work.model`."""
