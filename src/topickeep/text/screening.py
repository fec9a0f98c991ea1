"""Find documents that are copies within their cluster, or boilerplate from scraping."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.text.sentences import split_sentences
from topickeep.text.vectors import tfidf
from topickeep.text.words import words

OPENING = 8  # words that identify a sentence, whose end may have been cut off
LEAST_CLUSTERS = 3
LEAST_SHARE = 0.5
UNRELATED = 0.025  # cosine


def screen(clusters: Sequence[Sequence[str]]) -> list[list[str]]:
    """For each document of each cluster: 'boilerplate', 'duplicate' or ''."""
    junk, flags = iter(boilerplate(clusters).tolist()), []
    for documents in clusters:
        keys = [tuple(words(document)) for document in documents]
        first = {key: place for place, key in reversed(list(enumerate(keys)))}
        flags.append(
            ["boilerplate" if next(junk) else "duplicate" if first[key] < n else "" for n, key in enumerate(keys)]
        )
    return flags


def boilerplate(clusters: Sequence[Sequence[str]]) -> NDArray[np.bool_]:
    """Documents made mostly of sentences that recur across clusters, and that suit none of them.

    A much-cited abstract or a wire story recurs too, but shares words with the documents around it.
    """
    documents = [document for cluster in clusters for document in cluster]
    owners = np.repeat(np.arange(len(clusters)), [len(cluster) for cluster in clusters])
    members = csr_array((np.ones(len(documents)), (owners, np.arange(len(documents)))))
    lengths = _sentence_lengths(documents)
    recurring = lengths[:, ((members @ lengths) > 0).sum(axis=0) >= LEAST_CLUSTERS]
    suspect = recurring.sum(axis=1) >= LEAST_SHARE * np.maximum(lengths.sum(axis=1), 1)
    rows = np.flatnonzero(suspect)
    fit = _fit_to_neighbours(tfidf(documents), members, owners, suspect)
    # One copy may suit its cluster by chance, or not, so a sentence is judged by all its copies.
    copies = (recurring[rows] > 0).T
    judged = copies @ np.isfinite(fit).astype(float)
    misfit = (judged > 0) & (copies @ np.nan_to_num(fit) < UNRELATED * judged)
    suspect[rows] = recurring[rows] @ misfit.astype(float) >= LEAST_SHARE * lengths[rows].sum(axis=1)
    return np.asarray(suspect)


def _sentence_lengths(documents: Sequence[str]) -> csr_array:
    """Documents x distinct sentences: how many of the document's words are in that sentence."""
    numbers: dict[str, int] = {}
    rows, columns, lengths = [], [], []
    for row, document in enumerate(documents):
        for sentence in map(words, split_sentences(document)):
            rows.append(row)
            columns.append(numbers.setdefault(" ".join(sentence[:OPENING]), len(numbers)))
            lengths.append(float(len(sentence)))
    return csr_array((lengths, (rows, columns)), shape=(len(documents), len(numbers)))


def _fit_to_neighbours(
    vectors: csr_array, members: csr_array, owners: NDArray[np.intp], suspect: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """Each suspect's mean cosine to the rest of its cluster, other suspects aside; NaN if there is no rest."""
    rows, trusted = np.flatnonzero(suspect), members * ~suspect
    around = trusted.tocsr()[owners[rows]]
    with np.errstate(invalid="ignore"):
        return np.asarray((vectors[rows] * (around @ vectors)).sum(axis=1) / around.sum(axis=1))
