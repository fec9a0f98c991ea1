"""The sources' terms by importance, and which of them each summary has."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.rouge.stemming import wordnet_irregular
from topickeep.text.language import ENGLISH, language
from topickeep.text.salience import HALF_PLACE, POWER, prominence
from topickeep.text.tokenized import Numbers, Tokenized, counts, owners
from topickeep.text.words import stemmer, stop_words

LISTED = 8  # dropped words
Floats = NDArray[np.float64]


class Matching:
    """`weights` is summaries x terms. `credit`, from 0 to 1, has a value for each of its entries."""

    def __init__(
        self, own: Tokenized, sources: Tokenized, rows: Numbers, half_place: float = HALF_PLACE, power: float = POWER
    ) -> None:
        self.sources, self.rows, self.numbers = sources, rows, _base_forms(own.vocabulary)
        self.source_terms, used, width = sources.terms(self.numbers), own.terms(self.numbers), len(self.numbers) + 1
        self.used = counts(used, own.group_tokens, width)
        self.holds = counts(self.source_terms, sources.sentence_starts, width).sign()
        places = np.arange(len(sources.sentences)) - sources.text_starts[owners(sources.text_starts)]
        mentions = prominence(places, half_place) * _first_copies(sources)
        by_cluster = csr_array((mentions, np.arange(len(places)), sources.group_sentences))
        self.weights = (by_cluster @ self.holds)[rows].power(power).sorted_indices()
        self.owners = owners(self.weights.indptr)
        self.credit = _entries(self.used, self.owners, self.weights.indices).clip(max=1)

    def kept(self) -> Floats:
        """The weight kept, over the geometric mean of all the weight and the most that so many words could hold."""
        size, starts, weights = len(self.rows), self.weights.indptr, self.weights.data
        could_hold = np.arange(len(weights)) - starts[self.owners] < self.used.sum(axis=1).clip(1)[self.owners]
        kept, total, most = (
            np.bincount(self.owners, values, size)
            for values in (weights * self.credit, weights, weights[self._heaviest_first(weights)] * could_hold)
        )
        with np.errstate(invalid="ignore"):  # sources without a content word have nothing to keep
            return np.asarray(kept / np.sqrt(total * np.maximum(most, kept)))

    def dropped(self) -> Iterator[tuple[str, str]]:
        """For each summary, the heaviest words that it lacks, and the source sentence that loses most."""
        lost, starts, terms = self.weights.data * (self.credit == 0), self.weights.indptr, self.weights.indices
        order = self._heaviest_first(lost)
        listed = order[(np.arange(len(lost)) - starts[self.owners] < LISTED) & (lost[order] > 0)]
        spellings, bounds = self._spellings(listed), np.searchsorted(self.owners[listed], np.arange(len(starts)))
        groups = self.sources.group_sentences
        summary_of = np.zeros(len(groups) - 1, np.intp)
        summary_of[self.rows] = np.arange(len(self.rows))
        sentences = owners(self.holds.indptr)
        table = csr_array((lost, terms, starts), shape=self.weights.shape)
        each = _entries(table, summary_of[owners(groups)][sentences], self.holds.indices)
        # By the root of its length, or the longest sentence would always lose most.
        loss = np.bincount(sentences, each, groups[-1]) / np.sqrt(np.diff(self.holds.indptr) + 1)
        for row, start, stop in zip(self.rows.tolist(), bounds[:-1].tolist(), bounds[1:].tolist(), strict=True):
            worst = groups[row] + loss[groups[row] : groups[row + 1]].argmax() if stop > start else None
            yield ", ".join(spellings[start:stop]), "" if worst is None else self.sources.sentences[worst]

    def _heaviest_first(self, values: Floats) -> NDArray[np.intp]:
        """Within each summary's entries."""
        ranks = (values / (values + 1) * 2**31).astype(np.int64)
        return np.argsort((self.owners.astype(np.int64) << 32) - ranks, kind="stable")

    def _spellings(self, entries: Numbers) -> list[str]:
        """Those terms as their own clusters first spell them."""
        tokens, width = self.sources.tokens, self.weights.shape[1]
        terms, vocabulary = self.weights.indices[entries], self.sources.vocabulary
        wanted = csr_array(
            (np.arange(len(entries)) + 1, (self.rows[self.owners[entries]], terms)),
            shape=(len(self.sources.group_starts) - 1, width),
        )
        content = np.flatnonzero(self.source_terms >= 0)[::-1]  # of repeated indices, NumPy assigns the last
        places = _entries(wanted, owners(self.sources.group_tokens)[content], self.source_terms[content])
        found = np.zeros(len(entries) + 1, np.int32)
        found[places] = tokens[content]
        return [vocabulary[word] for word in found[1:].tolist()]


def _base_forms(vocabulary: list[str]) -> dict[str, int]:
    """Content words, numbered by stems that also join "struck" to "strike" and "children" to "child"."""
    stem, irregular = stemmer(), wordnet_irregular() if language() == ENGLISH else {}
    stop = stop_words() - {"won"}  # it is on the list as part of "won't"
    stems = {word: stem(word) for word in vocabulary if word not in stop}
    # The stem is looked up too, or "shots" would not follow "shot".
    stems |= {word: stem(base) for word, own in stems.items() if (base := irregular.get(word) or irregular.get(own))}
    numbers = {own: number for number, own in enumerate(stems.values())}
    return {word: numbers[own] for word, own in stems.items()}


def _first_copies(sources: Tokenized) -> NDArray[np.bool_]:
    """A caption or an article that was scraped twice is no more important for it."""
    first = np.zeros(len(sources.sentences), bool)
    placed = list(zip(owners(sources.group_sentences).tolist(), sources.sentences, strict=True))
    first[list(dict(zip(reversed(placed), reversed(range(len(placed))), strict=True)).values())] = True
    return first


def _entries(matrix: csr_array, rows: Numbers, columns: Numbers) -> NDArray[Any]:
    return np.asarray(matrix[rows, columns]) if len(rows) else np.zeros(0, matrix.dtype)
