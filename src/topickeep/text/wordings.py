"""Keys by which the same wording is recognised within a cluster: for sentences, and for runs of words."""

import numpy as np
from numpy.typing import NDArray

from topickeep.text.ragged import Numbers, owners, places_within
from topickeep.text.tokenized import Tokenized

MIXER = np.uint64(0x9E3779B97F4A7C15)  # an odd multiplier, which spreads a number over the upper bits
Keys = NDArray[np.uint64]


def sentence_keys(texts: Tokenized, clusters: Numbers) -> Keys:
    """A key for each sentence. `clusters` numbers each group's cluster."""
    placed_words = _mixed(_mixed(texts.tokens) + places_within(texts.sentence_starts).astype(np.uint64))
    running_sums = np.append(np.uint64(0), placed_words.cumsum())  # They wrap around, and so do their differences.
    sums = np.diff(running_sums[texts.sentence_starts])
    return sums + _mixed(clusters)[owners(texts.group_sentences)]


def run_keys(texts: Tokenized, clusters: Numbers, length: int) -> tuple[Keys, NDArray[np.intp]]:
    """A key for each run of so many words within a group, and the token at which each run starts."""
    group_of_token = owners(texts.group_tokens)
    starts = np.flatnonzero(group_of_token[: 1 - length] == group_of_token[length - 1 :])
    keys = _mixed(clusters)[group_of_token[starts]]
    for offset in range(length):
        keys = _mixed(keys + texts.tokens[starts + offset].astype(np.uint64))
    return keys, starts


def without_repeats(texts: Tokenized) -> Tokenized:
    """Each group with only the first copy of a sentence."""
    keys = sentence_keys(texts, np.arange(len(texts.group_starts) - 1))
    _, first_copies = np.unique(keys, return_index=True)
    is_first_copy = np.zeros(len(keys), bool)
    is_first_copy[first_copies] = True
    return texts.with_sentences(is_first_copy)


def _mixed(numbers: Numbers) -> Keys:
    spread = (numbers.astype(np.uint64) + np.uint64(1)) * MIXER
    return np.asarray((spread ^ (spread >> np.uint64(32))) * MIXER)
