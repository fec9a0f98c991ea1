"""Maximal marginal relevance (Carbonell and Goldstein 1998), with the cluster's centroid as the query."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from pydantic import Field

from topickeep.summarizers import MOST_COMPARED, Cluster, Extractive


class MMR(Extractive):
    diversity: float = Field(0.5, ge=0, le=1, description="1 - lambda: 0 ranks by relevance alone, 1 by novelty alone.")

    most_sentences: ClassVar = MOST_COMPARED

    def rank(self, sentences: list[str], cluster: Cluster) -> Iterator[int]:
        from topickeep.text.vectors import dot_products, tfidf

        cosines = dot_products(tfidf(sentences))
        # The cosine to the sum of the unit vectors, whose squared length is the sum of all cosines.
        relevance = cosines.sum(axis=1) / (np.sqrt(cosines.sum()) or 1)
        gain = (1 - self.diversity) * relevance
        gain[relevance == 0] = -2  # a sentence without content words is novel, but says nothing
        redundancy = np.zeros(len(sentences))  # the highest cosine to a sentence already chosen
        for _ in sentences:
            marginal_relevance = gain - self.diversity * redundancy
            best = int(np.argmax(marginal_relevance.round(10)))
            yield best
            gain[best] = -np.inf
            np.maximum(redundancy, cosines[best], out=redundancy)
