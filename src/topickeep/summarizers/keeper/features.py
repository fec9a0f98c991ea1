"""What the salience network sees of each of a cluster's grams. Nothing depends on letter case.

A stored network knows the features by their places alone, so their order is part of the format of salience.npz.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topickeep.summarizers.keeper.grams import CONTENT, NUMBER, Doubles, Floats, Mask, Numbers, is_pair
from topickeep.summarizers.keeper.priors import IN_REFERENCES, IN_SOURCES, REFERENCE_USES, SOURCE_USES
from topickeep.summarizers.keeper.quotations import QUOTATION_MARK
from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.trimming import FINISHED

# How often references keep a gram is smoothed towards the usual rate, which is what an unknown gram gets.
USUAL_WORD_RATE = 0.25
USUAL_PAIR_RATE = 0.1
SMOOTHING = 3  # clusters' worth of the usual rate
RAREST = 11  # about the log of the number of training clusters
ENDING = 8  # the characters at the end of a sentence that show whether it is finished

# These name the columns of `_gram_features` that are read again.
FREQUENCY = 0
FAMILIARITY = 1
KEEP_RATE = 2
HAS_CONTENT = 5
NEIGHBOUR_COLUMNS = 3  # A gram sees the first so many of its neighbours' columns.
BEST_SENTENCE_COLUMNS = 5  # For the first so many sentence features, a gram sees their maximum as well as their mean.


def features(reading: Reading, priors: Floats) -> Floats:
    """The features as (grams, features). `priors` holds each gram's row of `Priors`."""
    grams = reading.grams
    documents_with_gram, uses_in_document = reading.spread()
    by_gram = _gram_features(reading, priors, documents_with_gram)  # (grams, 7)
    by_occurrence = by_gram[reading.gram_rows]  # (occurrences, 7)
    in_other_documents = reading.counts[reading.gram_rows] > uses_in_document  # (occurrences,)
    contexts = _context_features(reading, by_occurrence, in_other_documents)  # (occurrences, 33)

    # In this order, each gram's occurrences are next to each other.
    order = np.argsort(reading.gram_rows, kind="stable")
    gram_starts = reading.counts.cumsum() - reading.counts  # (grams,)
    contexts = contexts[order]
    mean_context = np.add.reduceat(contexts, gram_starts) / reading.counts[:, None]
    best_sentence = np.maximum.reduceat(contexts[:, :BEST_SENTENCE_COLUMNS], gram_starts)

    first_occurrences = order[gram_starts]  # (grams,)
    first_word = by_occurrence[grams.first[first_occurrences]]
    last_word = by_occurrence[grams.last[first_occurrences]]
    cluster_size = np.log([grams.word_count, reading.document_count])
    return _columns(
        by_gram,
        is_pair(reading.keys),
        np.log(documents_with_gram),
        first_word,
        last_word,
        mean_context,
        best_sentence,
        np.tile(cluster_size, (len(reading.keys), 1)),
    )


def _gram_features(reading: Reading, priors: Floats, documents_with_gram: Numbers) -> Floats:
    """What holds for a gram wherever it occurs. A pair has its last word's flags."""
    usually_kept = SMOOTHING * np.where(is_pair(reading.keys), USUAL_PAIR_RATE, USUAL_WORD_RATE)
    share_of_uses_kept = (priors[:, REFERENCE_USES] + usually_kept) / (priors[:, SOURCE_USES] + SMOOTHING)
    share_of_clusters_keeping = (priors[:, IN_REFERENCES] + usually_kept) / (priors[:, IN_SOURCES] + SMOOTHING)
    return _columns(
        np.log(reading.counts),  # FREQUENCY
        np.log1p(priors[:, IN_SOURCES]),  # FAMILIARITY
        np.log(share_of_uses_kept),  # KEEP_RATE
        np.log(share_of_clusters_keeping),
        documents_with_gram / reading.document_count,
        reading.keys & CONTENT,  # HAS_CONTENT
        reading.keys & NUMBER,
    )


def _context_features(reading: Reading, by_occurrence: Floats, in_other_documents: Mask) -> Floats:
    """For each occurrence: its sentence's features, its neighbours', and how far into the sentence it comes."""
    grams = reading.grams
    word_count = grams.word_count
    by_sentence = _sentence_features(reading, _Occurrences.of(reading, by_occurrence, in_other_documents))

    # Both tables have a row of zeros wherever there is no such neighbour.
    padded_words = np.zeros((word_count + 2, NEIGHBOUR_COLUMNS), np.float32)  # Word i is in row i + 1.
    padded_words[1:-1] = by_occurrence[:word_count, :NEIGHBOUR_COLUMNS]
    pair_ending_at = np.zeros((word_count + 1, NEIGHBOUR_COLUMNS), np.float32)
    pair_ending_at[grams.last[word_count:]] = by_occurrence[word_count:, :NEIGHBOUR_COLUMNS]
    word_before = padded_words[grams.first]
    word_after = padded_words[grams.last + 2]
    pair_before = pair_ending_at[grams.first]
    pair_after = pair_ending_at[grams.last + 1]

    sentence_starts = np.searchsorted(grams.texts[:word_count], grams.texts)  # (occurrences,), in words
    place_in_sentence = grams.first - sentence_starts
    return _columns(
        by_sentence[grams.texts], word_before, word_after, pair_before, pair_after, np.log1p(place_in_sentence)
    )


class _Occurrences(NamedTuple):
    """What is averaged over sentences and documents, and the weights of those averages. Each is (occurrences,)."""

    frequency: Floats
    familiarity: Floats
    keep_rate: Floats
    in_other_documents: Mask
    is_word: Mask
    is_pair: Mask
    is_content_word: Floats  # 0 or 1
    rarity: Floats  # of a content word, and 0 for any other gram

    @classmethod
    def of(cls, reading: Reading, by_occurrence: Floats, in_other_documents: Mask) -> Self:
        is_word = np.arange(len(by_occurrence)) < reading.grams.word_count
        is_content_word = np.where(is_word, by_occurrence[:, HAS_CONTENT], 0)
        familiarity = by_occurrence[:, FAMILIARITY]
        return cls(
            frequency=by_occurrence[:, FREQUENCY],
            familiarity=familiarity,
            keep_rate=by_occurrence[:, KEEP_RATE],
            in_other_documents=in_other_documents,
            is_word=is_word,
            is_pair=~is_word,
            is_content_word=is_content_word,
            rarity=is_content_word * (RAREST - familiarity).clip(min=0),
        )


def _sentence_features(reading: Reading, occurrences: _Occurrences) -> Floats:
    """How early, how central and how usual each sentence and its document are. Boilerplate shows up here."""
    sentence_of = reading.grams.texts  # (occurrences,)
    sentence_lengths = np.bincount(sentence_of, weights=occurrences.is_word)  # (sentences,), in words
    document_lengths = np.bincount(reading.documents, weights=sentence_lengths)  # (documents,)
    sentence_starts = sentence_lengths.cumsum() - sentence_lengths
    document_starts = document_lengths.cumsum() - document_lengths
    words_before_in_document = sentence_starts - document_starts[reading.documents]

    has_quotation = [bool(QUOTATION_MARK.search(sentence)) for sentence in reading.sentences]
    is_finished = [bool(FINISHED.search(sentence[-ENDING:])) for sentence in reading.sentences]
    by_document = _document_features(reading, occurrences, document_lengths)
    return _columns(
        1 / (1 + reading.places),
        -np.log1p(words_before_in_document),
        _means(sentence_of, occurrences.frequency, weights=occurrences.rarity),
        _means(sentence_of, occurrences.in_other_documents, weights=occurrences.rarity),
        _means(sentence_of, occurrences.keep_rate, weights=occurrences.is_content_word),
        _means(sentence_of, occurrences.keep_rate, weights=occurrences.is_word),
        _means(sentence_of, occurrences.keep_rate, weights=occurrences.is_pair),
        _means(sentence_of, occurrences.familiarity, weights=occurrences.is_pair),
        _means(sentence_of, occurrences.in_other_documents, weights=occurrences.is_pair),
        _means(sentence_of, occurrences.is_content_word, weights=occurrences.is_word),
        np.log(sentence_lengths),
        np.log(reading.copies),
        has_quotation,
        is_finished,
        by_document[reading.documents],
    )


def _document_features(reading: Reading, occurrences: _Occurrences, document_lengths: NDArray[np.number]) -> Floats:
    document_of = reading.documents[reading.grams.texts]  # (occurrences,)
    document_numbers = np.arange(reading.document_count)
    is_first = document_numbers == 0
    is_last = document_numbers == document_numbers[-1]
    return _columns(
        is_first,
        is_last,
        np.log(document_lengths),
        _means(document_of, occurrences.in_other_documents, weights=occurrences.rarity),
        _means(document_of, occurrences.frequency, weights=occurrences.rarity),
        _means(document_of, occurrences.keep_rate, weights=occurrences.is_pair),
    )


def _means(groups: Numbers, values: Floats | Mask, weights: Floats | Mask) -> Doubles:
    """Each group's weighted mean. Its total weight is raised by 1, so that a group without weight gets 0."""
    weighted_sums = np.bincount(groups, weights=np.multiply(values, weights))
    total_weights = np.bincount(groups, weights=weights)
    return np.asarray(weighted_sums / (total_weights + 1))


def _columns(*parts: ArrayLike) -> Floats:
    """Single columns and tables of columns, side by side."""
    tables = [np.reshape(part, (len(part), -1)) for part in parts]  # type: ignore[arg-type]
    return np.concatenate(tables, axis=1, dtype=np.float32)
