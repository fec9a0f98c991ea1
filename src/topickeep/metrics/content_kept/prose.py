"""Discounts, from 0 to 1, for texts that hold the right words without being a summary."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.metrics import Sources
from topickeep.text.ragged import count_known, owners
from topickeep.text.tokenized import Tokenized
from topickeep.text.words import stop_words

ENOUGH_VARIETY = 0.5
MIXER = np.uint64(0x9E3779B97F4A7C15)  # an odd multiplier, which spreads a hash over the upper bits
HASH_BITS = 40  # of a key; the other 24 number the summary


def fresh_share(summaries: Tokenized) -> NDArray[np.float64]:
    """The share of a summary's runs of three words that do not repeat an earlier one."""
    summary_of_token = owners(summaries.group_tokens).astype(np.uint64)
    tokens = summaries.tokens.astype(np.uint64)
    hashes = ((tokens[2:] * MIXER + tokens[1:-1]) * MIXER + tokens[:-2]) * MIXER
    keys = (summary_of_token[2:] << HASH_BITS) | (hashes >> (64 - HASH_BITS))
    keys = np.sort(keys[summary_of_token[2:] == summary_of_token[:-2]])
    repeated = keys[1:][keys[1:] == keys[:-1]]
    lengths = np.diff(summaries.group_tokens)
    repeats = np.bincount((repeated >> HASH_BITS).astype(np.intp), minlength=len(lengths))
    runs = (lengths - 2).clip(1)
    return np.asarray(1 - repeats / runs)


class FunctionWords:
    """A list of keywords has few distinct stop words, compared with as much of its sources' text."""

    def __init__(self, sources: Sources) -> None:
        self.numbers = {word: number for number, word in enumerate(sorted(stop_words()))}
        self.source_counts = self._counts(sources.tokens)
        self.source_lengths = np.diff(sources.tokens.group_tokens)

    def variety(self, summaries: Tokenized, rows: Sequence[int]) -> NDArray[np.float64]:
        """Full marks go to half as many distinct stop words as source text of that length is expected to have."""
        source_counts = self.source_counts[rows]
        summary_of_entry = owners(source_counts.indptr)
        frequency = source_counts.data / self.source_lengths[rows][summary_of_entry]
        chance_absent = (1 - frequency) ** np.diff(summaries.group_tokens)[summary_of_entry]
        expected = np.bincount(summary_of_entry, 1 - chance_absent, len(rows))
        distinct = np.diff(self._counts(summaries).indptr)
        return np.asarray(np.minimum((distinct + 1) / (ENOUGH_VARIETY * expected + 1), 1))

    def _counts(self, texts: Tokenized) -> csr_array:
        return count_known(texts.terms(self.numbers), texts.group_tokens, len(self.numbers))
