"""Edge weights: the words that two sentences share, after stemming and expansion."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from topickeep.text.ragged import count_matrix


class Edges:
    """The similarity matrix. It is computed a row at a time, since the walk visits few of the sentences."""

    def __init__(self, keywords: Sequence[set[str]], expanded: Sequence[set[str]]) -> None:
        """For each sentence, `keywords` holds its stems, and `expanded` holds those and their synonyms' stems."""
        self.keywords = keywords
        self.expanded = expanded
        self.keyword_counts = np.array([len(stems) for stems in keywords])

        all_terms = set().union(*keywords)
        self.columns = {term: column for column, term in enumerate(all_terms)}
        term_columns = np.array([self.columns[term] for term in chain.from_iterable(keywords)], int)
        sentence_offsets = np.append(0, self.keyword_counts.cumsum())
        self.matrix = count_matrix(term_columns, sentence_offsets, len(self.columns))  # sentences x terms

    def similarity(self, node: int) -> NDArray[np.float64]:
        """How many of each sentence's keywords are this one's, or their synonyms."""
        return self._count_shared(self.expanded[node])

    def overlap(self, node: int) -> NDArray[np.float64]:
        """The keywords that each sentence shares with this one, as a share of the shorter sentence's keywords."""
        shared_counts = self._count_shared(self.keywords[node])
        shorter_counts = np.minimum(self.keyword_counts, self.keyword_counts[node])
        return np.asarray(shared_counts / np.maximum(shorter_counts, 1))

    def _count_shared(self, terms: set[str]) -> NDArray[np.float64]:
        """How many of these terms each sentence has."""
        columns = [self.columns[term] for term in terms if term in self.columns]
        indicator = np.zeros(len(self.columns))
        indicator[columns] = 1
        return np.asarray(self.matrix @ indicator)
