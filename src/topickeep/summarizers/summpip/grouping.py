"""Spectral clustering of the sentence graph."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2
from scipy.linalg import eigh, qr

from topickeep.summarizers.summpip.word_vectors import unit


def spectrum(links: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The eigenvectors of the regularised Laplacian, I - (D + τ)^-½ A (D + τ)^-½, lowest eigenvalue first.

    τ is the mean degree (Qin and Rohe 2013). Without it, each stray sentence or pair would claim a cluster.
    """
    degrees = links.sum(axis=1)
    scale = (degrees + (degrees.mean() or 1)) ** -0.5
    return np.asarray(eigh(np.eye(len(links)) - scale[:, None] * links * scale, driver="evd")[1])


def partition(eigenvectors: NDArray[np.float64], count: int) -> list[list[int]]:
    """At most `count` clusters, by k-means on the first `count` eigenvectors."""
    if count >= len(eigenvectors):
        return [[index] for index in range(len(eigenvectors))]
    leading = eigenvectors[:, :count].round(10)  # or the rounding error of an unlinked sentence becomes its direction
    points = unit(leading)
    starts = qr(leading.T, mode="r", pivoting=True)[1][:count]  # far apart, and no seed (Damle et al. 2019)
    with warnings.catch_warnings(action="ignore"):  # a cluster may fall empty
        labels = kmeans2(points, points[starts], minit="matrix")[1]
    return sorted(np.flatnonzero(labels == label).tolist() for label in np.unique(labels))
