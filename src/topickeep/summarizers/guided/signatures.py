"""Topic signatures (equations 4 and 5): the terms that a cluster has more than its share of."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Self

from topickeep.core.records import Cluster
from topickeep.summarizers.guided.keywords import keywords

FILE = "terms.json"


def count_terms(clusters: Iterable[Cluster]) -> Counter[str]:
    """How often each term occurs in these clusters' documents."""
    counts: Counter[str] = Counter()
    for cluster in clusters:
        for sentence in chain.from_iterable(cluster.annotation.documents):
            counts.update(keywords(sentence))
    return counts


class Background:
    """How often each term occurs in all the clusters."""

    def __init__(self, counts: Counter[str]) -> None:
        self.counts = counts
        self.total = counts.total()

    @classmethod
    def count(cls, clusters: Iterable[Cluster]) -> Self:
        return cls(count_terms(clusters))

    @classmethod
    def load(cls, folder: Path) -> Self:
        counts = json.loads((folder / FILE).read_bytes())
        return cls(Counter(counts))

    def save(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps(self.counts, sort_keys=True))

    def signature(self, cluster_counts: Counter[str]) -> dict[str, float]:
        """The weight of each of a cluster's terms.

        Equation 5 takes the logarithm of the cluster's share of a term's occurrences, which is never positive. So that
        share is taken relative to the cluster's share of all terms. A term seen once, and only here, has the highest
        share possible, so the weight also grows with the count. In a lone cluster every share is 1, and the counts
        decide.
        """
        cluster_total = cluster_counts.total()
        expected_share = cluster_total / max(self.total, cluster_total, 1)
        weights = {}
        for term, count in cluster_counts.items():
            share = count / max(self.counts[term], count)
            weights[term] = math.log1p(share / expected_share) * math.log1p(count)
        return weights
