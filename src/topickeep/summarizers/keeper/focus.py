"""Guided and update summaries, as changes to what each gram is worth."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from topickeep.summarizers.keeper.grams import is_content_word, is_pair
from topickeep.summarizers.keeper.reading import Reading

ASKED = 6  # how many times more a gram is worth in a sentence that answers
TOLD_WORD, TOLD_PAIR, TOLD_SENTENCE = 0.3, 0.0, 0.1  # what is left of it if the reader has seen it


def answers(reading: Reading, questions: Mapping[str, str]) -> NDArray[np.float64]:
    """Sentences x questions, from 0 to 1. A word that is all over the cluster says little about which one answers."""
    found = np.zeros((len(reading.sentences), len(questions)))
    for column, question in enumerate(questions.values()):
        asked = (reading.counts_in([question]) > 0) * is_content_word(reading.keys) / np.sqrt(reading.counts)
        found[:, column] = np.bincount(reading.grams.texts, asked[reading.which]).clip(max=1)
    return found


def guided(reading: Reading, answered: NDArray[np.float64]) -> NDArray[np.float64]:
    """The grams of the answering sentences gain too, which finds answers that lack the question's own words."""
    return 1 + ASKED * _mean_over_sentences(reading, answered.max(axis=1, initial=0))


def updated(reading: Reading, earlier: Sequence[str]) -> NDArray[np.float64]:
    told, pair = reading.counts_in(earlier) > 0, is_pair(reading.keys)
    own = np.where(told & pair, TOLD_PAIR, np.where(told & is_content_word(reading.keys), TOLD_WORD, 1))
    sentences, pairs = reading.grams.texts, pair[reading.which]
    retold = np.bincount(sentences, told[reading.which] & pairs) / np.bincount(sentences, pairs).clip(1)
    return np.asarray(own * _mean_over_sentences(reading, TOLD_SENTENCE**retold))


def _mean_over_sentences(reading: Reading, values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.bincount(reading.which, values[reading.grams.texts]) / reading.counts)
