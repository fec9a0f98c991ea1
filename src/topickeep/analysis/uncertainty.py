"""How uncertain a mean is, when clusters and LDA seeds are crossed random effects."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

NEGLIGIBLE_VARIANCE = 1e-24  # Anything smaller is rounding error.

Values = NDArray[np.float64]  # clusters x seeds; a score that has no seed has one column


class Uncertainty(NamedTuple):
    """A mean's standard error on each side, and the degrees of freedom of its t distribution."""

    below: float
    above: float
    degrees_of_freedom: float


class _Caution(NamedTuple):
    """How far to distrust a few seeds that happen to agree. Smaller numbers give wider intervals."""

    noise_discount: float  # the part of the cells' noise that may explain the spread between seeds
    exponent: float  # of the seeds' share of the variance


# These were chosen by simulation. scripts/benchmarks/coverage.py measures what they give.
CAUTION_BY_SEEDS = {2: _Caution(0.1, 0.5), 3: _Caution(0.4, 0.75)}
USUAL_CAUTION = _Caution(0.7, 0.75)
SECOND_ORDER_STRETCH = 3.0

FIRST_ORDER_STRETCH = 0.74  # Johnson (1978) moves the quantile z = 1.96 by this share of itself: (2z² + 1) / 6z.


def of_mean(values: Values) -> Uncertainty:
    """The uncertainty of the mean of all the values, which need at least two clusters."""
    clusters, seeds = values.shape
    cluster_effects = values.mean(axis=1) - values.mean()  # clusters
    seed_effects = values.mean(axis=0) - values.mean()  # seeds
    cluster_variance = cluster_effects.var(ddof=1) / clusters
    seed_variance, noise_variance = _seed_and_noise_variances(values, cluster_effects) if seeds > 1 else (0.0, 0.0)

    # Both the clusters' and the seeds' variance include the noise of single cells, which must count only once.
    variance = cluster_variance + max(seed_variance - noise_variance, 0)
    if variance < NEGLIGIBLE_VARIANCE:
        return Uncertainty(0, 0, clusters - 1)

    error = float(np.sqrt(variance))
    skewness = (_third_moment_of_mean(cluster_effects) + _third_moment_of_mean(seed_effects)) / error**3
    degrees_of_freedom = _degrees_of_freedom(clusters, seeds, seed_variance / variance, noise_variance / variance)
    return Uncertainty(error * _stretch(-skewness), error * _stretch(skewness), degrees_of_freedom)


def _seed_and_noise_variances(values: Values, cluster_effects: Values) -> tuple[float, float]:
    """How much the mean varies with the choice of seeds, and how much of that the noise of single cells explains."""
    clusters, seeds = values.shape
    seed_means = values.mean(axis=0)  # seeds
    residuals = values - seed_means - cluster_effects[:, None]  # clusters x seeds
    cell_variance = np.square(residuals).sum() / (clusters - 1) / (seeds - 1)
    return float(seed_means.var(ddof=1) / seeds), float(cell_variance / values.size)


def _third_moment_of_mean(effects: Values) -> float:
    return float(effects**2 @ effects) / len(effects) ** 3


def _degrees_of_freedom(clusters: int, seeds: int, seed_share: float, noise_share: float) -> float:
    """A weighted harmonic mean of the clusters' and the seeds' degrees of freedom.

    Satterthwaite's rule squares the seeds' share of the variance. It is then most confident just when a few seeds
    agree by luck. An exponent below 1 keeps the weight on the seeds in that case.
    """
    if seeds == 1:
        return clusters - 1
    caution = CAUTION_BY_SEEDS.get(seeds, USUAL_CAUTION)
    unexplained_share = np.clip(seed_share - caution.noise_discount * noise_share, 0, 1)
    seed_weight = float(unexplained_share**caution.exponent)
    return 1 / (seed_weight / (seeds - 1) + (1 - seed_weight) / (clusters - 1))


def _stretch(skewness: float) -> float:
    """The factor that widens the side of the long tail, since most samples hold too little of that tail.

    The other side is never narrowed: in a sample of symmetric values, one outlier would then make a false finding.
    """
    tail = max(skewness, 0)
    return 1 + FIRST_ORDER_STRETCH * tail + SECOND_ORDER_STRETCH * tail**2
