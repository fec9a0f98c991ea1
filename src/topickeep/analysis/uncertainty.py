"""How uncertain a mean is, when clusters and LDA seeds are crossed random effects.

scripts/benchmarks/intervals.py measures how often the resulting intervals cover the truth.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

NEGLIGIBLE_VARIANCE = 1e-24  # Anything smaller is rounding error.
LEAST_CLUSTER_SHARE = 0.25  # Seeds that agree by luck cannot take the variance below this share of the clusters'.
FIRST_ORDER_STRETCH = 0.74  # Skewness moves the quantile z = 1.96 by this share of itself: (2z² + 1) / 6z.
SECOND_ORDER_STRETCH = 3.0  # Small samples understate their skewness. This allowance was chosen by simulation.

Values = NDArray[np.float64]  # clusters x seeds; a score that has no seed has one column


class Uncertainty(NamedTuple):
    """A mean's standard error on each side, and the degrees of freedom of its t distribution."""

    below: float
    above: float
    degrees_of_freedom: float


def of_mean(values: Values) -> Uncertainty:
    """The uncertainty of the mean of all the values, which need at least two clusters."""
    clusters, seeds = values.shape
    mean = values.mean()
    cluster_effects = values.mean(axis=1) - mean  # clusters
    seed_effects = values.mean(axis=0) - mean  # seeds
    residuals = values - cluster_effects[:, None] - (seed_effects + mean)  # clusters x seeds

    cluster_variance = _variance_of_mean(cluster_effects)
    seed_variance = _variance_of_mean(seed_effects)
    noise_variance = np.square(residuals).mean() / (clusters - 1) / max(seeds - 1, 1)
    # Both the clusters' and the seeds' variance include the noise of single cells, which must count only once.
    unbiased_variance = cluster_variance + seed_variance - noise_variance
    variance = max(unbiased_variance, seed_variance, LEAST_CLUSTER_SHARE * cluster_variance)
    if variance < NEGLIGIBLE_VARIANCE:
        return Uncertainty(0, 0, clusters - 1)

    error = float(np.sqrt(variance))
    third_moment = _third_moment_of_mean(cluster_effects) + _third_moment_of_mean(seed_effects)
    skewness = third_moment / max(variance, cluster_variance) ** 1.5  # Seeds that agree by luck must not inflate it.
    degrees_of_freedom = _degrees_of_freedom(clusters, seeds, seed_variance / variance)
    return Uncertainty(error * _stretch(-skewness), error * _stretch(skewness), degrees_of_freedom)


def _variance_of_mean(effects: Values) -> float:
    return float(effects.var(ddof=1)) / len(effects) if len(effects) > 1 else 0.0


def _third_moment_of_mean(effects: Values) -> float:
    return float(effects**2 @ effects) / len(effects) ** 3


def _degrees_of_freedom(clusters: int, seeds: int, seed_share: float) -> float:
    """The harmonic mean of the clusters' and the seeds' degrees of freedom, weighted by their shares of the variance.

    Satterthwaite's rule squares those shares, and is then most confident just when a few seeds agree by luck.
    Two seeds do so often enough to need still more weight.
    """
    if seeds == 1:
        return clusters - 1
    seed_weight = float(np.sqrt(seed_share)) if seeds == 2 else seed_share
    return 1 / (seed_weight / (seeds - 1) + (1 - seed_weight) / (clusters - 1))


def _stretch(skewness: float) -> float:
    """The factor that widens the side of the long tail, since most samples hold too little of that tail.

    The other side is never narrowed: in a sample of symmetric values, one outlier would then make a false finding.
    """
    tail = max(skewness, 0)
    return 1 + FIRST_ORDER_STRETCH * tail + SECOND_ORDER_STRETCH * tail**2
