"""`topics_kept` by hand, against an enumeration of samples, and its promises on the demo's real news."""

import random
import textwrap
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import topickeep
from topickeep.datasets import load
from topickeep.datasets.demo import Demo
from topickeep.summarizers.lead import Lead
from topickeep.summarizers.random import Random
from topickeep.text.content import Content
from topickeep.text.junk import find_junk
from topickeep.text.sentences import split_sentences
from topickeep.text.tokenized import Tokenized
from topickeep.text.wordings import without_repeats
from topickeep.text.words import stop_words, words
from topickeep.topics.kept.profiles import Profiles, agreement, word_variances
from topickeep.topics.kept.scoring import TopicsKept, fit

NOTICE = "Please enable JavaScript in your browser to view this page properly."
VOCABULARY = ["dam", "vote", "goal"]
PURE = np.vstack([np.eye(3) - 1 / 3, np.zeros(3)]).astype(np.float32)[None]  # each word is one topic


def text_of(sentences):
    """The sentences are given as counts of the three words."""
    lines = [" ".join(np.repeat(VOCABULARY, counts)) for counts in sentences]
    return Tokenized.one_a_group(["\n".join(lines)], str.splitlines)


def concordance(summary, source):
    means = Profiles.of(text_of(source), VOCABULARY, PURE).means
    variances = word_variances(text_of(source), means, VOCABULARY, PURE)
    return agreement(Profiles.of(text_of(summary), VOCABULARY, PURE), means, variances)[0, 0]


@pytest.mark.parametrize(
    ("summary", "expected"),
    [((25, 25, 0), 1), ((50, 0, 0), 2 * (1 / 6) / (2 / 3 + 1 / 6)), ((0, 0, 50), 0), ((0, 0, 0), 0)],
)
def test_concordance_by_hand(summary, expected):
    """The sources' profile is (1/6, 1/6, -1/3), and a pure summary's is (2/3, -1/3, -1/3)."""
    assert concordance([summary], [(40, 40, 0)]) == pytest.approx(expected)


def test_rarefying_equals_the_mean_over_every_sample():
    sentences = np.random.default_rng(0).multinomial(10, [0.6, 0.3, 0.1], size=12)
    samples = np.array([np.sum(sample, axis=0) / 50 - 1 / 3 for sample in combinations(sentences, 5)])
    whole = sentences.sum(axis=0) / 120 - 1 / 3
    expected = 2 * (samples @ whole).mean() / ((samples**2).sum(axis=1).mean() + whole @ whole)
    assert expected < 0.99
    assert concordance(sentences, sentences) == pytest.approx(expected, rel=1e-5)


def scorer_for(clusters_documents, seeds=range(12)):
    tokens = Tokenized.of(clusters_documents, split_sentences)
    content = Content(tokens, find_junk(tokens))
    scorer = TopicsKept(list(map(str, range(len(clusters_documents)))), content, fit(content, list(seeds), None))

    def score(summaries, metric="topics_kept"):
        return scorer.scores({str(row): text for row, text in enumerate(summaries)})[metric].values.mean(axis=1)

    return score


@pytest.fixture(scope="module")
def news():
    return load(Demo(), [], "test")[0]


@pytest.fixture(scope="module")
def score(news):
    return scorer_for([cluster.documents for cluster in news])


def extracts(news, length, seed=0):
    return [Random(seed=seed).summarize(cluster, length) for cluster in news]


@pytest.fixture(scope="module")
def tolerance(news, score):
    """1% of the span from random sentences to an unrelated summary."""
    summaries = extracts(news, 130)
    span = score(summaries).mean() - score(summaries[1:] + summaries[:1]).mean()
    assert span > 0.7
    return span / 100


def test_random_extracts_of_any_length_score_alike(news, score, tolerance):
    means = [np.mean([score(extracts(news, length, seed)) for seed in range(8)]) for length in (70, 130, 250, 5000)]
    assert np.ptp(means) < tolerance


def test_the_order_of_sentences_and_repeating_them_change_nothing(news, score):
    summaries = [Lead().summarize(cluster, 150) for cluster in news]
    backwards = ["\n".join(reversed(text.splitlines())) for text in summaries]
    repeated = [f"{text}\n{text.splitlines()[0].upper()}\n{text}" for text in summaries]
    assert score(backwards) == pytest.approx(score(summaries), abs=1e-5)
    assert score(repeated) == pytest.approx(score(summaries), abs=1e-5)


def test_padding_and_keywords_do_not_win(news, score, tolerance):
    summaries = extracts(news, 100)
    keywords = [" ".join(word for word in words(text) if word not in stop_words()) for text in summaries]
    rivals = {
        "keywords": keywords,
        "one word": [text.split()[0] for text in keywords],
        "function words": [f"{text}\nAnd so it was, as it would have been." for text in summaries],
        "filler": [f"{text}\nOfficials said people expect further developments this week." for text in summaries],
        "nonsense": [f"{text}\nThe florp of a zingle blaxed my quondle grivets." for text in summaries],
        "no stops": [" ".join(words(text)) for text in extracts(news, 250)],
    }
    gains = {name: score(texts).mean() - score(summaries).mean() for name, texts in rivals.items()}
    assert max(gains.values()) < tolerance, gains
    assert gains["keywords"] < -0.3


@pytest.mark.parametrize("as_document", [True, False])
def test_a_page_notice_in_a_third_of_the_clusters_moves_nobody(news, score, tolerance, as_document):
    sources = [list(cluster.documents) for cluster in news]
    for documents in sources[::3]:
        documents[:1] = [NOTICE, documents[0]] if as_document else [f"{NOTICE} {documents[0]}"]
    score_with_notices = scorer_for(sources)
    summaries = extracts(news, 100)
    assert score_with_notices(summaries) == pytest.approx(score(summaries), abs=1e-5)

    # A copy is ignored even when it is cut short, in lower case, and run into the next sentence.
    for copy in f"{NOTICE}\n", "enable javascript in your browser to view ":
        copying = [copy * (row % 3 == 0) + text for row, text in enumerate(summaries)]
        assert score_with_notices(copying) == pytest.approx(score(summaries), abs=1e-5)
        assert (score_with_notices(copying, "junk_rate")[::3] > 0).all()
    assert score_with_notices([NOTICE] * len(news)).max() == 0


def test_a_document_counts_by_its_content(news, score):
    """Eleven words from another story are not junk by their wording, yet cannot outweigh an article."""
    sources = [list(cluster.documents) for cluster in news]
    stray = " ".join(news[30].documents[0].split()[:11]) + "."
    sources[0] = [sources[0][0], stray]
    score_with_stray = scorer_for(sources, seeds=range(3))
    assert score_with_stray([sources[0][0]])[0] > 0.85
    assert score_with_stray([stray])[0] < 0.3


def test_other_seeds_give_the_same_order_of_summaries(news, score):
    other_score = scorer_for([cluster.documents for cluster in news], seeds=range(100, 112))
    summaries = [cluster.documents[0] for cluster in news]
    assert stats.spearmanr(score(summaries), other_score(summaries)).statistic > 0.95


def test_any_text_scores_from_0_to_1(news, score):
    rng = random.Random(0)
    pool = [*words(" ".join(news[0].documents)), ".", "\n", "漢", "7", "zzz"]
    for size in 0, 1, 3, 30, 3000:
        values = score([" ".join(rng.choices(pool, k=size)) for _ in news])
        assert ((values >= 0) & (values <= 1)).all()


def test_a_corpus_of_one_article_still_tells_its_summary_from_another(news):
    article, other = news[0].documents[0], news[20].documents[0]
    corpus = [{"id": "a", "documents": [article, NOTICE]}]
    summaries = {"own": [" ".join(split_sentences(article)[:4])], "other": [other], "junk": [NOTICE]}
    table = topickeep.score(corpus, summaries, "topics_kept", check=False).set_index("system").value
    assert table["own"] > 0.9
    assert table["other"] < 0.5
    assert table["junk"] == 0


def test_a_saved_model_gives_the_same_scores(news, tmp_path):
    corpus = [{"documents": cluster.documents} for cluster in news]
    options = {"metrics": "topics_kept", "topics": {"counts": [3], "seeds": 2}}
    fitted = topickeep.score(corpus, extracts(news, 60), save_topic_model=tmp_path, **options)
    reopened = topickeep.score(corpus[:20], extracts(news, 60)[:20], "topics_kept", topic_model=tmp_path)
    assert reopened.value.tolist() == pytest.approx(fitted.value[:20].tolist())


def test_a_cluster_of_junk_has_no_score_unless_the_whole_corpus_is_such(news):
    assert np.isnan(scorer_for([[NOTICE], news[0].documents])([NOTICE])[0])
    assert scorer_for([[NOTICE]])([NOTICE])[0] > 0.9


def test_line_breaks_and_stops_change_nothing(news, score):
    summaries = extracts(news, 120)
    wrapped = [textwrap.fill(text, 40, break_on_hyphens=False) for text in summaries]
    chopped = [text.replace("\n", ".\n") for text in wrapped]
    for texts in wrapped, chopped:
        assert score(texts).mean() == pytest.approx(score(summaries).mean(), abs=1e-3)


def test_a_list_of_the_sources_keywords_does_not_lift_a_poor_summary(news, score):
    poor = [f"{own}\n{other}" for own, other in zip(extracts(news, 50), extracts(news[::-1], 50), strict=True)]
    keywords = [[word for word in words(cluster.documents[0]) if word not in stop_words()] for cluster in news]
    padded = [f"{text}\nAnd {', '.join(listed[:20])}." for text, listed in zip(poor, keywords, strict=True)]
    assert score(padded).mean() < score(poor).mean() + 1e-3


@given(
    st.lists(st.lists(st.lists(st.sampled_from(["a b", "b a", "a", "!", "a b a"]), max_size=4), max_size=3), max_size=4)
)
def test_only_a_clusters_first_copy_of_a_sentence_remains(groups):
    tokens = Tokenized.of([["\n".join(text) for text in group] for group in groups], str.splitlines)
    kept = without_repeats(tokens)
    expected = [list(dict.fromkeys(line for text in group for line in text if line != "!")) for group in groups]
    starts = kept.group_sentences
    assert [kept.sentences[starts[row] : starts[row + 1]] for row in range(len(groups))] == expected
    assert [kept.vocabulary[token] for token in kept.tokens] == " ".join(map(" ".join, expected)).split()
