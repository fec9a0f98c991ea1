"""Metrics that need no topic model. Each file here is one of them; its fields are its settings."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Self

from topickeep.core import plugins
from topickeep.core.errors import InputError, at
from topickeep.core.records import Cluster, Measure, Remark, Request
from topickeep.core.workload import Step
from topickeep.metrics._batch import Batch, Sources

__all__ = ["Batch", "Cluster", "Measure", "Metric", "Remark", "Sources", "Values"]
WORD_BOUNDARY = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
Values = Iterable[float | None]  # one for each summary; None or NaN where it has no score


class Metric(plugins.Options):
    """Set `higher_is_better`, and override `score`, or `score_all` to work in batches."""

    higher_is_better: ClassVar[bool | None]  # None for a metric that only describes, and so gives no rank
    title: ClassVar[str] = ""  # for tables and figures; by default, its name
    needs: ClassVar[str] = "documents"  # a field of Cluster; a cluster in which it is empty has no score
    reads_references: ClassVar[bool] = True  # where it does not, mending a reference does not rerun it
    parsed: ClassVar[bool] = False  # needs `batch.sources.spacy_model`, and so English
    gpu: ClassVar[bool] = False
    sharded: ClassVar[bool] = True  # False where more jobs would only crowd one server
    seconds_per_megabyte: ClassVar[float] = 1.0  # of source text, for one system; sizes the time limit
    mem_mb: ClassVar[int] = 1000  # besides the dataset
    bytes_per_parameter: ClassVar[float] = 0  # more memory, for a pretrained model: its own, or else its download
    # How many summaries `score_all` gets at once. Each one's score is kept as soon as its batch is done.
    # None is for a metric so quick that a system's summaries are scored, and kept, as a whole.
    batch: ClassVar[int | None] = 32
    # `score_all` can see the whole dataset. Where it does not look, its scores outlast a change to other clusters.
    reads_other_clusters: ClassVar[bool] = True

    @classmethod
    def name(cls) -> str:
        """Its class's, in snake case."""
        return WORD_BOUNDARY.sub("_", cls.__name__).lower()

    @classmethod
    def measures(cls) -> dict[str, Measure]:
        """What it gives, by name. A metric that gives several values from one computation overrides this."""
        if not hasattr(cls, "higher_is_better"):
            raise InputError(f"{cls.__name__} must set higher_is_better to True, False or None.")
        return {cls.name(): Measure(cls.title or cls.name(), cls.higher_is_better)}

    @classmethod
    def reported_with(cls, name: str) -> list[str]:
        """The measures without which that one would mislead. Whoever asks for it gets them too."""
        return []

    @classmethod
    def works_in_batches(cls) -> bool:
        return cls.score_all is not Metric.score_all

    def check_language(self, code: str) -> None:
        """Raise InputError if it cannot score a dataset in that language. It is asked before any job starts."""

    def step(self) -> Step | None:
        """Work done once for all systems, such as a download. Its folder comes back as `batch.sources.model`."""
        return None

    def own_model(self) -> Path | None:
        """The user's folder with the pretrained model that the job loads."""
        return None

    def score(self, cluster: Cluster, summary: str) -> float | None:
        raise NotImplementedError(f"{type(self).__name__} must define score(cluster, summary) or score_all(batch).")

    def score_all(self, batch: Batch) -> Values | Mapping[str, Values]:
        """A value for each summary. A metric with several measures gives them by name, at least for `batch.names`."""
        values = []
        for cluster, summary in zip(batch.clusters, batch.summaries, strict=True):
            with at(f"at cluster '{cluster.id}'"):
                values.append(self.score(cluster, summary))
        return values

    def requests(self, cluster: Cluster, words: int, names: Sequence[str]) -> list[Request]:
        """What those measures of one summary of so many words would cost at a server, for a dry run's estimate."""
        return []

    def signature(self) -> str:
        """The settings that decide the values. Only scores with the same signature are compared."""
        return "|".join([f"metric:{self.name()}", *(f"{option}:{value}" for option, value in self)])

    def model_signature(self, model: Path | None) -> str:
        """What the signature gains once the model is known: the commit that a download was pinned at."""
        pinned = model / "revision" if model else None
        return f"|commit:{pinned.read_text()[:12]}" if pinned and pinned.is_file() else ""

    def for_gold(self) -> Self:
        """This metric as it applies to gold, whose own text is left out of the references."""
        return self


def built_in() -> dict[str, type[Metric]]:
    """The metric that gives each name."""
    metrics = [plugins.find(Metric, module, "metric") for module in plugins.names(Metric)]
    return {name: metric for metric in metrics for name in metric.measures()}
