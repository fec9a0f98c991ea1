"""Texts as sparse vectors of stemmed content words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.text.language import per_language
from topickeep.text.words import Lexicon, stemmer, stop_words


@per_language
def stems() -> Lexicon:
    stem, stop = stemmer(), stop_words()
    return Lexicon(lambda word: None if word in stop else stem(word))


def count_matrix(tokens: NDArray[np.integer], starts: NDArray[np.int64], terms: int) -> csr_array:
    """Texts x terms, from all the texts' term numbers in a row."""
    counts = csr_array((np.ones(len(tokens)), tokens, starts), shape=(len(starts) - 1, terms), copy=True)
    counts.sum_duplicates()
    return counts


def term_counts(texts: Sequence[str]) -> csr_array:
    """Columns follow first appearance in `texts`, so that sums round alike whatever was counted before."""
    tokens, starts = stems().encode(texts)
    places = np.arange(len(tokens))
    first = np.empty(len(stems().terms), np.intp)
    first[tokens[::-1]] = places[::-1]  # of repeated indices, NumPy assigns the last
    new = first[tokens] == places
    return count_matrix((new.cumsum() - 1)[first[tokens]], starts, int(new.sum()))


def tfidf(texts: Sequence[str]) -> csr_array:
    """Unit rows of tf x idf, with idf = log((1 + texts) / texts with the term), which stays above zero."""
    vectors = term_counts(texts)
    vectors.data *= np.log((1 + len(texts)) / np.bincount(vectors.indices))[vectors.indices]
    rows = np.repeat(np.arange(len(texts)), np.diff(vectors.indptr))
    vectors.data /= np.sqrt(np.bincount(rows, vectors.data**2))[rows]
    return vectors


def dot_products(vectors: csr_array) -> NDArray[np.float64]:
    products: NDArray[np.float64] = (vectors @ vectors.T).toarray()
    return products


def most_central(texts: Sequence[str], count: int) -> tuple[list[int], NDArray[np.float64]]:
    """The places, in order, of those nearest the centroid, and how near each is."""
    vectors = tfidf(texts)
    centrality = vectors @ vectors.sum(axis=0)
    kept = sorted(np.argsort(-centrality.round(10), kind="stable")[:count].tolist())
    return kept, centrality[kept]
