"""K-Means on topic vectors (section 3.3), with one centre for each topic."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2, vq
from scipy.optimize import linear_sum_assignment

# SciPy's K-Means does not stop when it has converged, so it runs in short rounds with a test after each.
STEPS_IN_A_ROUND = 3
MOST_ROUNDS = 100


def centres(theta: NDArray[np.floating]) -> NDArray[np.float64]:
    """The centres of the vectors in `theta`, which is (texts, topics). Row k of the result is topic k's centre."""
    unmatched = _converged_centres(theta.astype(np.float64))  # (centres, topics)
    # A centre can drift away from the topic that it started at, so centres and topics are matched one to one.
    _, centre_of_topic = linear_sum_assignment(unmatched.T, maximize=True)
    matched: NDArray[np.float64] = unmatched[centre_of_topic]
    return matched


def nearest(theta: NDArray[np.floating], centres: NDArray[np.float64]) -> NDArray[np.intp]:
    """The number of each vector's nearest centre."""
    centre_numbers, _ = vq(theta.astype(np.float64), centres)
    return np.asarray(centre_numbers, np.intp)


def _converged_centres(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    """The centres start at the pure topics, so no seed is needed."""
    current = np.eye(vectors.shape[1])
    # A topic that leads no text keeps its centre. That is what we want, but SciPy warns about it.
    with warnings.catch_warnings(action="ignore"):
        for _ in range(MOST_ROUNDS):
            previous = current
            current, _ = kmeans2(vectors, previous.copy(), iter=STEPS_IN_A_ROUND, minit="matrix")
            if np.array_equal(previous, current):
                break
    return current
