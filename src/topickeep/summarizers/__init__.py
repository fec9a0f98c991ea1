"""Summarizers. Each file here is one `method`; its fields are its options."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

from topickeep.core.errors import InputError
from topickeep.core.progress import track
from topickeep.core.records import Cluster
from topickeep.core.workload import Explained, Reason, Step, Workload
from topickeep.text.budget import extract
from topickeep.text.markup import clean
from topickeep.text.sentences import split_all

__all__ = ["Byproducts", "Cluster", "Explained", "Extractive", "Reason", "Step", "Summarizer", "Workload", "run"]
MOST_COMPARED = 4000  # sentences, each with every other; that takes about 500 MB


@dataclass
class Byproducts:
    markup: Counter[str] = field(default_factory=Counter)
    reasons: list[tuple[str, str, str, list[str]]] = field(default_factory=list)  # each after its cluster's id
    measures: list[tuple[str, str, float]] = field(default_factory=list)


class Summarizer(Step):
    """Override `summarize`, or `summarize_all` to work in batches. The class variables say what its jobs need."""

    light: ClassVar[bool] = False  # so quick that it takes the whole dataset in one job
    learns: ClassVar[bool] = False  # needs its own `train` to run first
    default_words: ClassVar[int | None] = None  # its budget where the dataset sets none
    batch: ClassVar[int] = 1  # shards hold whole batches, since a batch's members affect each other's rounding

    def steps(self) -> list[Step]:
        return [self] if self.learns else []

    def summarize(self, cluster: Cluster, words: int) -> str:
        raise NotImplementedError(f"{type(self).__name__} must define summarize(cluster, words).")

    def summarize_all(self, work: Workload) -> Iterable[str | Explained | None]:
        """One summary for each cluster, in order, or None where the system has none."""
        return (self.summarize(cluster, work.words) for cluster in work.clusters)

    def for_dataset(self, name: str) -> Self | None:
        """This system as it applies to one dataset, or None if it does not."""
        return self

    def check_datasets(self, names: Sequence[str]) -> None:
        """Raise InputError if the options do not suit a study with these datasets."""


class Extractive(Summarizer):
    """A summarizer that only ranks sentences."""

    seconds_per_megabyte: ClassVar[float] = 0.5
    most_sentences: ClassVar[int | None] = None  # of more, `rank` gets those nearest the centroid

    @abstractmethod
    def rank(self, sentences: list[str], cluster: Cluster) -> Iterable[int]:
        """Sentence numbers, best first."""

    def summarize(self, cluster: Cluster, words: int) -> str:
        sentences = split_all(cluster.documents)
        if self.most_sentences and len(sentences) > self.most_sentences:
            from topickeep.text.vectors import most_central

            sentences = [sentences[index] for index in most_central(sentences, self.most_sentences)[0]]
        return extract(sentences, self.rank(sentences, cluster), words) if sentences else ""


def run(summarizer: Summarizer, work: Workload, byproducts: Byproducts | None = None) -> Iterator[tuple[str, str]]:
    """Each cluster's id and summary, free of markup."""
    byproducts = byproducts or Byproducts()
    summaries = track(summarizer.summarize_all(work.seen_by(summarizer)), len(work.clusters), "clusters")
    for cluster, summary in zip(work.clusters, summaries, strict=True):
        if isinstance(summary, Explained):
            byproducts.reasons += [(cluster.id, *reason) for reason in summary.reasons]
            byproducts.measures += [(cluster.id, *measure) for measure in summary.measures.items()]
            summary = summary.summary
        if not isinstance(summary, str | None):
            name, kind = type(summarizer).__name__, type(summary).__name__
            raise InputError(f"{name} returned a {kind}, not a text, for cluster '{cluster.id}'.")
        if summary is not None:
            yield cluster.id, clean(summary, byproducts.markup)
