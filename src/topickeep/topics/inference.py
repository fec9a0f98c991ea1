"""A text's topic vector under frozen topics. Every text, source or summary, goes through here."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

TOLERANCE = 1e-4  # on the sum of the changes to a vector
MOST_STEPS = 500
LANES = 32  # numbers that the processor's vector registers take at once
MOMENTUM = 0.8  # what the momentum rises towards while the steps keep their direction
STEPS_BEFORE_MOMENTUM = 2
LEAST_SHARE_KEPT = 0.5  # Momentum never takes a topic below this share of its estimate, so it stays above zero.
Floats = NDArray[np.float32]


def infer(counts: csr_array, models: Floats, alpha: float) -> Floats:
    """Topic vectors as (texts, models, topics), from counts (texts, words) and models (models, words, topics).

    The vector maximises sum(count * log(phi . theta)) + alpha * sum(log theta). That is strictly concave, so it has
    one answer, which needs no random start and is never zero. A text with no known word gets the uniform vector.
    """
    starts = counts.indptr.astype(np.int64)  # (texts + 1,): where each text starts in the next two arrays
    words = counts.indices.astype(np.uint32)
    repeats = counts.data.astype(np.float32)  # how often the text has that word
    theta = np.empty((counts.shape[0], len(models), models.shape[-1]), np.float32)
    for number, model in enumerate(models):
        phi = np.ascontiguousarray(model, np.float32)  # (words, topics)
        theta[:, number] = _maximise(starts, words, repeats, phi, np.float32(alpha))
    return theta


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _maximise(
    starts: NDArray[np.int64], words: NDArray[np.uint32], repeats: Floats, phi: Floats, alpha: np.float32
) -> Floats:
    """Each text's vector under one model, by expectation-maximisation.

    Momentum halves the number of steps. It builds up again from nothing whenever the direction turns.
    """
    topics = phi.shape[1]
    zero = np.float32(0)
    vectors = np.zeros((len(starts) - 1, topics), np.float32)  # (texts, topics)
    theta = np.empty(topics, np.float32)  # where a step starts: the last estimate, carried on by momentum
    estimate = np.empty(topics, np.float32)  # where it ends

    for text in range(len(vectors)):
        # Copy the text's part of phi. It is padded with words that occur 0 times, to fill the vector registers.
        start = starts[text]
        distinct_words = starts[text + 1] - start
        padding = -distinct_words % LANES
        width = distinct_words + padding
        text_phi = np.empty((topics, width), np.float32)
        counts = np.empty(width, np.float32)
        weights = np.empty(width, np.float32)
        for w in range(width):
            counts[w] = repeats[start + w] if w < distinct_words else zero
            word = words[start + min(w, distinct_words - 1)]
            for k in range(topics):
                text_phi[k, w] = phi[word, k]

        last_estimate = vectors[text]  # This is a view, so the final estimate is the text's result.
        steps_in_one_direction = 0
        for k in range(topics):
            theta[k] = alpha
        for _ in range(MOST_STEPS):
            # Expectation: a word's weight is its count, divided by its probability under theta.
            for w in range(width):
                weights[w] = 0
            for k in range(topics):
                topic_share = theta[k]
                for w in range(width):
                    weights[w] += text_phi[k, w] * topic_share
            for w in range(width):
                weights[w] = counts[w] / weights[w]

            # Maximisation: a topic's share is in proportion to its expected number of words, plus alpha.
            total = zero
            for k in range(topics):
                gradient = zero
                for w in range(width):
                    gradient += text_phi[k, w] * weights[w]
                estimate[k] = gradient * theta[k] + alpha
                total += estimate[k]

            change = zero
            agreement = zero  # above zero if this step goes the way in which the estimates are moving
            for k in range(topics):
                estimate[k] /= total
                step = estimate[k] - theta[k]
                change += abs(step)
                agreement += step * (estimate[k] - last_estimate[k])

            steps_in_one_direction = steps_in_one_direction + 1 if agreement > 0 else 0
            steps_with_momentum = max(steps_in_one_direction - STEPS_BEFORE_MOMENTUM, 0)
            momentum = np.float32(MOMENTUM * steps_with_momentum / max(steps_in_one_direction, 1))
            for k in range(topics):
                carried_on = estimate[k] + momentum * (estimate[k] - last_estimate[k])
                theta[k] = max(carried_on, np.float32(LEAST_SHARE_KEPT) * estimate[k])
                last_estimate[k] = estimate[k]
            if change < TOLERANCE:
                break
    return vectors
