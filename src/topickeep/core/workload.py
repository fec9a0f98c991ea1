"""What a summarizer's jobs are given, what they give back, and the steps that come before them."""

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
    roster: Sequence[Listing] = ()  # the dataset's whole file, for a system that is `light`
    model: Path | None = None  # the folder that `train` filled
    base: Path | None = None  # the folder of the step before that
    wordnet: Path | None = None
    scratch: Path | None = None  # for checkpoints; it outlives a killed job

    def seen_by(self, step: "Step") -> Self:
        """Without the references, unless that step may read them."""
        if step.sees_references():
            return self
        return replace(self, clusters=[replace(cluster, references=[]) for cluster in self.clusters])


class Reason(NamedTuple):
    sentence: str
    why: str
    aspects: list[str]


class Explained(NamedTuple):
    """A summary, with why each of its sentences is there, or with figures about how it was made."""

    summary: str | None  # None where the system has none, and the figures say why
    reasons: list[Reason]
    measures: Mapping[str, float] = {}  # they become metrics


class Written(NamedTuple):
    """All that is stored of one cluster's summary."""

    id: str
    summary: str | None  # free of markup; None where the system has none
    reasons: list[Reason]
    measures: dict[str, float]
    markup: dict[str, int]  # how much of each kind was removed


class Step(Options):
    """Work done once, before a system's shards or a metric's scores. The class variables say what its job needs."""

    rule: ClassVar[Literal["train", "fetch_model", "convert"]] = "train"
    split: ClassVar[Literal["test", "train"] | None] = "test"  # the clusters that it sees
    optional: ClassVar[bool] = False  # left out where the dataset has no train split
    publishes: ClassVar[tuple[str, ...]] = ()  # files for results/<dataset>/training/<label>
    gpu: ClassVar[bool] = False
    seconds_per_megabyte: ClassVar[float] = 10.0  # of source text; sizes the shards and the time limits
    mem_mb: ClassVar[int] = 1000  # besides the dataset
    bytes_per_parameter: ClassVar[float] = 0  # more memory, for a pretrained model: its own, or else its download
    annotated: ClassVar[bool] = False  # needs `cluster.annotation` and `work.wordnet`
    reads_words: ClassVar[bool] = True  # False if `train` ignores the budget, so that all budgets share it
    reads_references: ClassVar[bool] = False  # all others get test clusters without their references

    def sees_references(self) -> bool:
        return self.reads_references or self.split == "train"

    def own_model(self) -> Path | None:
        """The user's folder with the pretrained model that the job loads."""
        return None

    def seconds(self, megabytes: float) -> float:
        return self.seconds_per_megabyte * megabytes

    def train(self, work: Workload, folder: Path) -> None:
        """The files written to `folder` come back as `work.model`."""
