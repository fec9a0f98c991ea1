import numpy as np
import pytest
from scipy import stats

from topickeep.analysis.families import family_tests
from topickeep.analysis.lean import leans
from topickeep.analysis.ranking import compare, rank
from topickeep.analysis.relative import relative
from topickeep.analysis.runs import pooled, runs_of, spread
from topickeep.analysis.stats import interval
from topickeep.core.records import Measure
from topickeep.io.scores import Score, of_metric, within

CLUSTERS = 40
IDS = [f"c{number}" for number in range(CLUSTERS)]


def score(values, ids=IDS):
    return Score(ids, np.broadcast_to(values, len(ids)).astype(float)[:, None], "same", Measure("", True))


def rows_of(metric="m", **systems):
    """Each system is its runs' values by seed."""
    runs = {f"{row}{seed}": {metric: score(values)} for row in systems for seed, values in systems[row].items()}
    return pooled(runs, {row: {str(seed): f"{row}{seed}" for seed in systems[row]} for row in systems})


def test_where_only_the_runs_differ_the_interval_is_scipys_for_the_runs():
    board, _ = rank(rows_of(a={0: 9, 1: 10, 2: 11}))
    expected = stats.ttest_1samp([9, 10, 11], 0).confidence_interval()
    assert board[["mean", "low", "high", "n"]].iloc[0].tolist() == pytest.approx([10, *expected, CLUSTERS])


def test_runs_with_the_same_seeds_are_paired_and_others_are_not():
    first, second = [10, 20, 30], [9.1, 19, 28.9]
    _, paired = rank(rows_of(a=dict(enumerate(first)), b=dict(reversed(list(enumerate(second))))))
    _, unpaired = rank(rows_of(a=dict(enumerate(first)), b=dict(enumerate(second, 5))))
    assert paired.p[0] == pytest.approx(stats.ttest_rel(first, second).pvalue)
    t = stats.ttest_ind(first, second).statistic
    assert unpaired.p[0] == pytest.approx(2 * stats.t.sf(t, df=2))


def test_identical_runs_give_the_interval_of_one():
    values = np.random.default_rng(0).normal(size=CLUSTERS)
    board, _ = rank(rows_of(a={0: values, 1: values}, b={0: values}))
    assert (board.low[0], board.high[0]) == pytest.approx((board.low[1], board.high[1]))


def test_a_row_has_the_clusters_of_all_its_runs_and_shows_each_runs_mean():
    runs = {"x": {"m": score([1, 2, 90], ["p", "q", "r"])}, "y": {"m": score([3, 6], ["p", "q"])}}
    rows = {"a": {"1": "x", "0": "y"}}
    by_row = pooled(runs, rows)
    assert by_row["a"]["m"].means() == {"p": 2, "q": 4}
    table = spread({"m": of_metric(by_row, "m")}, rows)
    assert dict(zip(table.run, table["mean"], strict=True)) == {"x": 1.5, "y": 4.5}
    assert table.sd_of_runs.tolist() == pytest.approx([3 / 2**0.5] * 2)
    assert runs_of(within(by_row, {"q"})["a"]["m"])[0].tolist() == [[6, 2]]


def test_every_analysis_counts_the_runs():
    noise = np.random.default_rng(0).normal(0, 0.001, CLUSTERS)
    unsteady = {0: noise, 1: 0.2 + noise, 2: 0.4 + noise}  # Their mean is 0.2, and they cannot rule out 0.
    assert leans(rows_of("first_lean", a=unsteady)).verdict.tolist() == ["none"]

    scores = rows_of("topics_kept", a=unsteady, b={0: 0})
    pairs = rank(scores)[1].assign(clusters="all")
    tests = family_tests(scores, {"a": "extractive", "b": "abstractive"}, [], {"a": "a", "b": "b"}, pairs)
    assert tests.low[0] < 0 < tests.high[0]

    place = relative(scores["a"]["topics_kept"], random=score(0), unrelated=score(1))
    assert place == pytest.approx([0.8, *stats.ttest_1samp([1, 0.8, 0.6], 0).confidence_interval()], abs=0.005)


@pytest.mark.parametrize(("runs", "run_deviation", "first_seed"), [(3, 1, 0), (5, 1, 5), (5, 0.15, 0), (3, 0, 0)])
def test_equal_systems_are_seldom_told_apart_and_intervals_cover(runs, run_deviation, first_seed):
    rng = np.random.default_rng(0)
    covered, told_apart = [], []
    for _ in range(500):
        by_cluster = rng.normal(size=CLUSTERS)
        a, b = by_cluster + run_deviation * rng.normal(size=(2, runs, 1)) + 0.5 * rng.normal(size=(2, runs, CLUSTERS))
        systems = of_metric(rows_of(a=dict(enumerate(a)), b=dict(enumerate(b, first_seed))), "m")
        estimate = interval(systems["a"].values, runs=runs_of(systems["a"]))
        covered.append(estimate.low < 0 < estimate.high)
        told_apart.append(compare("m", systems, True)[0]["verdict"] == "better")
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)
    assert np.mean(told_apart) < 0.07  # 5%, and two standard errors of so short a simulation


def test_a_lead_that_every_run_shows_is_found():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=CLUSTERS) + 0.1 * rng.normal(size=(2, 5, 1)) + 0.3 * rng.normal(size=(2, 5, CLUSTERS))
    _, pairs = rank(rows_of(a=dict(enumerate(a)), b=dict(enumerate(b + 0.5))))
    assert (pairs.system[0], pairs.verdict[0]) == ("b", "better")
