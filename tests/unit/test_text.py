from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from topickeep.text.budget import count_words, extract, first_words
from topickeep.text.centrality import pagerank
from topickeep.text.markup import MARKUP, clean
from topickeep.text.sentences import split_sentences
from topickeep.text.tokenized import Tokenized
from topickeep.text.vectors import term_counts
from topickeep.text.words import Lexicon, words

PIECES = ["dam", "Ré", " ", "\n", ".", '"', "(", "<unk>", "&lt;", "&gt;", "unk", "|||||", "@cite_3", "'s", "\0", "河"]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@pytest.mark.parametrize(
    ("raw", "plain"),
    [
        ("A. NEWLINE_CHAR NEWLINE_CHAR B.", "A.\n\nB."),
        ("<t> a <unk> b </t> <t> c </t> <blank> <blank>", "a b\nc"),
        ("a story_separator_special_tag b story_special_token_tag c", "a\n\nb\n\nc"),
        ("As @cite_12 and @cite show, @math holds.", "As and show, holds."),
        ("Tom &amp; Jerry &#124; AT&T &copy", "Tom & Jerry | AT&T &copy"),
        ("mail me@math.edu a List<T>", "mail me@math.edu a List<T>"),
    ],
)
def test_markup_is_removed_and_text_is_not(raw, plain):
    assert clean(raw) == plain


def test_removed_markup_is_counted():
    removed = Counter()
    clean("@cite_1 @cite_22 <UNK>", removed)
    assert removed == {"@cite": 2, "<unk>": 1}


@given(texts)
def test_cleaning_leaves_no_markup_and_settles(text):
    assert not MARKUP.search(clean(text))
    assert clean(clean(text)) == clean(text)


def test_sentences_end_at_stops_and_blank_lines_only():
    text = "DAM BREAKS\n\nDr. Lee of the U.S. Army\nwas there. Rain fell."
    assert split_sentences(text) == ["DAM BREAKS", "Dr. Lee of the U.S. Army was there.", "Rain fell."]


def test_a_stray_quotation_mark_does_not_swallow_the_article():
    assert len(split_sentences('He said "no. ' + "The river rose over the bank. " * 30 + 'It "ended.')) == 32


@given(texts.map(lambda text: text * 12))
def test_splitting_loses_no_character(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())


def test_words_of_any_script():
    assert words("Don’t—CAFE\u0301 3.5 Река हिन्दी 河水") == ["don", "t", "café", "3", "5", "река", "हिन्दी", "河", "水"]


@given(st.lists(texts, max_size=5))
def test_encoding_keeps_each_texts_words(batch):
    lexicon = Lexicon(lambda word: None if word == "dam" else word)
    tokens, starts = lexicon.encode(batch)
    names = list(lexicon.terms)
    found = [[names[token] for token in tokens[starts[i] : starts[i + 1]]] for i in range(len(batch))]
    assert found == [[word for word in words(text.replace("\0", " ")) if word != "dam"] for text in batch]


def test_term_counts_stem_and_do_not_depend_on_earlier_calls():
    term_counts(["river dam"])
    assert term_counts(["The dams and the dam", "rivers of dams"]).toarray().tolist() == [[2, 0], [1, 1]]


def test_tokenized_text_has_the_length_of_its_original():
    assert count_words("it 's the mayor 's dam , is n't it ?") == count_words("It's the mayor's dam, isn't it?") == 6


@given(texts, st.integers(0, 8))
def test_first_words_is_a_prefix_of_that_length(text, count):
    assert text.startswith(first_words(text, count))
    assert count_words(first_words(text, count)) == min(count, count_words(text))


def test_the_budget_skips_repeats_long_sentences_and_scraps():
    sentences = ["a b c d e f.", "One two.", "ONE two!", "!!!", "x " * 20, "Photo: AP"]
    assert extract(sentences, [1, 2, 3, 4, 5, 0], 12) == "a b c d e f.\nOne two."


def test_the_best_sentence_is_cut_when_none_fits():
    assert extract(["a b c d", "e f g h"], iter([1, 0]), 3) == "e f g"


@given(arrays(float, (6, 6), elements=st.sampled_from([0, 0, 0.5, 2.0])))
def test_pagerank_equals_networkx(weights):
    expected = nx.pagerank(nx.from_numpy_array(weights, create_using=nx.DiGraph), 0.85, tol=1e-12, max_iter=1000)
    np.testing.assert_allclose(pagerank(weights, 0.85), list(expected.values()), atol=1e-6)


PIECES = ["Dam", "don't", "do", "n't", "'s", "U.S.", "(a)", "—", "é", "河水", ".", " ", " ", " ", "\n", "7,5", '"']


@given(st.lists(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), max_size=3), max_size=4))
def test_encoded_texts_have_the_words_and_the_lengths_of_the_plain_ones(groups):
    encoded = Tokenized.of(groups, lambda text: [text], ["river"])
    for number, texts in enumerate(groups):
        joined, own = "\n".join(texts).replace(" n't", "n't"), slice(*encoded.group_tokens[number : number + 2])
        assert [encoded.vocabulary[token] for token in encoded.tokens[own]] == words(joined)
        assert encoded.lengths()[number] == count_words(joined)
        assert (encoded.places()[own] <= 2).sum() == len(words(first_words(joined, 2)))
