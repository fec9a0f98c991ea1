import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from topickeep.analysis import questions, relative, robustness
from topickeep.analysis.choice import as_good_as_best
from topickeep.analysis.ranking import rank
from topickeep.analysis.stats import holm, interval, paired_test
from topickeep.analysis.topic_shifts import shifts
from topickeep.core.records import Measure
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.io.scores import Score
from topickeep.report import latex
from topickeep.topics.vectors import TopicVectors

IDS = [f"c{number}" for number in range(200)]
LOWER, HIGHER, NEITHER = (Measure("", direction) for direction in (False, True, None))


def score(level, seed=0, ids=IDS, noise=0.1, measure=LOWER):
    return Score(ids, level + noise * np.random.default_rng(seed).normal(size=(len(ids), 3)), measure=measure)


def test_an_interval_matches_the_standard_error_and_widens_with_disagreeing_seeds():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(400, 1))
    mean, low, high = interval(values)
    assert mean == pytest.approx(values.mean())
    assert high - low == pytest.approx(2 * 1.96 * stats.sem(values[:, 0]), rel=0.1)
    _, seeded_low, seeded_high = interval(values + rng.normal(size=10))
    assert seeded_high - seeded_low > 3 * (high - low)


def test_without_seeds_the_paired_test_is_scipys():
    first, second = np.random.default_rng(0).normal(size=(2, 30))
    expected = stats.ttest_rel(first, second)
    assert paired_test((first - second)[:, None])[1:] == pytest.approx(
        [*expected.confidence_interval(), expected.pvalue]
    )


@pytest.mark.parametrize(("seeds", "seed_effect"), [(1, 0), (12, 0), (12, 0.1), (12, 0.5)])
def test_two_identical_systems_differ_at_about_the_nominal_rate(seeds, seed_effect):
    rng = np.random.default_rng(0)

    def system():
        skewed = rng.lognormal(size=(150, 1), sigma=0.7) + rng.exponential(size=(150, seeds))
        return skewed + seed_effect * rng.normal(size=seeds)

    assert 0.035 < np.mean([paired_test(system() - system()).p < 0.05 for _ in range(2000)]) < 0.065


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.6]).tolist() == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_ties_share_a_range_of_ranks_and_each_metric_has_its_direction():
    levels = {"best": 0.1, "twin": 0.3, "other twin": 0.3, "worst": 0.5}
    measures = {"kl": LOWER, "rouge2": HIGHER, "words": NEITHER}
    board, pairs = rank(
        {
            name: {metric: score(level, n, measure=measure) for metric, measure in measures.items()}
            for n, (name, level) in enumerate(levels.items())
        }
    )
    ranks = board.set_index(["metric", "system"])[["rank_from", "rank_to"]].sort_index(level=0, sort_remaining=False)
    assert ranks.loc["kl"].to_numpy().tolist() == [[1, 1], [2, 3], [2, 3], [4, 4]]
    assert ranks.loc["rouge2"].to_numpy().tolist() == [[4, 4], [2, 3], [2, 3], [1, 1]]
    assert ranks.loc["words"].isna().all(axis=None)
    assert pairs.query("metric == 'kl'").verdict.tolist().count("tie") == 1


def test_a_system_gains_nothing_in_a_test_by_skipping_hard_clusters():
    full = Score(IDS, np.repeat([[0.1], [0.9]], 100, axis=0), measure=LOWER)
    _, pairs = rank({"full": {"kl": full}, "easy only": {"kl": Score(IDS[:100], full.values[:100], measure=LOWER)}})
    assert pairs[["difference", "n", "verdict"]].to_numpy().tolist() == [[0, 100, "tie"]]


def test_an_ordering_that_one_setting_reverses_does_not_hold_everywhere():
    usual, strong = "K=5 alpha=0.1 kl", "K=5 alpha=1.0 js"
    levels = {"a": (0.1, 0.2), "b": (0.2, 0.1), "c": (0.9, 0.9)}
    sweep = {name: {usual: score(first), strong: score(second)} for name, (first, second) in levels.items()}
    table = robustness.orderings(sweep, rank({name: {"kl": own[usual]} for name, own in sweep.items()})[1])
    assert table.verdict.tolist() == ["depends on the setting", "holds everywhere", "holds everywhere"]
    assert table.exceptions[0] == strong
    assert robustness.means(sweep)["rank"].tolist() == [1, 2, 3, 2, 1, 3]


def test_a_relative_score_by_hand_and_free_of_the_models_scale():
    anchors = [score(level, n) for n, level in enumerate([1.0, 0.5, 2.5])]
    found = relative.relative(*anchors)
    assert found.low < 0.75 < found.high < found.low + 0.02
    assert relative.relative(*(Score(IDS, 3 * each.values) for each in anchors)) == pytest.approx(found)


def test_coherence_says_when_it_cannot_choose():
    def table(*rows):
        return pd.DataFrame(
            [(k, "c_v", value) for k, values in rows for value in values], columns=["topics", "measure", "value"]
        )

    assert as_good_as_best(table((5, [0.3, 0.31, 0.29]), (10, [0.5, 0.51, 0.49]), (15, [0.5, 0.52, 0.495]))) == [15, 10]
    assert as_good_as_best(table((5, [0.3, 0.31]), (10, [0.5, 0.51]))) == [10]
    assert as_good_as_best(table((5, [0.3]), (10, [0.5]))) == [10, 5]


def test_a_gap_that_length_explains_vanishes_at_equal_length():
    def system(copied, kl, seed):
        return {"copy_rate": score(copied, noise=0), "kl": score(kl, seed), "kl_equal_length": score(0.6, seed)}

    scores = {"copier": system(0.97, 0.2, 1), "writer": system(0.5, 0.5, 2), "lead": system(1, 9, 3)}
    answers = dict(questions.extractive_or_abstractive(scores, ["copier", "writer"], set()))
    assert answers["gap"].low < 0.3 < answers["gap"].high
    assert answers["gap_equal_length"].low < 0 < answers["gap_equal_length"].high
    assert not list(questions.extractive_or_abstractive(scores, ["copier"], set()))


def vectors(theta):
    ones = np.ones(len(theta), int)
    return TopicVectors(IDS[: len(theta)], ones, ones, np.array(theta, np.float32)[:, None])


def test_evenness_by_hand():
    first, second = [0.9, 0.1], [0.1, 0.9]
    answers = dict(
        questions.topics_are_even(vectors([first] * 150 + [second] * 50), vectors([first] * 100 + [second] * 100))
    )
    expected = {"largest_topic_share": 0.75, "effective_topics": 0.75**-0.75 * 0.25**-0.25, "gold_share_moved": 0.25}
    assert {name: answer.mean for name, answer in answers.items()} == pytest.approx(expected)
    assert answers["largest_topic_share"][1:] == pytest.approx([0.69, 0.81], abs=0.01)


def test_dropped_and_inflated_topics_are_named():
    summaries = [0.3, 0.5, 0.2] + 0.01 * np.random.default_rng(0).normal(size=(200, 3))
    assert [row[-1] for row in shifts(vectors([[0.5, 0.3, 0.2]] * 200), vectors(summaries))] == [
        "drops",
        "inflates",
        "",
    ]


def test_users_text_stays_text_in_latex():
    table = latex.table(pd.DataFrame({"System": [r"[a]_b \input{x} 5% & ~"], "KL": ["0.1"]}), "$1 #2")
    assert r"{[}a{]}\_b \textbackslash{}input\{x\} 5\% \& \textasciitilde{} & 0.1 \\" in table
    assert r"\caption{\$1 \#2}" in table
    assert r"\begin{tabular}{lr}" in table


@given(st.text("=+-@'07NA ,\"", min_size=1, max_size=5))
def test_an_id_is_never_a_formula_in_a_spreadsheet_and_reads_back_whole(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    write_csv(path, [(text, -1.5)], ["id", "value"])
    assert list(csv.reader(path.read_text().splitlines()))[1][0][0] not in "=+-@"
    assert read_csv(path).to_numpy().tolist() == [[text, -1.5]]


def test_a_small_samples_interval_is_wide_possible_and_absent_for_one_cluster():
    rng = np.random.default_rng(0)
    found = np.array([interval(rng.exponential(size=(5, 1))) for _ in range(300)])
    assert np.mean((found[:, 1] < 1) & (found[:, 2] > 1)) > 0.85
    assert found.min() > 0
    assert np.isnan(interval(np.ones((1, 3))).low)


def test_scores_with_different_signatures_are_not_ranked_together():
    odd = Score(IDS, score(0.9).values, "fewer references", HIGHER)
    board, pairs = rank(
        {
            "gold": {"rouge2": odd},
            "a": {"rouge2": score(0.1, measure=HIGHER)},
            "b": {"rouge2": score(0.2, measure=HIGHER)},
        }
    )
    assert pairs[["system", "other"]].to_numpy().tolist() == [["b", "a"]]
    assert board.rank_to.tolist() == pytest.approx([np.nan, 2, 1], nan_ok=True)
