import itertools
import math

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import linear_sum_assignment, minimize
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist, jensenshannon
from scipy.special import softmax
from scipy.stats import entropy
from sklearn.cluster import KMeans

from topickeep.core.errors import InputError
from topickeep.text.tokenized import Tokenized
from topickeep.topics.coherence import coherence, count_windows
from topickeep.topics.divergence import js, kl
from topickeep.topics.engines import cvb0, gensim
from topickeep.topics.fitting import Fitter
from topickeep.topics.heatmap import word_distances
from topickeep.topics.inference import infer
from topickeep.topics.kmeans import centres, nearest
from topickeep.topics.vectors import TopicVectors
from topickeep.topics.vocabulary import Texts, count_content_words, count_words, learn


def planted(topics, texts=600, words=300):
    rng = np.random.default_rng(1)
    phi, theta = rng.dirichlet(np.full(words, 0.05), topics), rng.dirichlet(np.full(topics, 0.1), texts)
    return csr_array(rng.multinomial(80, theta @ phi).astype(float)), phi.T.astype(np.float32), theta


def as_texts(lists, size):
    tokens = np.array([token for text in lists for token in text], np.int32)
    return Texts([f"w{n}" for n in range(size)], tokens, np.cumsum([0, *map(len, lists)]))


@pytest.mark.parametrize(("engine", "topics"), [(cvb0, 5), (cvb0, 18), (gensim, 5)])
def test_lda_recovers_planted_topics(engine, topics):
    counts, phi, _ = planted(topics)
    errors = []
    for found in Fitter(counts, engine, 0.01, engine.SWEEPS).fit(topics, 0.1, [0, 1, 2]).phi:
        distance = cdist(phi.T, found.T, "cityblock") / 2
        errors.append(distance[linear_sum_assignment(distance)])
    # A fit can settle with two topics merged and another split, so each seed need only find most of them.
    assert np.median(errors) < 0.12
    assert np.mean(np.array(errors) < 0.25) > 2 / 3


@pytest.mark.parametrize("engine", [cvb0, gensim])
def test_a_seed_decides_a_model(engine):
    first, second, again = Fitter(planted(3, 60)[0], engine, eta=0.01, sweeps=2).fit(3, 0.1, [0, 1, 0]).phi
    assert np.array_equal(first, again)
    assert not np.array_equal(first, second)
    np.testing.assert_allclose(first.sum(axis=0), 1, rtol=1e-4)


@pytest.mark.parametrize("alpha", [0.01, 0.1, 1])
def test_inference_finds_the_maximum_that_scipy_finds(alpha):
    counts, phi, _ = planted(6, 8)
    phi = phi + np.float32(1e-5)
    for bag, theta in zip(counts.toarray(), infer(counts, phi[None], alpha)[:, 0], strict=True):

        def loss(logits, bag=bag):
            return -(bag @ np.log(phi @ softmax(logits)) + alpha * np.log(softmax(logits)).sum())

        np.testing.assert_allclose(theta, softmax(minimize(loss, np.zeros(6), tol=1e-10).x), atol=1e-3)


def test_a_texts_vector_is_dense_and_ignores_the_other_texts():
    counts, phi, _ = planted(6, 20)
    together = infer(counts, phi[None] + np.float32(1e-9), 0.1)
    assert together.min() > 0
    assert np.array_equal(together[::-1], infer(counts[::-1], phi[None] + np.float32(1e-9), 0.1))
    np.testing.assert_allclose(infer(csr_array((1, 300)), phi[None], 0.1), 1 / 6, rtol=1e-6)


def test_the_vocabulary_holds_content_words_that_are_neither_rare_nor_everywhere():
    texts = learn(
        Tokenized.one_a_group(
            [f"The news: dam 2011 {'river' if n % 3 else 'ox'} rare{'x' * n}" for n in range(30)] + ["news"] * 40
        )
    )
    assert texts.vocabulary == ["dam", "river"]
    others = Tokenized.one_a_group(["rivers river dam river", "a zebra"])
    assert count_words(others, texts.vocabulary).toarray().tolist() == [[1, 2], [0, 0]]
    assert count_content_words(others, texts.vocabulary).tolist() == [4, 1]
    with pytest.raises(InputError, match="fewer than two content words"):
        learn(Tokenized.one_a_group(["It is so.", "12 34"]))


def windows_of(lists, window):
    return [set(text[i : i + window]) for text in lists if text for i in range(max(1, len(text) - window + 1))]


@given(st.lists(st.lists(st.integers(-1, 4), max_size=15), min_size=1, max_size=4), st.integers(1, 8))
def test_window_counts_equal_a_brute_force_count(lists, window):
    texts, windows = as_texts(lists, 5), windows_of(lists, window)
    counts, total = count_windows(texts.tokens, texts.starts, 5, window)
    assert counts.tolist() == [[sum({a, b} <= seen for seen in windows) for b in range(5)] for a in range(5)]
    assert total == len(windows)


def test_a_word_stays_in_the_window_while_any_copy_does():
    texts = as_texts([[0, 1, 0, 2, 3]], 4)
    assert count_windows(texts.tokens, texts.starts, 4, 3)[0][0, 0] == 3


def test_u_mass_by_hand():
    # Word 0 is in 3 texts and word 1 in 2. Pairs: (1, 0) once, (2, 0) once, (2, 1) never; each gets one more.
    scores = coherence(as_texts([[0, 1], [0, 2], [0], [1]], 3), np.array([[0, 1, 2]]))
    assert scores["u_mass"] == pytest.approx([(math.log(2 / 3) + math.log(2 / 3) + math.log(1 / 2)) / 3])


@pytest.mark.parametrize(
    ("measure", "theirs", "longest"), [("u_mass", "u_mass", 200), ("c_v", "c_v", 100), ("npmi", "c_npmi", 10)]
)
def test_coherence_equals_gensims_on_texts_that_fit_one_window(measure, theirs, longest):
    rng = np.random.default_rng(0)
    lists = [rng.integers(60, size=rng.integers(2, longest + 1)).tolist() for _ in range(200)]
    topics, named = rng.permutation(60)[:24].reshape(4, 6), [list(map(str, text)) for text in lists]
    model = CoherenceModel(
        topics=topics.astype(str).tolist(), texts=named, dictionary=Dictionary(named), coherence=theirs, processes=1
    )
    ours = coherence(as_texts(lists, 60), topics, u_mass_epsilon=1e-12)[measure]
    np.testing.assert_allclose(ours, model.get_coherence_per_topic(), rtol=1e-6)


def test_npmi_on_long_texts_equals_a_brute_force_count():
    lists = np.random.default_rng(0).integers(20, size=(5, 60)).tolist()
    windows = windows_of(lists, 10)

    def chance(*words):
        return sum(set(words) <= seen for seen in windows) / len(windows)

    pairs = itertools.combinations(range(4), 2)
    expected = np.mean([math.log(chance(a, b) / chance(a) / chance(b)) / -math.log(chance(a, b)) for a, b in pairs])
    assert coherence(as_texts(lists, 20), np.arange(4)[None])["npmi"] == pytest.approx([expected])


def test_coherence_of_an_absent_word_is_an_error_not_a_nan():
    with pytest.raises(ValueError, match="'w2' is in none"):
        coherence(as_texts([[0, 1], [1, 3]], 4), np.array([[0, 1, 2]]))


@given(arrays(float, (2, 3, 5), elements=st.floats(1e-6, 1)))
def test_divergences_equal_scipys(weights):
    p, q = weights / weights.sum(axis=-1, keepdims=True)
    np.testing.assert_allclose(kl(p, q), entropy(p, q, axis=-1), atol=1e-12)
    np.testing.assert_allclose(js(p, q), np.nan_to_num(jensenshannon(p, q, 2, axis=-1)) ** 2, atol=1e-12)


def test_a_clusters_vector_is_the_plain_mean_of_its_known_texts(tmp_path):
    theta = np.array([[0.9, 0.1], [0.5, 0.5], [0.3, 0.7], [0.5, 0.5], [0.2, 0.8]], np.float32)[:, None]
    TopicVectors(["z", "z", "z", "m", "a"], *[np.array([100, 0, 1, 0, 5])] * 2, theta).save(tmp_path / "t")
    means = TopicVectors.load(tmp_path / "t").cluster_means()
    assert means.ids == ["z", "a"]
    np.testing.assert_allclose(means.theta[:, 0], [[0.6, 0.4], [0.2, 0.8]], rtol=1e-6)


def test_k_means_equals_scikit_learns_and_keeps_the_topics_numbers():
    theta = planted(5)[2]
    found = centres(theta)
    assert found.argmax(axis=1).tolist() == [0, 1, 2, 3, 4]
    assert nearest(theta, found).tolist() == KMeans(5, init=np.eye(5), tol=0).fit(theta).labels_.tolist()


def test_the_heatmap_by_hand():
    np.testing.assert_allclose(word_distances(0.5, 0.25, np.array([0.4, 0.2])), [[0.1, 0.15], [0.0, 0.05]])
