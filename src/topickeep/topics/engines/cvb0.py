"""Collapsed variational Bayes, zero order (Asuncion et al. 2009).

An entry is one distinct word of one text. Each entry is divided among the topics in shares that add up to 1,
and a sweep updates every entry's shares from the counts that all the other entries give.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

NAME = "collapsed variational Bayes (CVB0; Asuncion et al., 2009)"
SWEEPS = 40
COST = 1

OVERSHOOT = 0.8  # An update goes this much further in its own direction, which reaches the same fit 3 times sooner.
LANES = 16  # numbers that the processor's vector registers take at once
ONE = 32767  # Memory bandwidth bounds a sweep, so each entry's topic shares are 16-bit fractions of this.
ENTRIES_AT_ONCE = 8  # These share one view of their text's counts, so the processor can work on them together.

Floats = NDArray[np.float32]


def fit(counts: csr_array, topics: int, alpha: float, eta: float, seed: int, sweeps: int) -> Floats:
    """P(word | topic) as (words, topics), from counts that are (texts, words)."""
    text_count, word_count = counts.shape
    starts = counts.indptr.astype(np.uint64)  # (texts + 1,): where each text's entries start
    words = counts.indices.astype(np.uint32)  # (entries,)
    repeats = counts.data.astype(np.float32)  # (entries,): how often the text has the word
    alphas = _pad(np.full(topics, alpha))  # (padded topics,)

    # At the start, each entry belongs wholly to one random topic.
    first_topics = np.random.default_rng(seed).integers(topics, size=counts.nnz)  # (entries,)
    shares = np.zeros((counts.nnz, len(alphas)), np.int16)  # (entries, padded topics)
    shares[np.arange(counts.nnz), first_topics] = ONE

    def topic_counts(row_of_entry: NDArray[np.integer], row_count: int) -> Floats:
        cells = row_of_entry.astype(np.int64) * topics + first_topics
        totals = np.bincount(cells, weights=repeats, minlength=row_count * topics)
        return _pad(totals.reshape(row_count, topics))

    by_word = topic_counts(words, word_count)  # (words, padded topics)
    entries_in_text = np.diff(counts.indptr)
    by_text = topic_counts(np.repeat(np.arange(text_count), entries_in_text), text_count)  # (texts, padded topics)
    by_topic = by_word.sum(axis=0, dtype=np.float64) + eta * word_count  # (padded topics,), with the prior added

    for sweep in range(sweeps):
        first_or_last = sweep in (0, sweeps - 1)
        overshoot = np.float32(0 if first_or_last else OVERSHOOT)
        _sweep(starts, words, repeats, shares, by_word, by_text, by_topic, alphas, np.float32(eta), overshoot)

    weights = np.maximum(by_word[:, :topics], 0).astype(np.float64) + eta  # (words, topics)
    phi: Floats = (weights / weights.sum(axis=0)).astype(np.float32)
    return phi


def _pad(values: NDArray[np.number]) -> Floats:
    """Zeros after the last topic fill the processor's vector registers, so that no loop leaves a remainder."""
    topics = values.shape[-1]
    padding = -topics % LANES
    padded = np.zeros((*values.shape[:-1], topics + padding), np.float32)
    padded[..., :topics] = values
    return padded


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _sweep(
    starts: NDArray[np.uint64],
    words: NDArray[np.uint32],
    repeats: Floats,
    shares: NDArray[np.int16],
    by_word: Floats,
    by_text: Floats,
    by_topic: NDArray[np.float64],
    alphas: Floats,
    eta: np.float32,
    overshoot: np.float32,
) -> None:
    """Update every entry's shares once, and the three tables of counts with them."""
    width = len(alphas)
    zero = np.float32(0)
    unit = np.float32(1 / ONE)  # turns a stored share into a fraction
    weights = np.empty(width, np.float32)
    inverse_topic_sizes = np.empty(width, np.float32)
    text_counts = np.empty(width, np.float32)  # always up to date
    text_counts_seen = np.empty(width, np.float32)  # as they were up to ENTRIES_AT_ONCE entries ago

    for text in range(len(by_text)):
        for k in range(width):
            inverse_topic_sizes[k] = 1 / by_topic[k]
            text_counts[k] = by_text[text, k]

        for entry in range(starts[text], starts[text + 1]):
            if np.int64(entry - starts[text]) % ENTRIES_AT_ONCE == 0:
                for k in range(width):
                    text_counts_seen[k] = text_counts[k]

            # The CVB0 update: (count in the word + eta) x (count in the text + alpha) / the topic's size.
            # Both counts leave out one use of the entry itself.
            word = words[entry]
            total = zero
            for k in range(width):
                old_share = np.float32(shares[entry, k]) * unit
                word_factor = max(by_word[word, k] - old_share, zero) + eta
                text_factor = max(text_counts_seen[k] - old_share, zero) + alphas[k]
                weights[k] = word_factor * text_factor * inverse_topic_sizes[k]
                total += weights[k]

            # Overshoot: (1 + overshoot) x the new share - overshoot x the old one, but never below zero.
            stretch = (np.float32(1) + overshoot) / total
            total = zero
            for k in range(width):
                pull_back = overshoot * unit * np.float32(shares[entry, k])
                weights[k] = max(weights[k] * stretch - pull_back, zero)
                total += weights[k]

            # Round the shares to 16 bits, and move the counts by what the stored shares moved.
            to_stored_share = np.float32(ONE) / total
            to_count = repeats[entry] * unit
            for k in range(width):
                new_share = np.int32(weights[k] * to_stored_share + np.float32(0.5))
                share_change = np.int32(new_share - np.int32(shares[entry, k]))
                count_change = np.float32(share_change) * to_count
                shares[entry, k] = new_share
                by_word[word, k] += count_change
                text_counts[k] += count_change

        for k in range(width):
            by_topic[k] += text_counts[k] - by_text[text, k]
            by_text[text, k] = text_counts[k]
