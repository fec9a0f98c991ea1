"""Section 2.2: how like the earlier documents each candidate is, from 0 to 1."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import svds

from topickeep.rouge.scoring import score
from topickeep.rouge.settings import RougeSettings
from topickeep.text.vectors import tfidf

MEASURES = "rouge1", "rouge2", "rouge3", "rouge4", "rougeL", "rougeW", "rougeSU"
DECIMALS = 10  # Cosines are rounded, so that rounding errors break no ties.
NEGLIGIBLE_LENGTH = 1e-8  # A vector this short is rounding error, and has no direction.


def by_rouge(candidates: Sequence[str], earlier: Sequence[str], nearest: int | None = None) -> NDArray[np.float64]:
    """The mean of all the measures' precision, which is the share of the candidate that has been told before.

    The reference is all the earlier sentences in their order, or else the `nearest` of them, the nearest first.
    """
    if nearest is None:
        compared = np.tile(np.arange(len(earlier)), (len(candidates), 1))  # candidates x earlier sentences
    else:
        compared = np.argsort(-cosines(candidates, earlier), kind="stable")[:, :nearest]  # candidates x nearest
    references = []
    for indices in compared:
        reference = "\n".join(earlier[index] for index in indices)
        references.append([reference])
    scores = score(candidates, references, MEASURES, RougeSettings())
    precisions = [scores[f"{measure}_precision"] for measure in MEASURES]  # measures x candidates
    return np.asarray(np.mean(precisions, axis=0))


def by_lsa(
    candidates: Sequence[str], earlier: Sequence[str], dimensions: int | None = None, nearest: int | None = None
) -> NDArray[np.float64]:
    """The mean cosine to all the earlier sentences, or else to the `nearest` of them."""
    rising_cosines = np.sort(cosines(candidates, earlier, dimensions))  # candidates x earlier sentences
    compared_count = nearest or len(earlier)
    return np.asarray(rising_cosines[:, -compared_count:].mean(axis=1))


def cosines(candidates: Sequence[str], earlier: Sequence[str], dimensions: int | None = None) -> NDArray[np.float64]:
    """The cosines of TF-IDF vectors, reduced to `dimensions` if that is set: candidates x earlier sentences."""
    vectors = tfidf([*candidates, *earlier])  # sentences x terms
    first_earlier = len(candidates)
    if dimensions is None or dimensions >= min(vectors.shape):  # An SVD that drops no dimension changes no cosine.
        products = (vectors[:first_earlier] @ vectors[first_earlier:].T).toarray()
    else:
        reduced = _reduce(vectors, dimensions)
        products = reduced[:first_earlier] @ reduced[first_earlier:].T
    return np.asarray(products.round(DECIMALS))


def _reduce(vectors: csr_array, dimensions: int) -> NDArray[np.float64]:
    """Unit vectors in the space of the largest singular values: sentences x dimensions."""
    left_vectors, singular_values, _ = svds(vectors, dimensions, rng=0)
    reduced = left_vectors * singular_values
    lengths = np.linalg.norm(reduced, axis=1, keepdims=True)
    reduced /= np.where(lengths > NEGLIGIBLE_LENGTH, lengths, np.inf)
    return np.asarray(reduced)


def novel_first(similarity: NDArray[np.float64], share: float) -> list[int]:
    """Rank the candidates for an update.

    The least similar `share` of them comes first, in the walk's order. The rest follow, least similar first.
    """
    least_similar_first: list[int] = np.argsort(similarity, kind="stable").tolist()
    novel_count = int(np.ceil(share * len(similarity)))
    return sorted(least_similar_first[:novel_count]) + least_similar_first[novel_count:]
