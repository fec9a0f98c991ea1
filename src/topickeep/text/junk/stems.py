"""The sources' sentences as counts of stems, from which any part of them can be made a TF-IDF vector."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.text.ragged import Numbers, count_known, owners
from topickeep.text.tokenized import Tokenized
from topickeep.text.vectors import stem_numbers, unit_rows

Mask = NDArray[np.bool_]


class Stems:
    def __init__(self, sources: Tokenized) -> None:
        numbers, width = stem_numbers(sources.vocabulary)
        self.counts = count_known(sources.terms(numbers), sources.sentence_starts, width)  # sentences x stems
        self.documents = owners(sources.text_starts)  # (sentences,)
        self.document_count = len(sources.text_starts) - 1

    def idf(self, chosen: Mask) -> NDArray[np.float64]:
        """For each stem, as if the documents held only the chosen sentences."""
        counts = self._summed(chosen, self.documents[chosen], self.document_count)
        documents_with_stem = np.bincount(counts.indices, minlength=counts.shape[1])
        documents_with_text = np.count_nonzero(np.diff(counts.indptr))
        return np.log((2 + documents_with_text) / np.maximum(documents_with_stem, 1))

    def vectors(self, chosen: Mask, rows: Numbers, row_count: int, idf: NDArray[np.float64]) -> csr_array:
        """Rows x stems, of unit length. `rows` has the row to which each chosen sentence is added."""
        vectors = self._summed(chosen, rows, row_count)
        vectors.data = (1 + np.log(vectors.data)) * idf[vectors.indices]
        return unit_rows(vectors)

    def _summed(self, chosen: Mask, rows: Numbers, row_count: int) -> csr_array:
        members = csr_array((np.ones(len(rows)), (rows, np.flatnonzero(chosen))), shape=(row_count, len(chosen)))
        return members @ self.counts


def dots_with_own(vectors: csr_array, clusters: Numbers, cluster_vectors: csr_array) -> NDArray[np.float64]:
    """Each vector's dot product with that of its cluster, which is looked up and not copied for each."""
    if not vectors.nnz:
        return np.zeros(len(clusters))
    cluster_vectors.sort_indices()
    rows = owners(vectors.indptr)
    products = vectors.data * cluster_vectors[clusters[rows], vectors.indices]
    return np.asarray(np.bincount(rows, products, minlength=len(clusters)))
