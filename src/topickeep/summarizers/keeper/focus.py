"""Guided and update summaries, as factors on what each gram is worth."""

from collections.abc import Mapping, Sequence

import numpy as np

from topickeep.summarizers.keeper.grams import Doubles, is_content_word, is_pair
from topickeep.summarizers.keeper.reading import Reading

ANSWER_BONUS = 6  # In a sentence that answers a question, a gram gains so many times its worth.
# What the reader has seen in the earlier documents keeps this share of its worth.
TOLD_WORD = 0.3
TOLD_PAIR = 0.0
TOLD_SENTENCE = 0.1


def answers(reading: Reading, questions: Mapping[str, str]) -> Doubles:
    """How well each sentence answers each question, from 0 to 1, as (sentences, questions)."""
    matches = np.zeros((len(reading.sentences), len(questions)))
    for column, question in enumerate(questions.values()):
        is_asked = (reading.counts_in([question]) > 0) & is_content_word(reading.keys)  # (grams,)
        # A word that is all over the cluster says little about which sentence answers.
        evidence = np.where(is_asked, 1 / np.sqrt(reading.counts), 0)
        sentence_evidence = np.bincount(reading.grams.texts, weights=evidence[reading.gram_rows])
        matches[:, column] = sentence_evidence.clip(max=1)
    return matches


def guided(reading: Reading, matches: Doubles) -> Doubles:
    """Each gram's factor, given the result of `answers`.

    All the grams of an answering sentence gain, which also finds answers that lack the question's own words.
    """
    best_match = matches.max(axis=1, initial=0)  # (sentences,)
    return 1 + ANSWER_BONUS * _mean_over_sentences(reading, best_match)


def updated(reading: Reading, earlier_documents: Sequence[str]) -> Doubles:
    """Each gram's factor. It is lower if the reader has seen the gram, or much of the sentences that it is in."""
    is_told = reading.counts_in(earlier_documents) > 0  # (grams,)
    pairs = is_pair(reading.keys)
    told_pairs = is_told & pairs
    gram_factors = np.ones(len(reading.keys))
    gram_factors[is_told & is_content_word(reading.keys)] = TOLD_WORD
    gram_factors[told_pairs] = TOLD_PAIR

    sentence_of = reading.grams.texts  # (occurrences,)
    told_pair_counts = np.bincount(sentence_of, weights=told_pairs[reading.gram_rows])  # (sentences,)
    pair_counts = np.bincount(sentence_of, weights=pairs[reading.gram_rows])
    share_told = told_pair_counts / pair_counts.clip(min=1)
    sentence_factors = TOLD_SENTENCE**share_told
    return gram_factors * _mean_over_sentences(reading, sentence_factors)


def _mean_over_sentences(reading: Reading, sentence_values: Doubles) -> Doubles:
    """For each gram, the mean value of the sentences in which it occurs."""
    sums = np.bincount(reading.gram_rows, weights=sentence_values[reading.grams.texts])
    return np.asarray(sums / reading.counts)
