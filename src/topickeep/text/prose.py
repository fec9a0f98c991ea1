"""Signs of texts that hold the right words without being a summary."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.text.ragged import count_known, owners, places_within
from topickeep.text.tokenized import Tokenized
from topickeep.text.wordings import run_keys
from topickeep.text.words import stop_words

ENOUGH_VARIETY = 0.5
SHORTEST_LIST = 12  # words in a row, none of them a stop word


def fresh_share(summaries: Tokenized) -> NDArray[np.float64]:
    """The share of a summary's runs of three words that do not repeat an earlier one."""
    lengths = np.diff(summaries.group_tokens)
    keys, starts = run_keys(summaries, np.arange(len(lengths)), length=3)
    order = np.argsort(keys)
    repeated = order[1:][np.diff(keys[order]) == 0]
    repeats = np.bincount(owners(summaries.group_tokens)[starts[repeated]], minlength=len(lengths))
    runs = (lengths - 2).clip(1)
    return np.asarray(1 - repeats / runs)


def in_word_list(texts: Tokenized) -> NDArray[np.bool_]:
    """For each token, whether it is in a long run without a stop word, as keywords are."""
    is_stop_word = texts.terms(dict.fromkeys(stop_words(), 0)) >= 0
    opens_run = is_stop_word | (places_within(texts.group_tokens) == 0)
    runs = opens_run.cumsum()
    run_lengths = np.bincount(runs, ~is_stop_word)
    return np.asarray(~is_stop_word & (run_lengths[runs] >= SHORTEST_LIST))


class FunctionWords:
    """A list of keywords has few distinct stop words, compared with as much of its sources' text."""

    def __init__(self, sources: Tokenized) -> None:
        self.numbers = {word: number for number, word in enumerate(sorted(stop_words()))}
        self.source_counts = self._counts(sources)
        self.source_lengths = np.diff(sources.group_tokens)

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
