"""Divide the sentence graph into groups, by spectral clustering."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2
from scipy.linalg import eigh, qr

from topickeep.summarizers.summpip.word_vectors import unit

DECIMALS = 10


def spectrum(links: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The eigenvectors of the regularised Laplacian, I - (D + τ)^-½ A (D + τ)^-½, as columns, lowest eigenvalue first.

    τ is the mean degree (Qin and Rohe 2013). Without it, each stray sentence or pair would claim a group.
    """
    degrees = links.sum(axis=1)
    tau = degrees.mean() or 1
    scale = (degrees + tau) ** -0.5
    laplacian = np.eye(len(links)) - scale[:, None] * links * scale  # sentences x sentences
    _, eigenvectors = eigh(laplacian, driver="evd")
    return np.asarray(eigenvectors)


def partition(eigenvectors: NDArray[np.float64], count: int) -> list[list[int]]:
    """At most `count` groups of sentence numbers, by k-means on the first `count` eigenvectors."""
    sentence_count = len(eigenvectors)
    if count >= sentence_count:
        return [[index] for index in range(sentence_count)]

    # Without rounding, the rounding error of an unlinked sentence would become its direction.
    leading = eigenvectors[:, :count].round(DECIMALS)  # sentences x count
    points = unit(leading)

    # The pivots of a QR decomposition are far apart, and need no seed (Damle et al. 2019).
    _, pivots = qr(leading.T, mode="r", pivoting=True)
    first_centres = points[pivots[:count]]
    with warnings.catch_warnings(action="ignore"):  # A group may fall empty.
        _, labels = kmeans2(points, first_centres, minit="matrix")
    return sorted(np.flatnonzero(labels == label).tolist() for label in np.unique(labels))
