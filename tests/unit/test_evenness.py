import numpy as np
import pandas as pd
import pytest
from scipy import stats

from topickeep.analysis.evenness import Texts, spread_of_gold, spread_of_sources, topics_are_even
from topickeep.report.answers import on_evenness
from topickeep.topics.vectors import TopicVectors


def vectors(first_topic, second_topic, documents=1):
    """Clusters whose texts all lean to one of two topics."""
    theta = np.repeat([[0.9, 0.1]] * first_topic + [[0.1, 0.9]] * second_topic, documents, axis=0).reshape(-1, 1, 2)
    ids = [f"c{text // documents}" for text in range(len(theta))]
    ones = np.ones(len(theta), int)
    return TopicVectors(ids, ones, ones, theta.astype(np.float32))


def said(sources, gold):
    rows = [(measure, *answer) for measure, answer in topics_are_even(sources, gold)]
    answers = pd.DataFrame(rows, columns=["measure", "value", "low", "high", "p"])
    return list(on_evenness({"answers": answers, "topics": pd.DataFrame(index=range(2))}))


def test_evenness_by_hand():
    answers = dict(topics_are_even(vectors(150, 50), vectors(100, 100)))
    expected = {"largest_topic_share": 0.75, "effective_topics": 0.75**-0.75 * 0.25**-0.25, "gold_share_moved": 0.25}
    assert {name: answers[name].mean for name in expected} == pytest.approx(expected)


def test_clusters_of_unequal_size_weigh_by_their_documents():
    sources = Texts(np.array([0, 0, 0, 1]), np.array([[0], [0], [0], [1]]))
    gold = Texts(np.array([0, 1]), np.array([[0], [1]]))
    assert dict(spread_of_gold(sources, gold, 2))["gold_share_moved"].mean == pytest.approx(0.25)


@pytest.mark.parametrize("documents", [1, 5])
def test_with_two_topics_the_tests_are_binomial_and_like_documents_add_no_evidence(documents):
    answers = dict(topics_are_even(vectors(58, 42, documents), vectors(54, 46)))
    assert answers["largest_topic_share"].p == pytest.approx(stats.binomtest(58, 100).pvalue, abs=0.025)
    assert answers["effective_topics"].p == answers["largest_topic_share"].p
    assert answers["gold_share_moved"].p == pytest.approx(stats.binomtest(4, 4).pvalue, abs=0.025)  # McNemar's test


def test_seeds_that_only_renumber_the_topics_add_no_evidence():
    rng = np.random.default_rng(0)
    topics = rng.integers(6, size=100)
    renumbered = np.column_stack([topics, *(rng.permutation(6)[topics] for _ in range(5))])
    one_seed = dict(spread_of_sources(Texts(np.arange(100), topics[:, None]), 6))
    six_seeds = dict(spread_of_sources(Texts(np.arange(100), renumbered), 6))
    np.testing.assert_allclose(list(six_seeds.values()), list(one_seed.values()))


@pytest.mark.parametrize("gold_follows_cluster", [0, 0.7])
def test_gold_and_sources_from_one_even_distribution_look_like_chance(gold_follows_cluster):
    rng = np.random.default_rng(0)

    def texts(clusters, by_cluster, loyalty):
        is_loyal = rng.random((len(clusters), 1)) < loyalty
        return Texts(clusters, np.where(is_loyal, by_cluster[clusters], rng.integers(15, size=is_loyal.shape)))

    significant = []
    for _ in range(200):
        by_cluster = rng.integers(15, size=(242, 1))
        sources = texts(np.repeat(np.arange(242), rng.integers(2, 6, size=242)), by_cluster, 0.7)
        gold = texts(np.arange(242), by_cluster, gold_follows_cluster)
        answers = dict(spread_of_sources(sources, 15, draws=99)) | dict(spread_of_gold(sources, gold, 15, draws=99))
        significant.append([answer.p < 0.05 for name, answer in answers.items() if not name.endswith("chance")])
    assert np.mean(significant, axis=0) == pytest.approx([0.05] * 3, abs=0.04)


@pytest.mark.parametrize(
    ("sources", "gold", "on_sources", "on_gold"),
    [
        ((80, 20), (80, 20), "No, the source documents are spread less evenly", "does not measurably differ"),
        ((52, 48), (90, 10), "The source documents are not measurably less even", "spread differs from"),
        ((52, 48), (9, 0), "The source documents are not measurably less even", "too few clusters have a reference"),
    ],
)
def test_each_verdict_follows_its_test(sources, gold, on_sources, on_gold):
    verdict, figures, gold_verdict = said(vectors(*sources), vectors(*gold))
    assert verdict.startswith(on_sources)
    assert f"The largest topic holds {sources[0]}.0% of them, where chance alone gives 5" in figures
    assert on_gold in gold_verdict


def test_without_references_nothing_is_said_of_gold():
    assert "gold" not in " ".join(said(vectors(80, 20), vectors(0, 0))).lower()


def test_too_few_clusters_claim_nothing_however_many_documents_they_hold():
    assert said(vectors(9, 0, documents=20), vectors(0, 9)) == ["This study cannot say: it has too few clusters."]
