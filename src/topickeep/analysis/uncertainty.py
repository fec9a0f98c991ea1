"""How uncertain a mean is, when clusters, LDA seeds and a system's runs are crossed random effects.

scripts/benchmarks/intervals.py measures how often the resulting intervals cover the truth.
"""

from collections.abc import Sequence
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


class Factor(NamedTuple):
    """What LDA seeds, or a system's runs, add to the uncertainty of a mean."""

    levels: int
    variance: float
    noise_variance: float  # the part of that which comes from single cells
    third_moment: float


def of_mean(values: Values, runs: Sequence[Values] = ()) -> Uncertainty:
    """The uncertainty of the mean of all the values, which need at least two clusters.

    Where the values are means over runs, `runs` holds them as clusters x runs, once for each set of seeds.
    """
    clusters = len(values)
    cluster_effects = values.mean(axis=1) - values.mean()  # clusters
    factors = [_factor(table) for table in [values, *runs] if table.shape[1] > 1]

    cluster_variance = _variance_of_mean(cluster_effects)
    seed_variance = sum(factor.variance for factor in factors)
    # Both the clusters' and the seeds' variance include the noise of single cells, which must count only once.
    unbiased_variance = cluster_variance + seed_variance - sum(factor.noise_variance for factor in factors)
    variance = max(unbiased_variance, seed_variance, LEAST_CLUSTER_SHARE * cluster_variance)
    if variance < NEGLIGIBLE_VARIANCE:
        return Uncertainty(0, 0, clusters - 1)

    error = float(np.sqrt(variance))
    third_moment = _third_moment_of_mean(cluster_effects) + sum(factor.third_moment for factor in factors)
    skewness = third_moment / max(variance, cluster_variance) ** 1.5  # Seeds that agree by luck must not inflate it.
    degrees_of_freedom = _degrees_of_freedom(clusters, factors, variance)
    return Uncertainty(error * _stretch(-skewness), error * _stretch(skewness), degrees_of_freedom)


def _factor(table: Values) -> Factor:
    clusters, levels = table.shape
    effects = table.mean(axis=0) - table.mean()  # levels
    residuals = table - table.mean(axis=1, keepdims=True) - effects  # clusters x levels
    noise_variance = float(np.square(residuals).mean()) / (clusters - 1) / (levels - 1)
    return Factor(levels, _variance_of_mean(effects), noise_variance, _third_moment_of_mean(effects))


def _variance_of_mean(effects: Values) -> float:
    return float(effects.var(ddof=1)) / len(effects)


def _third_moment_of_mean(effects: Values) -> float:
    return float(effects**2 @ effects) / len(effects) ** 3


def _degrees_of_freedom(clusters: int, factors: Sequence[Factor], variance: float) -> float:
    """The harmonic mean of the clusters' and the seeds' degrees of freedom, weighted by their shares of the variance.

    Satterthwaite's rule squares those shares, and is then most confident just when a few seeds agree by luck.
    Two seeds do so often enough to need still more weight.
    """
    levels = np.array([factor.levels for factor in factors])
    shares = np.array([factor.variance for factor in factors]) / variance
    weights = np.where(levels == 2, np.sqrt(shares), shares)
    weights /= max(weights.sum(), 1)
    return float(1 / ((weights / (levels - 1)).sum() + (1 - weights.sum()) / (clusters - 1)))


def _stretch(skewness: float) -> float:
    """The factor that widens the side of the long tail, since most samples hold too little of that tail.

    The other side is never narrowed: in a sample of symmetric values, one outlier would then make a false finding.
    """
    tail = max(skewness, 0)
    return 1 + FIRST_ORDER_STRETCH * tail + SECOND_ORDER_STRETCH * tail**2
