"""Find documents that are copies within their cluster, or boilerplate from scraping."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.text.ragged import count_known, owners
from topickeep.text.tokenized import Tokenized
from topickeep.text.vectors import stem_numbers, unit_rows, weigh_by_idf

OPENING = 8  # words that identify a sentence, whose end may have been cut off
LEAST_CLUSTERS = 3  # in which a sentence must occur to count as recurring
LEAST_SHARE = 0.5  # of a document's words
UNRELATED = 0.025  # cosine


def boilerplate(sources: Tokenized) -> NDArray[np.bool_]:
    """For each document, whether it is made mostly of sentences that recur across clusters and suit none of them.

    A much-cited abstract or a wire story recurs too, but shares words with the documents around it.
    """
    documents = sources.group_starts[-1]
    members = csr_array((np.ones(documents), np.arange(documents), sources.group_starts))  # clusters x documents
    sentence_words = _words_by_sentence(sources)  # documents x distinct sentences
    document_words = sentence_words.sum(axis=1)
    clusters_with_sentence = ((members @ sentence_words) > 0).sum(axis=0)
    recurring_words = sentence_words[:, clusters_with_sentence >= LEAST_CLUSTERS]
    is_suspect = recurring_words.sum(axis=1) >= LEAST_SHARE * np.maximum(document_words, 1)
    suspects = np.flatnonzero(is_suspect)

    # One copy may suit its cluster by chance, or not, so a sentence is judged by all its copies.
    fit = _fit_to_neighbours(sources, members, is_suspect)
    copies = (recurring_words[suspects] > 0).T  # recurring sentences x suspects
    judged_copies = copies @ np.isfinite(fit).astype(float)
    summed_fit = copies @ np.nan_to_num(fit)
    is_misfit = (judged_copies > 0) & (summed_fit < UNRELATED * judged_copies)
    misfit_words = recurring_words[suspects] @ is_misfit.astype(float)

    is_boilerplate = np.zeros(documents, bool)
    is_boilerplate[suspects] = misfit_words >= LEAST_SHARE * document_words[suspects]
    return is_boilerplate


def _words_by_sentence(sources: Tokenized) -> csr_array:
    """Documents x distinct sentences: how many of the document's words are in that sentence."""
    starts = sources.sentence_starts.tolist()
    numbers: dict[bytes, int] = {}
    columns = []
    for start, stop in pairwise(starts):
        opening = sources.tokens[start : min(start + OPENING, stop)].tobytes()
        columns.append(numbers.setdefault(opening, len(numbers)))
    lengths = np.diff(starts).astype(float)
    shape = len(sources.text_starts) - 1, len(numbers)
    return csr_array((lengths, (owners(sources.text_starts), columns)), shape=shape)


def _fit_to_neighbours(sources: Tokenized, members: csr_array, is_suspect: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Each suspect's mean cosine to the rest of its cluster, other suspects aside. It is NaN if there is no rest."""
    numbers, width = stem_numbers(sources.vocabulary)
    vectors = unit_rows(weigh_by_idf(count_known(sources.terms(numbers), sources.text_tokens, width)))
    suspects = np.flatnonzero(is_suspect)
    trusted_members = (members * ~is_suspect).tocsr()
    neighbours = trusted_members[owners(sources.group_starts)[suspects]]  # suspects x documents
    summed_cosines = (vectors[suspects] * (neighbours @ vectors)).sum(axis=1)
    with np.errstate(invalid="ignore"):
        return np.asarray(summed_cosines / neighbours.sum(axis=1))
