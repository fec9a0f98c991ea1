"""Topic signatures (equations 4 and 5): the terms that a cluster has more than its share of."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from topickeep.core.records import Cluster
from topickeep.summarizers.guided.keywords import keywords

FILE = "terms.json"


class Background:
    """How often each term occurs in all the clusters."""

    def __init__(self, counts: Counter[str]) -> None:
        self.counts, self.total = counts, counts.total()

    @classmethod
    def count(cls, clusters: Iterable[Cluster]) -> Self:
        sentences = (sentence for cluster in clusters for text in cluster.annotation.documents for sentence in text)
        return cls(Counter(term for sentence in sentences for term in keywords(sentence)))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Counter(json.loads((folder / FILE).read_bytes())))

    def save(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps(self.counts, sort_keys=True))

    def signature(self, own: Counter[str]) -> dict[str, float]:
        """Equation 5's log of a share is never positive, so the share is taken relative to the cluster's of all terms.

        A term seen once, and only here, has the highest share possible, so the weight also grows with the count.
        In a lone cluster every share is 1, and the counts decide.
        """
        size = own.total()
        expected = size / max(self.total, size, 1)
        return {
            term: math.log1p(count / max(self.counts[term], count) / expected) * math.log1p(count)
            for term, count in own.items()
        }
