"""Intervals and paired tests that cover both clusters and LDA seeds."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri, stdtr, stdtrit

LEVEL = 0.05  # A p-value below this is significant.
PERCENTILES = (2.5, 97.5)  # These are the ends of a 95% interval.
DRAWS = 2000  # The bootstrap resamples this many times.
MOST_UNITS = 2000  # More clusters than this are drawn in as many random groups, whose mean varies just as much.

# Clusters and seeds are drawn from different streams of random numbers, so that the two draws are independent.
CLUSTER_STREAM = 0
SEED_STREAM = 1

# Anything smaller than these is rounding error.
NEGLIGIBLE_MEAN = 1e-12
NEGLIGIBLE_VARIANCE = 1e-24

Values = NDArray[np.float64]  # clusters x seeds; a score that has no seed has one column


class Estimate(NamedTuple):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float


class Test(NamedTuple):
    """A mean difference, its 95% interval, and the two-sided p-value for its being zero."""

    mean: float
    low: float
    high: float
    p: float


class _VarianceComponent(NamedTuple):
    variance: float
    degrees_of_freedom: int


def interval(values: NDArray[np.floating], statistic: Callable[[Values], Values] | None = None) -> Estimate:
    """The mean and its 95% interval, resampling clusters and seeds independently (Owen 2007).

    The values are clusters x seeds. With a `statistic`, they have further axes. The statistic then receives the
    means over clusters, and reduces those further axes to one number for each seed.
    """
    clusters, seeds = values.shape[:2]
    seed_means = values.mean(axis=0, dtype=np.float64)  # seeds x ...
    drawn_means = _resample_clusters(values, seed_means)  # draws x seeds x ...
    if statistic:
        seed_means = statistic(seed_means)  # seeds
        drawn_means = statistic(drawn_means)  # draws x seeds
    mean = float(seed_means.mean())
    if clusters < 2:
        return Estimate(mean, np.nan, np.nan)

    seed_weights = _draw_weights(seeds, SEED_STREAM)  # draws x seeds
    deviations = ((drawn_means - mean) * seed_weights).sum(axis=1)  # draws
    unbiased_deviations = deviations - deviations.mean()
    bounds = mean + _small_sample_widening(clusters) * np.percentile(unbiased_deviations, PERCENTILES)

    # Widening must not carry a bound to an impossible value, such as a negative divergence.
    possible = np.append(drawn_means if statistic else values, seed_means)
    low, high = bounds.clip(possible.min(), possible.max())
    return Estimate(mean, float(low), float(high))


def _resample_clusters(values: NDArray[np.floating], means: Values) -> Values:
    """The means over clusters in each bootstrap draw. The first axis of the result counts the draws."""
    clusters = len(values)
    centred = (values - means).astype(np.float32).reshape(clusters, -1)  # clusters x all other axes
    units = _random_groups(centred) if clusters > MOST_UNITS else centred  # units x all other axes
    deviations = _draw_weights(len(units), CLUSTER_STREAM) @ units  # draws x all other axes
    return means + deviations.reshape(DRAWS, *means.shape)


def _random_groups(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """Add up the rows in MOST_UNITS random groups, and scale the sums so that their mean is the rows' mean."""
    shuffled = rows[np.random.default_rng(0).permutation(len(rows))]
    group_starts = np.arange(MOST_UNITS) * len(rows) // MOST_UNITS
    group_sums: NDArray[np.float32] = np.add.reduceat(shuffled, group_starts)
    return group_sums * np.float32(MOST_UNITS / len(rows))


@lru_cache(maxsize=6)
def _draw_weights(items: int, stream: int) -> NDArray[np.float32]:
    """The share of each bootstrap draw that each item makes up.

    The generator is seeded afresh, so that no interval depends on those computed before it.
    """
    rng = np.random.default_rng([stream, items])
    weights = np.empty((DRAWS, items), np.float32)  # draws x items
    for draw in range(DRAWS):
        drawn_items = rng.integers(items, size=items)
        weights[draw] = np.bincount(drawn_items, minlength=items) / items
    return weights


def _small_sample_widening(clusters: int) -> float:
    """Percentiles are too narrow in a small sample. This factor widens them as a t interval is widened."""
    t_quantile = stdtrit(clusters - 1, 1 - LEVEL / 2)
    normal_quantile = ndtri(1 - LEVEL / 2)
    bessel_correction = np.sqrt(clusters / (clusters - 1))
    return float(t_quantile / normal_quantile * bessel_correction)


def paired_test(differences: Values) -> Test:
    """A t-test of the mean, with clusters and seeds as crossed random effects.

    The bootstrap counts the noise of each single cell three times, so a test built on it would reject too seldom.
    """
    clusters, seeds = differences.shape
    mean = float(differences.mean())
    if clusters < 2:
        return Test(mean, np.nan, np.nan, 1.0)

    components = [_variance_from_clusters(differences)]
    if seeds > 1:
        components.append(_variance_from_seeds(differences, mean))
    variance = sum(component.variance for component in components)
    if variance < NEGLIGIBLE_VARIANCE:
        return _sign_test(mean, clusters)

    # The degrees of freedom follow Satterthwaite's approximation.
    denominator = sum(component.variance**2 / component.degrees_of_freedom for component in components)
    return t_test(mean, variance, variance**2 / denominator)


def _variance_from_clusters(differences: Values) -> _VarianceComponent:
    """How much the mean varies with the choice of clusters. This includes the noise of single cells."""
    clusters = len(differences)
    cluster_means = differences.mean(axis=1)  # clusters
    return _VarianceComponent(cluster_means.var(ddof=1) / clusters, clusters - 1)


def _variance_from_seeds(differences: Values, mean: float) -> _VarianceComponent:
    """How much the mean varies with the choice of seeds, leaving out the noise of single cells."""
    clusters, seeds = differences.shape
    seed_means = differences.mean(axis=0)  # seeds
    cluster_means = differences.mean(axis=1, keepdims=True)  # clusters x 1
    residuals = differences - seed_means - cluster_means + mean  # clusters x seeds
    cell_variance = (residuals**2).sum() / (clusters - 1) / (seeds - 1)
    seed_variance = max(seed_means.var(ddof=1) - cell_variance / clusters, 0)
    return _VarianceComponent(seed_variance / seeds, seeds - 1)


def _sign_test(mean: float, clusters: int) -> Test:
    """The test for a difference that is the same in every cluster, where a t-test would divide by zero."""
    p = 1.0 if abs(mean) < NEGLIGIBLE_MEAN else 0.5 ** (clusters - 1)
    return Test(mean, mean, mean, p)


def t_test(mean: float, variance: float, degrees_of_freedom: float) -> Test:
    """A two-sided t-test of a mean, given the variance of that mean."""
    standard_error = float(np.sqrt(variance))
    margin = float(stdtrit(degrees_of_freedom, 1 - LEVEL / 2)) * standard_error
    one_tail = float(stdtr(degrees_of_freedom, -abs(mean) / standard_error))
    return Test(mean, mean - margin, mean + margin, 2 * one_tail)


def holm(p: ArrayLike) -> NDArray[np.float64]:
    """Correct p-values for being tested together (Holm 1979)."""
    p_values = np.asarray(p, float)
    smallest_first = np.argsort(p_values)
    tests_remaining = np.arange(len(p_values), 0, -1)
    scaled = p_values[smallest_first] * tests_remaining
    never_falling = np.maximum.accumulate(scaled)
    corrected = np.empty(len(p_values))
    corrected[smallest_first] = np.minimum(never_falling, 1)
    return corrected
