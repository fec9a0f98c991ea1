"""Which of its sources' terms each summary has."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.metrics.content_kept.importance import Importance
from topickeep.text.ragged import Numbers, count_known, owners, places_within
from topickeep.text.tokenized import Tokenized

LISTED = 8  # dropped words
Floats = NDArray[np.float64]


class Matching:
    """`weights` is summaries x terms. `credit`, from 0 to 1, has a value for each of its entries."""

    def __init__(self, importance: Importance, summaries: Tokenized, rows: Sequence[int]) -> None:
        self.importance = importance
        self.rows = np.array(rows)
        self.numbers = importance.term_numbers(summaries.vocabulary)
        width = len(self.numbers) + 1
        self.used = count_known(summaries.terms(self.numbers), summaries.group_tokens, width)
        self.weights = importance.weights[self.rows]
        self.weights.resize(len(rows), width)
        self.summary_of_entry = owners(self.weights.indptr)
        self.credit = _entries(self.used, self.summary_of_entry, self.weights.indices).clip(max=1)

    def kept(self) -> Floats:
        """The weight kept, over the geometric mean of all the weight and the most that so many words could hold."""
        weights = self.weights.data
        content_words = self.used.sum(axis=1).clip(1)
        could_be_held = places_within(self.weights.indptr) < content_words[self.summary_of_entry]
        kept = self._sums(weights * self.credit)
        total = self._sums(weights)
        most = self._sums(weights[self._heaviest_first(weights)] * could_be_held)
        with np.errstate(invalid="ignore"):  # sources without a content word have nothing to keep
            return np.asarray(kept / np.sqrt(total * np.maximum(most, kept)))

    def dropped(self) -> Iterator[tuple[str, str]]:
        """For each summary, the heaviest words that it lacks, and the source sentence that loses most."""
        lost = self.weights.data * (self.credit == 0)
        order = self._heaviest_first(lost)
        listed = order[(places_within(self.weights.indptr) < LISTED) & (lost[order] > 0)]
        listed_summaries = self.summary_of_entry[listed]
        spellings = self.importance.spellings(self.rows[listed_summaries], self.weights.indices[listed])
        list_starts = np.searchsorted(listed_summaries, np.arange(len(self.rows) + 1)).tolist()

        documents = self.importance.documents
        sentence_starts = documents.group_sentences
        losses = self._sentence_losses(lost)
        for summary, row in enumerate(self.rows.tolist()):
            words = spellings[list_starts[summary] : list_starts[summary + 1]]
            if words:
                start, stop = sentence_starts[row : row + 2]
                yield ", ".join(words), documents.sentences[start + losses[start:stop].argmax()]
            else:
                yield "", ""

    def _sentence_losses(self, lost: Floats) -> Floats:
        """The weight that each source sentence loses, over the root of its length, or the longest would lose most."""
        sentence_has = self.importance.sentence_has
        sentence_starts = self.importance.documents.group_sentences
        summary_of_cluster = np.zeros(len(sentence_starts) - 1, np.intp)
        summary_of_cluster[self.rows] = np.arange(len(self.rows))
        sentence_of_mention = owners(sentence_has.indptr)
        summary_of_mention = summary_of_cluster[owners(sentence_starts)][sentence_of_mention]
        lost_weights = csr_array((lost, self.weights.indices, self.weights.indptr), shape=self.weights.shape)
        by_mention = _entries(lost_weights, summary_of_mention, sentence_has.indices)
        by_sentence = np.bincount(sentence_of_mention, by_mention, sentence_starts[-1])
        return np.asarray(by_sentence / np.sqrt(np.diff(sentence_has.indptr) + 1))

    def _sums(self, values: Floats) -> Floats:
        """Over each summary's entries."""
        return np.asarray(np.bincount(self.summary_of_entry, values, len(self.rows)), float)

    def _heaviest_first(self, values: Floats) -> NDArray[np.intp]:
        """The entries by summary, and within each by falling value. One whole-number key sorts faster than two."""
        below_one = values / (values + 1)
        keys = self.summary_of_entry.astype(np.int64) * 2**32 - (below_one * 2**31).astype(np.int64)
        return np.argsort(keys, kind="stable")


def _entries(matrix: csr_array, rows: Numbers, columns: Numbers) -> NDArray[Any]:
    return np.asarray(matrix[rows, columns]) if len(rows) else np.zeros(0, matrix.dtype)
