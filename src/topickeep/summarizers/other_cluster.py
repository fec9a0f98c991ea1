"""Control: a summary of something else, which shows what a score is worth when no topic is kept."""

from collections.abc import Iterator
from typing import ClassVar

from topickeep.summarizers import Summarizer, Workload
from topickeep.summarizers.lead import Lead


class OtherCluster(Summarizer):
    """The reference, or else the lead, of the cluster half the dataset away: neighbours often share a subject."""

    light: ClassVar = True
    reads_references: ClassVar = True

    def summarize_all(self, work: Workload) -> Iterator[str | None]:
        size = len(work.clusters)
        for index in range(size):
            other = work.clusters[(index + size // 2) % size]
            if size == 1:
                yield None
            elif other.references:
                yield other.references[0]
            else:
                yield Lead().summarize(other, work.words)
