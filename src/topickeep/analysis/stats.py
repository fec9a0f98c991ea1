"""Intervals and paired tests that cover both clusters and LDA seeds."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri, stdtr, stdtrit

DRAWS = 2000
MOST_UNITS = 2000  # more clusters than this are drawn in as many random groups, whose mean varies just as much
LEVEL = 0.05
Values = NDArray[np.float64]  # clusters x seeds; a score that has no seed has one column


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


class Test(NamedTuple):
    mean: float
    low: float
    high: float
    p: float


@lru_cache(maxsize=6)
def _weights(size: int, stream: int) -> NDArray[np.float32]:
    """Draws x items: the share of each draw that each item makes up. Seeded, so that no interval depends on another."""
    rng, weights = np.random.default_rng([stream, size]), np.empty((DRAWS, size), np.float32)
    for draw in weights:
        draw[:] = np.bincount(rng.integers(size, size=size), minlength=size) / size
    return weights


def interval(values: NDArray[np.floating], statistic: Callable[[Values], Values] | None = None) -> Estimate:
    """The mean and its 95% interval, resampling clusters and seeds independently (Owen 2007).

    With a `statistic`, the values have a third axis, and it turns each seed's means along that axis into one number.
    """
    clusters, seeds = values.shape[:2]
    means = values.mean(axis=0, dtype=np.float64)
    centred = (values - means).astype(np.float32).reshape(clusters, -1)
    if clusters > MOST_UNITS:
        shuffled = centred[np.random.default_rng(0).permutation(clusters)]
        centred = np.add.reduceat(shuffled, np.arange(MOST_UNITS) * clusters // MOST_UNITS) * (MOST_UNITS / clusters)
    drawn = means + (_weights(len(centred), 0) @ centred).reshape(DRAWS, *means.shape)
    if statistic:
        means, drawn = statistic(means), statistic(drawn)
    mean = float(means.mean())
    if clusters < 2:
        return Estimate(mean, np.nan, np.nan)
    spread = ((drawn - mean) * _weights(seeds, 1)).sum(axis=1)
    # Less the statistic's bias, and widened as a t interval is, since percentiles are too narrow in a small sample.
    widening = stdtrit(clusters - 1, 1 - LEVEL / 2) / ndtri(1 - LEVEL / 2) * np.sqrt(clusters / (clusters - 1))
    bounds = mean + widening * np.percentile(spread - spread.mean(), [2.5, 97.5])
    possible = np.append(drawn if statistic else values, means)
    low, high = bounds.clip(possible.min(), possible.max())
    return Estimate(mean, float(low), float(high))


def paired_test(differences: Values) -> Test:
    """A t-test of the mean, with clusters and seeds as crossed random effects.

    The bootstrap counts the noise of each single cell three times, so a test built on it would reject too seldom.
    """
    clusters, seeds = differences.shape
    mean = float(differences.mean())
    if clusters < 2:
        return Test(mean, np.nan, np.nan, 1.0)
    parts = [(differences.mean(axis=1).var(ddof=1) / clusters, clusters - 1)]
    if seeds > 1:
        residual = differences - differences.mean(axis=0) - differences.mean(axis=1, keepdims=True) + mean
        noise = (residual**2).sum() / (clusters - 1) / (seeds - 1) / clusters
        parts.append((max(differences.mean(axis=0).var(ddof=1) - noise, 0) / seeds, seeds - 1))
    variance = sum(part for part, _ in parts)
    if variance < 1e-24:
        return Test(mean, mean, mean, 1.0 if abs(mean) < 1e-12 else 0.5 ** (clusters - 1))  # the sign test
    return t_test(mean, variance, variance**2 / sum(part**2 / freedom for part, freedom in parts))  # Satterthwaite


def t_test(mean: float, variance: float, freedom: float) -> Test:
    error = float(np.sqrt(variance))
    margin = float(stdtrit(freedom, 1 - LEVEL / 2)) * error
    return Test(mean, mean - margin, mean + margin, 2 * float(stdtr(freedom, -abs(mean) / error)))


def holm(p: ArrayLike) -> NDArray[np.float64]:
    """p-values corrected for being tested together (Holm 1979)."""
    values = np.asarray(p, float)
    order, corrected = np.argsort(values), np.empty(len(values))
    corrected[order] = np.minimum(np.maximum.accumulate(values[order] * np.arange(len(values), 0, -1)), 1)
    return corrected
