"""Distances between topic vectors (section 3.4), along the last axis."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.floating]  # (..., topics)


def kl(source: Vectors, summary: Vectors) -> NDArray[np.float64]:
    """KL(source || summary) in nats, for vectors without zeros."""
    p = _normalised(source)
    q = _normalised(summary)
    divergence = (p * np.log(p / q)).sum(axis=-1)
    # Rounding can take the divergence of two nearly equal vectors just below zero.
    non_negative: NDArray[np.float64] = np.maximum(divergence, 0)
    return non_negative


def js(source: Vectors, summary: Vectors) -> NDArray[np.float64]:
    """The Jensen-Shannon divergence in bits, from 0 to 1."""
    middle = (source.astype(np.float64) + summary) / 2
    divergence: NDArray[np.float64] = (kl(source, middle) + kl(summary, middle)) / (2 * np.log(2))
    return divergence


def _normalised(vectors: Vectors) -> NDArray[np.float64]:
    """The vectors in double precision, each with a sum of 1."""
    totals = vectors.sum(axis=-1, keepdims=True, dtype=np.float64)
    normalised: NDArray[np.float64] = vectors / totals
    return normalised
