"""A text's topic profile, and the agreement that a sample of its words would have with another text's."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.text.ragged import Numbers, count_known, owners
from topickeep.text.tokenized import Tokenized
from topickeep.topics.vocabulary import is_content_word, numbered

# All three count content words, of which English has about one in two.
SAMPLE_WORDS = 50  # Every summary is scored as a sample of this size would be.
FEWEST_WORDS = 20  # A shorter summary is not excused for the further noise that comes from its shortness.
BORROWED_WORDS = 10  # The sources' spread counts for this much of a summary's, so that a single sentence has one.

Floats = NDArray[np.float32]


class Profiles(NamedTuple):
    """Texts under several topic models."""

    words: Floats  # (texts, 1): their content words
    means: Floats  # (texts, models, topics): the mean of their words' profiles
    scatter: Floats  # (texts, models): the squared distances of their sentences' sums from what that mean predicts
    freedom: Floats  # (texts, 1): what `scatter` is divided by, for an unbiased variance of one word

    @classmethod
    def of(cls, texts: Tokenized, vocabulary: list[str], word_profiles: Floats) -> Self:
        """For each group of `texts`. A sentence is the unit that varies, since its words tend to share a topic."""
        counts = _content_words(texts, vocabulary)  # (sentences, words)
        sizes = counts.sum(axis=1)  # (sentences,)
        members = _members(texts.group_sentences)  # (texts, sentences)
        text_of_sentence = owners(texts.group_sentences)
        words = (members @ sizes)[:, None]

        means, scatter = [], []
        for profiles in word_profiles:
            sums = counts @ profiles  # (sentences, topics)
            mean = (members @ sums) / words.clip(1)  # (texts, topics)
            residuals = sums - sizes[:, None] * mean[text_of_sentence]
            means.append(mean)
            scatter.append(members @ _squared_lengths(residuals))
        freedom = words - (members @ sizes**2)[:, None] / words.clip(1)
        return cls(words, np.stack(means, axis=1), np.stack(scatter, axis=1), freedom)

    def at(self, rows: Numbers) -> Self:
        return type(self)(*(part[rows] for part in self))


def agreement(summaries: Profiles, sources: Profiles) -> NDArray[np.float64]:
    """Texts x models: Lin's concordance of the two profiles, with the summary rarefied to SAMPLE_WORDS.

    Taking m of n words keeps the expected profile, and adds variance * (1/m - 1/n) to its expected squared length.
    So the expectation needs no draws. For a summary under m words the same term takes away its extra noise.
    """
    source_variance = sources.scatter / sources.freedom.clip(1)
    variance = (summaries.scatter + BORROWED_WORDS * source_variance) / (summaries.freedom + BORROWED_WORDS)
    sampling_noise = variance * (1 / SAMPLE_WORDS - 1 / summaries.words.clip(FEWEST_WORDS))
    summary_size = (_squared_lengths(summaries.means) + sampling_noise).clip(0)
    source_size = _squared_lengths(sources.means)
    product = np.einsum("tsk,tsk->ts", summaries.means, sources.means)

    with np.errstate(invalid="ignore", divide="ignore"):
        concordance = (2 * product / (summary_size + source_size)).clip(0, 1)
    # Sources without a known word have no topics to keep.
    return np.where(source_size > 0, concordance, np.nan).astype(np.float64)


def _content_words(texts: Tokenized, vocabulary: list[str]) -> csr_array:
    """Sentences x words. The last column counts the content words that the vocabulary lacks."""
    unknown = dict.fromkeys(filter(is_content_word, texts.vocabulary), len(vocabulary))
    terms = texts.terms(unknown | numbered(vocabulary))
    return count_known(terms, texts.sentence_starts, len(vocabulary) + 1).astype(np.float32)


def _members(starts: Numbers) -> csr_array:
    items = starts[-1]
    return csr_array((np.ones(items, np.float32), np.arange(items), starts), shape=(len(starts) - 1, items))


def _squared_lengths(vectors: Floats) -> Floats:
    return np.asarray(np.einsum("...k,...k->...", vectors, vectors))
