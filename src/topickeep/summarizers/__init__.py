"""Summarizers. Each file here is one `method`; its fields are its options."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, Self

from topickeep.core.errors import InputError, at
from topickeep.core.progress import track
from topickeep.core.records import Cluster, Request
from topickeep.core.workload import Explained, Reason, Step, Workload, Written
from topickeep.text.budget import extract
from topickeep.text.outputs import clean_summary
from topickeep.text.sentences import split_all

__all__ = ["Cluster", "Explained", "Extractive", "Reason", "Step", "Summarizer", "Workload", "run"]
MOST_COMPARED = 4000  # sentences, each with every other; that takes about 500 MB
NO_MORE = object()


class Summarizer(Step):
    """Override `summarize`, or `summarize_all` to work in batches. The class variables say what its jobs need."""

    light: ClassVar[bool] = False  # so quick that one job always takes the whole dataset
    sharded: ClassVar[bool] = True  # False where more jobs would only crowd one server
    learns: ClassVar[bool] = False  # needs its own `train` to run first
    default_words: ClassVar[int | None] = None  # its budget where the dataset sets none
    batch: ClassVar[int] = 1  # shards hold whole batches, since a batch's members affect each other's rounding

    def steps(self) -> list[Step]:
        return [self] if self.learns else []

    def summarize(self, cluster: Cluster, words: int) -> str:
        raise NotImplementedError(f"{type(self).__name__} must define summarize(cluster, words).")

    def summarize_all(self, work: Workload) -> Iterable[str | Explained | None]:
        """One summary for each cluster, in order, or None where the system has none. Each is kept once yielded."""
        return (self.summarize(cluster, work.words) for cluster in work.clusters)

    def requests(self, cluster: Cluster, words: int) -> list[Request]:
        """What that cluster would cost at a server, for a dry run's estimate."""
        return []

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
        return extract(sentences, ranking(self, sentences, cluster), words)


def ranking(system: Extractive, sentences: list[str], cluster: Cluster) -> Iterable[int]:
    """What the system's `rank` gives, however many sentences there are."""
    if not sentences:
        return []
    if not system.most_sentences or len(sentences) <= system.most_sentences:
        return system.rank(sentences, cluster)
    from topickeep.text.vectors import most_central

    central, _ = most_central(sentences, system.most_sentences)
    return (central[place] for place in system.rank([sentences[index] for index in central], cluster))


def run(summarizer: Summarizer, work: Workload) -> Iterator[Written]:
    """Each cluster's summary, free of markup, as soon as it is made. An error names its cluster."""
    name = type(summarizer).__name__
    outputs = iter(summarizer.summarize_all(work.seen_by(summarizer)))
    for cluster in track(work.clusters, len(work.clusters), "clusters"):
        with at(f"at cluster '{cluster.id}'"):
            output = next(outputs, NO_MORE)
            if output is NO_MORE:
                raise InputError(f"{name} gave fewer summaries than there are clusters.")
            written = _cleaned(cluster.id, output, name)
        yield written
    if next(outputs, NO_MORE) is not NO_MORE:
        raise InputError(f"{name} gave more summaries than there are clusters.")


def _cleaned(cluster_id: str, output: object, name: str) -> Written:
    summary, reasons, measures = output if isinstance(output, Explained) else (output, [], {})
    if not isinstance(summary, str | None):
        raise InputError(f"{name} returned a {type(summary).__name__}, not a text.")
    markup: Counter[str] = Counter()
    plain = None if summary is None else clean_summary(summary, markup)
    figures = {measure: float(value) for measure, value in measures.items()}
    return Written(cluster_id, plain, [Reason(*reason) for reason in reasons], figures, dict(markup))
