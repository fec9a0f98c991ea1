"""A text's topic profile, and the agreement that a sample of its words would have with another text's."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.text.ragged import Numbers, owners, starts_among
from topickeep.text.tokenized import Tokenized
from topickeep.topics.vocabulary import is_content_word, numbered

# Both count content words, of which English has about one in two.
SAMPLE_WORDS = 50  # Every summary is scored as a sample of this size would be.
FEWEST_WORDS = 20  # A shorter summary is not excused for the further noise that comes from its shortness.

NO_ROW = -1

Floats = NDArray[np.float32]


class WordRows(dict[str, int]):
    """Each word's row of the word profiles. Content words that the vocabulary lacks share the last one."""

    def __init__(self, vocabulary: list[str]) -> None:
        super().__init__(numbered(vocabulary))
        self.last_row = len(vocabulary)

    def __missing__(self, word: str) -> int:
        self[word] = self.last_row if is_content_word(word) else NO_ROW
        return self[word]


class Profiles(NamedTuple):
    """Texts under several topic models."""

    words: Floats  # (texts, 1): their content words
    means: Floats  # (texts, models, topics): the mean of their words' profiles

    @classmethod
    def of(cls, texts: Tokenized, vocabulary: list[str], word_profiles: Floats) -> Self:
        """For each group of `texts`."""
        counts = _content_words(texts, texts.group_tokens, vocabulary)  # (texts, words)
        words = counts.sum(axis=1)[:, None]
        sums = np.stack([counts @ profiles for profiles in word_profiles], axis=1)
        return cls(words, sums / words.clip(1)[:, :, None])


def word_variances(texts: Tokenized, means: Floats, vocabulary: list[str], word_profiles: Floats) -> Floats:
    """Texts x models: n times the variance of the profile of n words, when they are drawn in whole sentences."""
    counts = _content_words(texts, texts.sentence_starts, vocabulary)  # (sentences, words)
    sizes = counts.sum(axis=1)  # (sentences,)
    text_of_sentence = owners(texts.group_sentences)

    def by_text(values: Floats) -> Floats:
        return np.bincount(text_of_sentence, values, len(means)).astype(np.float32)

    scatter = []
    for model, profiles in enumerate(word_profiles):
        residuals = counts @ profiles - sizes[:, None] * means[text_of_sentence, model]  # (sentences, topics)
        scatter.append(by_text(_squared_lengths(residuals)))
    words = by_text(sizes)
    freedom = words - by_text(sizes**2) / words.clip(1)  # Estimating the mean uses up one sentence's worth.
    return np.asarray(np.stack(scatter, axis=1) / freedom.clip(1)[:, None])


def agreement(summaries: Profiles, source_means: Floats, variances: Floats) -> NDArray[np.float64]:
    """Texts x models: Lin's concordance of the two profiles, with the summary rarefied to SAMPLE_WORDS.

    Taking m of n words keeps the expected profile, and adds variance * (1/m - 1/n) to its expected squared length.
    So the expectation needs no draws. For a summary under m words the same term takes away its extra noise.
    The variance is the sources', since a summary could lower its own by breaking its sentences up.
    """
    sampling_noise = variances * (1 / SAMPLE_WORDS - 1 / summaries.words.clip(FEWEST_WORDS))
    summary_size = (_squared_lengths(summaries.means) + sampling_noise).clip(0)
    source_size = _squared_lengths(source_means)
    product = np.einsum("tmk,tmk->tm", summaries.means, source_means)

    with np.errstate(invalid="ignore", divide="ignore"):
        concordance = (2 * product / (summary_size + source_size)).clip(0, 1)
    # Sources without a known word have no topics to keep.
    return np.where(source_size > 0, concordance, np.nan).astype(np.float64)


def _content_words(texts: Tokenized, starts: Numbers, vocabulary: list[str]) -> csr_array:
    """Spans x words. The last column counts the content words that the vocabulary lacks."""
    rows = WordRows(vocabulary)
    terms = texts.terms({word: rows[word] for word in texts.vocabulary})
    is_content = terms != NO_ROW
    ones = np.ones(np.count_nonzero(is_content), np.float32)  # A product adds up repeats, so they need no sorting.
    shape = len(starts) - 1, len(vocabulary) + 1
    return csr_array((ones, terms[is_content], starts_among(is_content, starts)), shape)


def _squared_lengths(vectors: Floats) -> Floats:
    return np.asarray(np.einsum("...k,...k->...", vectors, vectors))
