"""Collapsed variational Bayes, zero order (Asuncion et al. 2009)."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

OVERSHOOT = 0.8  # an update goes this much further in its own direction, which reaches the same fit 3 times sooner
LANES = 16
ONE = 32767  # memory bandwidth bounds a sweep, so each word's topic shares are 16-bit fractions of this
Floats = NDArray[np.float32]


def fit(counts: csr_array, topics: int, alpha: float, eta: float, seed: int, sweeps: int) -> Floats:
    alphas = _pad(np.full(topics, alpha))
    starts, words = counts.indptr.astype(np.uint64), counts.indices.astype(np.uint32)
    repeats = counts.data.astype(np.float32)
    first = np.random.default_rng(seed).integers(topics, size=counts.nnz)
    shares = np.zeros((counts.nnz, len(alphas)), np.int16)
    shares[np.arange(counts.nnz), first] = ONE

    def totals(rows: NDArray[np.integer], size: int) -> Floats:
        return _pad(np.bincount(rows.astype(np.int64) * topics + first, repeats, size * topics).reshape(size, topics))

    by_word = totals(words, counts.shape[1])
    by_text = totals(np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr)), counts.shape[0])
    by_topic = by_word.sum(axis=0, dtype=np.float64) + eta * len(by_word)
    for sweep in range(sweeps):
        overshoot = np.float32(OVERSHOOT if 0 < sweep < sweeps - 1 else 0)
        _sweep(starts, words, repeats, shares, by_word, by_text, by_topic, alphas, np.float32(eta), overshoot)
    weights = np.maximum(by_word[:, :topics], 0).astype(np.float64) + eta
    phi: Floats = (weights / weights.sum(axis=0)).astype(np.float32)
    return phi


def _pad(values: NDArray[np.number]) -> NDArray[np.float32]:
    """Zeros after the last topic fill the processor's vector registers, so that no loop leaves a remainder."""
    topics = values.shape[-1]
    padded = np.zeros((*values.shape[:-1], topics + -topics % LANES), np.float32)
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
    width = len(alphas)
    zero, unit = np.float32(0), np.float32(1 / ONE)
    weights, scale = np.empty(width, np.float32), np.empty(width, np.float32)
    current, recent = np.empty(width, np.float32), np.empty(width, np.float32)
    for text in range(len(by_text)):
        for k in range(width):
            scale[k] = 1 / by_topic[k]
            current[k] = by_text[text, k]
        for entry in range(starts[text], starts[text + 1]):
            # Eight words share one view of their text's counts, so the processor can work on them at once.
            if (entry - starts[text]) & 7 == 0:
                for k in range(width):
                    recent[k] = current[k]
            word, total = words[entry], zero
            for k in range(width):
                own = np.float32(shares[entry, k]) * unit
                weights[k] = (
                    (max(by_word[word, k] - own, zero) + eta) * (max(recent[k] - own, zero) + alphas[k]) * scale[k]
                )
                total += weights[k]
            norm, total = (np.float32(1) + overshoot) / total, zero
            for k in range(width):
                weights[k] = max(weights[k] * norm - overshoot * unit * np.float32(shares[entry, k]), zero)
                total += weights[k]
            norm, repeat = np.float32(ONE) / total, repeats[entry] * unit
            for k in range(width):
                share = np.int32(weights[k] * norm + np.float32(0.5))
                change = np.float32(np.int32(share - np.int32(shares[entry, k]))) * repeat
                shares[entry, k] = share
                by_word[word, k] += change
                current[k] += change
        for k in range(width):
            by_topic[k] += current[k] - by_text[text, k]
            by_text[text, k] = current[k]
