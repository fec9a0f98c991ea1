"""Intervals and paired tests that cover clusters, LDA seeds and runs. docs/statistics.md gives the reasons.

Where values are means over a system's runs, `runs` holds them again with runs in place of LDA seeds.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri, owens_t, stdtr, stdtrit

from topickeep.analysis import uncertainty
from topickeep.analysis.uncertainty import NEGLIGIBLE_VARIANCE, Uncertainty
from topickeep.analysis.uncertainty import Values as Values

LEVEL = 0.05  # A p-value below this is significant.
FEWEST_CLUSTERS = 10  # With fewer clusters than this, nothing gets a verdict.
DRAWS = 2000  # A permutation test draws this many times.
NEGLIGIBLE_DIFFERENCE = 1e-12  # Anything smaller is rounding error.


class Estimate(NamedTuple):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float


class Test(NamedTuple):
    """A mean difference, its 95% interval, and the two-sided p-value for there being no difference."""

    mean: float
    low: float
    high: float
    p: float


def interval(
    values: NDArray[np.floating], statistic: Callable[[Values], Values] | None = None, runs: Sequence[Values] = ()
) -> Estimate:
    """The mean and its 95% interval. One cluster has no interval.

    The values are clusters x seeds. With a `statistic`, they have further axes. The statistic then receives means
    over clusters, and reduces those further axes to one number for each seed. It must be smooth, as a ratio is.
    """
    cells = np.asarray(values, np.float64)
    if statistic:
        return _estimate(_pseudo_values(cells, statistic), [_pseudo_values(table, statistic) for table in runs])
    mean, low, high = _estimate(cells, runs)
    low, high = np.clip([low, high], *_possible_range(cells)).tolist()
    return Estimate(mean, low, high)


def _possible_range(values: Values) -> tuple[float, float]:
    """The range that the values appear to have, so that no bound is a negative divergence or a share above 1."""
    limit = 1 if abs(values).max() <= 1 else np.inf
    return (0 if values.min() >= 0 else -limit), limit


def _estimate(values: Values, runs: Sequence[Values]) -> Estimate:
    mean = float(values.mean())
    if min(map(len, [values, *runs])) < 2 or not np.isfinite(mean):
        return Estimate(mean, np.nan, np.nan)
    return _bounds(mean, uncertainty.of_mean(values, runs))


def _bounds(mean: float, errors: Uncertainty) -> Estimate:
    quantile = float(stdtrit(errors.degrees_of_freedom, 1 - LEVEL / 2))
    return Estimate(mean, mean - quantile * errors.below, mean + quantile * errors.above)


def _pseudo_values(values: Values, statistic: Callable[[Values], Values]) -> Values:
    """The jackknife's clusters x seeds, whose mean equals the statistic and varies as it does."""
    clusters = len(values)
    means = values.mean(axis=0)  # seeds x ...
    by_seed = statistic(means)  # seeds
    if clusters < 2:
        return by_seed[None]
    leaving_one_out = statistic(means + (means - values) / (clusters - 1))  # clusters x seeds
    if not np.isfinite(leaving_one_out).all():
        return by_seed[None]  # The statistic exists thanks to one cluster at most, so it gets no interval.
    return np.asarray(by_seed + (clusters - 1) * (leaving_one_out.mean(axis=0) - leaving_one_out))


def paired_test(differences: Values, runs: Sequence[Values] = ()) -> Test:
    """Test both the mean difference and the signed ranks, and keep the stronger evidence.

    The ranks find a steady lead that a few wild clusters hide from the mean. The mean finds rare, large failures,
    which the ranks play down. The interval is always the mean's, so it can include zero when p is small.

    Pooled runs are tested by their mean alone. Unlike an LDA seed, a lucky run can win on every cluster, and ranks
    cannot tell that from a real lead.
    """
    of_mean = mean_test(differences, runs)
    if runs or len(differences) < 2 or abs(of_mean.mean) < NEGLIGIBLE_DIFFERENCE:
        return of_mean

    ranks = signed_ranks(differences)
    # A seed's mean rank stops growing once most clusters agree, which would make unlike seeds look alike.
    # Its ratio to the ranks' spread goes on growing for longer.
    ranks /= np.maximum(ranks.std(axis=0), 1)
    of_ranks = mean_test(ranks)

    # The ranks count only if the mean bears them out. It does not if a few failures undo most of a typical lead.
    by_cluster = differences.mean(axis=1)  # clusters
    is_borne_out = of_ranks.mean * of_mean.mean > 0 and abs(of_mean.mean) >= abs(np.median(by_cluster)) / 2
    rank_p = max(of_ranks.p, _least_p_of_signs(ranks)) if is_borne_out else 1.0
    correlation = _correlation(by_cluster, ranks.mean(axis=1))
    least_p = min(of_mean.p, rank_p, _p_of_wide_lead(differences))
    return of_mean._replace(p=_smaller_of_two(least_p, correlation))


def _p_of_wide_lead(differences: Values) -> float:
    """Two or three seeds cannot rule out that seeds vary enormously, so even the widest lead would be a tie.

    But no LDA seed moves a mean by as much as single clusters differ. A lead that exceeds their standard deviation
    under every seed is therefore tested with the clusters' degrees of freedom.
    """
    mean = float(differences.mean())
    is_wide = np.sign(mean) * differences.mean(axis=0) > differences.std(axis=0, ddof=1)  # seeds
    if not is_wide.all() or (errors := uncertainty.of_mean(differences)).below == 0:
        return 1.0
    return _test(mean, errors._replace(degrees_of_freedom=len(differences) - 1)).p


def mean_test(differences: Values, runs: Sequence[Values] = ()) -> Test:
    """Test the mean difference alone. The p-value is below LEVEL exactly when the interval excludes zero."""
    mean = float(differences.mean())
    if len(differences) < 2:
        return Test(mean, np.nan, np.nan, 1.0)
    errors = uncertainty.of_mean(differences, runs)
    if errors.below == 0:  # The difference is the same in every cluster, so a t-test would divide by zero.
        return Test(mean, mean, mean, _least_p_of_signs(differences))
    return _test(mean, errors)


def t_test(mean: float, variance: float, degrees_of_freedom: float) -> Test:
    """A two-sided t-test of a mean, given the variance of that mean."""
    error = float(np.sqrt(max(variance, NEGLIGIBLE_VARIANCE)))
    return _test(mean, Uncertainty(error, error, degrees_of_freedom))


def _test(mean: float, errors: Uncertainty) -> Test:
    error_towards_zero = errors.below if mean > 0 else errors.above
    one_tail = float(stdtr(errors.degrees_of_freedom, -abs(mean) / error_towards_zero))
    return Test(*_bounds(mean, errors), 2 * one_tail)


def signed_ranks(differences: Values) -> Values:
    """Each difference's rank by size within its seed, with its sign. Ties share a rank, and a zero stays zero.

    Ranks within a seed do not change when the seed scales every score, as it mostly does to a divergence.
    """
    sizes = abs(differences)  # clusters x seeds
    sizes[sizes < NEGLIGIBLE_DIFFERENCE] = 0
    ranks = np.column_stack([_ranks(column) for column in sizes.T])  # clusters x seeds
    return np.asarray(ranks * np.sign(differences) * (sizes > 0))


def _ranks(sizes: Values) -> Values:
    """The same as SciPy's `rankdata`, whose stable sort is several times slower."""
    _, group_of_size, group_sizes = np.unique(sizes, return_inverse=True, return_counts=True)
    middle_ranks = group_sizes.cumsum() - (group_sizes - 1) / 2
    return np.asarray(middle_ranks[group_of_size])


def _least_p_of_signs(differences: Values) -> float:
    """The chance that all the clusters that differ fall on one side. No test of signs or ranks can go below it."""
    differing = int((abs(differences.mean(axis=1)) >= NEGLIGIBLE_DIFFERENCE).sum())
    return min(2 * 0.5**differing, 1.0)


def _correlation(first: Values, second: Values) -> float:
    if min(first.var(), second.var()) < NEGLIGIBLE_VARIANCE:
        return 1.0
    return float(np.corrcoef(first, second)[0, 1])


def _smaller_of_two(p: float, correlation: float) -> float:
    """Correct the smaller of two tests' p-values, by the chance that either of two correlated normals is as large.

    The result is p itself for tests that always agree, and at most twice p.
    """
    z = ndtri(p / 2)
    independence = np.sqrt((1 - max(correlation, 0)) / (1 + max(correlation, 0)))
    return min(p + 4 * float(owens_t(z, independence)), 1.0)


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
