"""Scores that need no topic model. Each file here is one family of them; its fields are its settings."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

from topickeep.core import plugins
from topickeep.core.records import Cluster, Sentence
from topickeep.core.workload import Step
from topickeep.text.sentences import split_lines, split_sentences

if TYPE_CHECKING:
    from topickeep.text.tokenized import Tokenized

Values = dict[str, NDArray[np.float64]]


@dataclass
class Batch:
    summaries: Sequence[str]
    clusters: Sequence[Cluster]
    parses: Sequence[list[Sentence]] = ()  # of the summaries, for a metric that asks
    model: Path | None = None  # the folder that the metric's `step` filled
    dataset: "tuple[Tokenized, list[int]] | None" = None  # all its documents, and these clusters' places among them
    dropped: list[tuple[str, str, str]] = field(default_factory=list)  # a cluster's id, words, and a sentence

    @cached_property
    def encoded(self) -> "tuple[Tokenized, Tokenized, NDArray[np.intp]]":
        """The summaries, the documents in the same vocabulary, and the group of documents that each summary is of."""
        from topickeep.text.tokenized import Tokenized

        sources, rows = self.dataset or (
            Tokenized.of([cluster.documents for cluster in self.clusters], split_sentences),
            list(range(len(self.clusters))),
        )
        own = Tokenized.of([[summary] for summary in self.summaries], split_lines, sources.vocabulary)
        return own, sources, np.array(rows, np.intp)


class Metric(plugins.Options):
    names: ClassVar[tuple[str, ...]]
    needs: ClassVar[str] = "documents"  # a cluster without any has no score
    parsed: ClassVar[bool] = False  # needs the summaries and the references parsed
    tokenized: ClassVar[bool] = False  # uses `batch.encoded`
    seconds_per_megabyte: ClassVar[float] = 0.0  # of source text, and memory, beyond what any score takes
    mem_mb: ClassVar[int] = 0

    def step(self) -> Step | None:
        """Work done once for all systems, such as a download."""
        return None

    @abstractmethod
    def score(self, batch: Batch, names: Sequence[str]) -> Values:
        """For at least those names, a value for each summary, or NaN where it has none."""

    @abstractmethod
    def signature(self) -> str:
        """All that decides the values."""


def families() -> dict[str, type[Metric]]:
    """The family of each metric."""
    found = [plugins.find(Metric, name, "metric") for name in plugins.names(Metric)]
    return {name: family for family in found for name in family.names}
