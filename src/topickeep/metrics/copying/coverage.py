"""How much a summary takes from a cluster's first document, from its second, and from the rest."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.metrics import Sources
from topickeep.text.ragged import count_known
from topickeep.text.tokenized import Tokenized
from topickeep.text.words import stop_words

PARTS = 3  # the first document, the second, and all later ones


class Coverage:
    def __init__(self, sources: Sources) -> None:
        documents = sources.content.sources
        self.content = {word: number for number, word in enumerate(documents.vocabulary) if word not in stop_words()}
        self.width = len(documents.vocabulary) + 1
        first_documents = documents.group_starts[:-1, None]
        ends = documents.group_starts[1:, None]
        part_starts = np.append(np.minimum(first_documents + np.arange(PARTS), ends), ends[-1])  # in documents
        counts = count_known(documents.terms(self.content), documents.text_tokens[part_starts], self.width)
        self.part_counts = [counts[part::PARTS] for part in range(PARTS)]  # each is clusters x words
        parts = [part.sign() for part in self.part_counts]
        in_one_part = sum(parts) == 1
        self.exclusive_words = [part * in_one_part for part in parts]
        self.has_several = np.diff(documents.group_starts) > 1

    def counts(self, summaries: Tokenized) -> csr_array:
        """Summaries x the sources' content words."""
        return count_known(summaries.terms(self.content), summaries.group_tokens, self.width)

    def shares(self, summaries: Tokenized, rows: Sequence[int]) -> list[NDArray[np.float64]]:
        """For each part, each summary's share of the content words that only that part has."""
        uses = self.counts(summaries).sign()
        shares = []
        for by_cluster in self.exclusive_words:
            exclusive = by_cluster[rows]
            with np.errstate(invalid="ignore"):
                share = (exclusive * uses).sum(axis=1) / exclusive.sum(axis=1)
            shares.append(np.where(self.has_several[rows], share, np.nan))
        return shares
