"""TextRank (Mihalcea and Tarau 2004, section 4): centrality in the graph of shared words."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from topickeep.summarizers import MOST_COMPARED, Cluster, Extractive


class TextRank(Extractive):
    damping: float = Field(0.85, gt=0, le=0.99, description="The chance that the walk follows a link.")

    most_sentences: ClassVar = MOST_COMPARED

    def rank(self, sentences: list[str], cluster: Cluster) -> list[int]:
        from topickeep.text.centrality import best_first, pagerank
        from topickeep.text.vectors import dot_products, term_counts

        terms = term_counts(sentences)
        log_length = np.log(np.maximum(terms.sum(axis=1), 1))
        terms.data[:] = 1
        # Shared words / (log |Si| + log |Sj|). Two one-word sentences would divide by zero.
        links = dot_products(terms) / np.maximum(log_length[:, None] + log_length, np.log(2))
        np.fill_diagonal(links, 0)
        return best_first(pagerank(links, self.damping))
