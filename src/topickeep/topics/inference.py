"""A text's topic vector under frozen topics. Every text, source or summary, goes through here."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.topics.models import Models
from topickeep.topics.vectors import TopicVectors
from topickeep.topics.vocabulary import encode

TOLERANCE = 1e-4  # on the sum of the changes to a vector
MOST_STEPS = 500
LANES = 32
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Bags:
    """Texts as counts of known words, ready for any number of models."""

    ids: list[str]
    counts: csr_array
    content_words: NDArray[np.int64]

    @classmethod
    def of(cls, texts: list[tuple[str, str]], vocabulary: list[str]) -> Self:
        counts = encode([text for _, text in texts], vocabulary)
        return cls([key for key, _ in texts], counts[:, :-1], counts.sum(axis=1).astype(np.int64))

    def infer(self, models: Models) -> TopicVectors:
        known = self.counts.sum(axis=1).astype(np.int64)
        return TopicVectors(self.ids, known, self.content_words, infer(self.counts, models.phi, models.alpha))


def infer(counts: csr_array, models: Floats, alpha: float) -> Floats:
    """Texts x models x topics.

    The vector maximises sum(count * log(phi . theta)) + alpha * sum(log theta). That is strictly concave, so it has
    one answer, which needs no random start and is never zero. A text with no known word gets the uniform vector.
    """
    texts = counts.indptr.astype(np.int64), counts.indices.astype(np.uint32), counts.data.astype(np.float32)
    theta = np.empty((counts.shape[0], len(models), models.shape[-1]), np.float32)
    for index, phi in enumerate(models):
        theta[:, index] = _maximise(*texts, np.ascontiguousarray(phi, np.float32), np.float32(alpha))
    return theta


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _maximise(
    starts: NDArray[np.int64], words: NDArray[np.uint32], repeats: Floats, phi: Floats, alpha: np.float32
) -> Floats:
    """Expectation-maximisation. Momentum halves the steps; it starts again whenever the direction turns."""
    topics, zero = phi.shape[1], np.float32(0)
    result = np.zeros((len(starts) - 1, topics), np.float32)
    theta, step = np.empty(topics, np.float32), np.empty(topics, np.float32)
    for text in range(len(result)):
        start, size = starts[text], starts[text + 1] - starts[text]
        width = size + -size % LANES  # words that occur 0 times fill the processor's vector registers
        own, counts, weights = (
            np.empty((topics, width), np.float32),
            np.empty(width, np.float32),
            np.empty(width, np.float32),
        )
        for w in range(width):
            counts[w], word = repeats[start + w] if w < size else zero, words[start + min(w, size - 1)]
            for k in range(topics):
                own[k, w] = phi[word, k]
        best, run = result[text], 0
        for k in range(topics):
            theta[k] = alpha
        for _ in range(MOST_STEPS):
            for w in range(width):
                weights[w] = 0
            for k in range(topics):
                share = theta[k]
                for w in range(width):
                    weights[w] += own[k, w] * share
            for w in range(width):
                weights[w] = counts[w] / weights[w]
            total, change, agreement = zero, zero, zero
            for k in range(topics):
                share = zero
                for w in range(width):
                    share += own[k, w] * weights[w]
                step[k] = share * theta[k] + alpha
                total += step[k]
            for k in range(topics):
                step[k] /= total
                change += abs(step[k] - theta[k])
                agreement += (step[k] - theta[k]) * (step[k] - best[k])
            run = run + 1 if agreement > 0 else 0
            momentum = np.float32(0.8 * max(run - 2, 0) / max(run, 1))
            for k in range(topics):
                theta[k] = max(step[k] + momentum * (step[k] - best[k]), np.float32(0.5) * step[k])
                best[k] = step[k]
            if change < TOLERANCE:
                break
    return result
