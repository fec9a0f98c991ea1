"""K-Means on topic vectors (section 3.3), with one centre for each topic."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2, vq
from scipy.optimize import linear_sum_assignment


def centres(theta: NDArray[np.floating]) -> NDArray[np.float64]:
    """Row k is topic k's centre. Starting from the pure topics needs no seed, and matching keeps the numbers right."""
    found = np.eye(theta.shape[1])
    with warnings.catch_warnings(action="ignore"):  # a topic that leads no text keeps its centre, with a warning
        for _ in range(100):
            before, (found, _) = found, kmeans2(theta.astype(np.float64), found.copy(), iter=3, minit="matrix")
            if np.array_equal(before, found):
                break
    matched: NDArray[np.float64] = found[linear_sum_assignment(found.T, maximize=True)[1]]
    return matched


def nearest(theta: NDArray[np.floating], centres: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.asarray(vq(theta.astype(np.float64), centres)[0], np.intp)
