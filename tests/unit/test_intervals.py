import numpy as np
import pytest
from scipy import stats

from topickeep.analysis.stats import holm, interval, mean_test, paired_test, signed_ranks


def crossed(rng, clusters, seeds, cluster, seed, noise):
    effects = cluster * rng.normal(size=(clusters, 1)) + seed * rng.normal(size=seeds)
    return effects + noise * rng.normal(size=(clusters, seeds))


def ratio(means):
    return means[..., 0] / means[..., 1]


def test_without_seeds_or_skew_the_interval_and_the_test_of_the_mean_are_scipys():
    half = np.random.default_rng(0).normal(size=15)
    values = 0.3 + np.append(half, -half)
    expected = stats.ttest_1samp(values, 0)
    assert mean_test(values[:, None]) == pytest.approx([0.3, *expected.confidence_interval(), expected.pvalue])
    assert interval(values[:, None]) == pytest.approx([0.3, *expected.confidence_interval()])


def test_when_only_the_seeds_differ_the_interval_is_scipys_for_the_seeds():
    by_seed = np.array([9.0, 10, 11])
    expected = stats.ttest_1samp(by_seed, 0).confidence_interval()
    assert interval(np.tile(by_seed, (50, 1))) == pytest.approx([10, *expected])


@pytest.mark.parametrize("sign", [1, -1])
def test_only_the_side_of_the_long_tail_is_widened(sign):
    values = 10 + sign * np.random.default_rng(0).lognormal(size=40)
    expected = stats.ttest_1samp(values, 0).confidence_interval()[::sign]
    short_side, long_side = interval(values[:, None])[1:][::sign]
    assert short_side == pytest.approx(expected[0])
    assert sign * (long_side - expected[1]) > 0.05


@pytest.mark.parametrize(
    ("clusters", "seeds", "deviations"),
    [
        (30, 1, (1, 0, 0)),
        (100, 2, (0.3, 0.3, 0.1)),
        (100, 3, (0.3, 0.2, 0.1)),
        (100, 3, (0.1, 0.2, 0.9)),
        (100, 12, (0.1, 0, 1)),
        (30, 12, (0.9, 0.05, 0.3)),
    ],
)
def test_intervals_cover_normal_and_skewed_means(clusters, seeds, deviations):
    rng = np.random.default_rng(0)
    skewed_mean = np.exp(np.square(deviations).sum() / 2)
    covered = []
    for _ in range(1200):
        hidden = crossed(rng, clusters, seeds, *deviations)
        normal, skewed = interval(5 + hidden), interval(np.exp(hidden))
        covered.append([normal.low < 5 < normal.high, skewed.low < skewed_mean < skewed.high])
    # That is 93 to 97%, and a point each way for so short a simulation.
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.03)


def test_a_ratios_interval_is_the_delta_methods():
    values = np.random.default_rng(0).normal([3, 2], [0.5, 0.4], size=(2000, 2))
    quotient = ratio(values.mean(axis=0))
    margin = 1.96 * stats.sem((values[:, 0] - quotient * values[:, 1]) / values[:, 1].mean())
    mean, low, high = interval(values[:, None], ratio)
    assert mean == pytest.approx(quotient)
    assert [mean - low, high - mean] == pytest.approx([margin, margin], rel=0.01)


def test_a_small_samples_interval_is_wide_possible_and_absent_for_one_cluster():
    rng = np.random.default_rng(0)
    found = np.array([interval(rng.exponential(size=(5, 1))) for _ in range(300)])
    assert np.mean((found[:, 1] < 1) & (found[:, 2] > 1)) > 0.85
    assert found.min() == 0
    assert interval(np.array([[0.1], [0.9], [1]]))[1:] == (0, 1)
    assert np.isnan(interval(np.ones((1, 3))).low)
    assert interval(np.array([[[1.0, 2]]]), ratio) == pytest.approx([0.5, np.nan, np.nan], nan_ok=True)


def test_signed_ranks_are_scipys_within_each_seed_with_ties_and_zeros():
    differences = np.random.default_rng(0).integers(-5, 6, size=(40, 3)).astype(float)
    expected = np.sign(differences) * stats.rankdata(abs(differences), axis=0)
    assert signed_ranks(differences * [1, 2, 0.1]).tolist() == expected.tolist()


def test_a_steady_lead_among_outliers_is_found_about_as_wilcoxons_test_finds_it():
    rng = np.random.default_rng(0)
    differences = np.append(rng.normal(0.03, 0.03, size=90), [3, -2.5, 2, -2, 1.5, -1, 1, -1, 0.5, -0.5])
    assert stats.ttest_1samp(differences, 0).pvalue > 0.3
    wilcoxon = stats.wilcoxon(differences).pvalue
    assert wilcoxon / 100 < paired_test(differences[:, None]).p < 2 * wilcoxon < 1e-5
    with_seeds = differences[:, None] * rng.lognormal(0, 0.2, size=12) + rng.normal(0, 0.02, size=(100, 12))
    assert paired_test(with_seeds).p < 1e-4


def test_where_outliers_part_the_two_tests_p_is_about_twice_wilcoxons():
    differences = np.append(np.random.default_rng(1).normal(0.25, 1, size=300), [50, -50])
    assert paired_test(differences[:, None]).p == pytest.approx(2 * stats.wilcoxon(differences).pvalue, rel=0.1)


@pytest.mark.parametrize(("clusters", "is_clear"), [(30, False), (300, True)])
def test_a_slight_lead_does_not_excuse_bad_failures_on_a_tenth_of_the_clusters(clusters, is_clear):
    gains = np.random.default_rng(0).normal(0.02, 0.005, size=(clusters, 3))
    gains[::10] -= 0.8
    assert stats.wilcoxon(gains.mean(axis=1), alternative="greater").pvalue < 0.01
    test = paired_test(gains)
    assert test.mean < 0
    assert (test.p < 0.05) == is_clear


def test_failures_that_undo_most_of_a_steady_lead_leave_a_tie():
    gains = np.random.default_rng(0).normal(0.05, 0.005, size=(200, 1))
    gains[::10] = -0.4
    test = paired_test(gains)
    assert test.mean > 0
    assert test.p > 0.05


@pytest.mark.parametrize(("seeds", "seed_effect"), [(1, 0), (3, 0.3), (12, 0), (12, 0.5)])
def test_two_identical_systems_differ_at_about_the_nominal_rate(seeds, seed_effect):
    rng = np.random.default_rng(0)

    def system():
        skewed = rng.lognormal(size=(150, 1), sigma=0.7) + rng.exponential(size=(150, seeds))
        return skewed + seed_effect * rng.normal(size=seeds)

    assert 0.025 < np.mean([paired_test(system() - system()).p < 0.05 for _ in range(1000)]) < 0.07


def test_a_constant_difference_gets_the_sign_test_and_rounding_error_is_no_difference():
    assert paired_test(np.full((8, 2), 0.1)).p == pytest.approx(stats.binomtest(8, 8).pvalue)
    assert paired_test(np.zeros((50, 2))).p == 1
    assert paired_test(1e-16 * np.random.default_rng(0).random((50, 2))).p == 1


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.6]).tolist() == pytest.approx([0.09, 0.04, 0.09, 0.6])
