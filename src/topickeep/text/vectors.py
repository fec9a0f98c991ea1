"""Texts as sparse vectors of stemmed content words."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.text.language import per_language
from topickeep.text.ragged import count_matrix, first_places, owners
from topickeep.text.words import Lexicon, stemmer, stop_words


@per_language
def stems() -> Lexicon:
    """Numbers each word by its stem, and skips stop words."""
    stem = stemmer()
    skipped = stop_words()
    return Lexicon(lambda word: None if word in skipped else stem(word))


def stem_numbers(vocabulary: Iterable[str]) -> tuple[dict[str, int], int]:
    """The number of each word's stem, or -1 for a stop word, and a bound on those numbers."""
    lexicon = stems()
    numbers = {word: lexicon[word] for word in vocabulary}
    return numbers, len(lexicon.terms)


def term_counts(texts: Sequence[str]) -> csr_array:
    """Texts x stems. Columns follow first appearance, so that sums round alike whatever was counted before."""
    terms, starts = stems().encode(texts)
    first = first_places(terms, len(stems().terms))[terms]  # for each token, where its term first occurs
    is_new = first == np.arange(len(terms))
    columns = (is_new.cumsum() - 1)[first]
    return count_matrix(columns, starts, int(is_new.sum()))


def weigh_by_idf(counts: csr_array) -> csr_array:
    """tf x idf, in place, with idf = log((1 + texts) / texts with the term), which stays above zero."""
    texts_with_term = np.bincount(counts.indices)[counts.indices]
    counts.data *= np.log((1 + counts.shape[0]) / texts_with_term)
    return counts


def unit_rows(vectors: csr_array) -> csr_array:
    """Each row divided by its length, in place."""
    rows = owners(vectors.indptr)
    lengths = np.sqrt(np.bincount(rows, vectors.data**2))
    vectors.data /= lengths[rows]
    return vectors


def tfidf(texts: Sequence[str]) -> csr_array:
    return unit_rows(weigh_by_idf(term_counts(texts)))


def dot_products(vectors: csr_array) -> NDArray[np.float64]:
    products: NDArray[np.float64] = (vectors @ vectors.T).toarray()
    return products


def most_central(texts: Sequence[str], count: int) -> tuple[list[int], NDArray[np.float64]]:
    """The places, in order, of those nearest the centroid, and how near each is."""
    vectors = tfidf(texts)
    centrality = vectors @ vectors.sum(axis=0)
    nearest_first = np.argsort(-centrality.round(10), kind="stable")
    kept = sorted(nearest_first[:count].tolist())
    return kept, centrality[kept]
