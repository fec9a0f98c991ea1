"""Lists of different lengths, held as one flat array and the place where each list starts."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Numbers = NDArray[Any]  # whole numbers of any width


def starts_of(sizes: Iterable[int]) -> NDArray[np.int64]:
    """Where each list starts, with the total at the end."""
    return np.append(0, np.fromiter(sizes, np.int64).cumsum())


def owners(starts: Numbers) -> NDArray[np.int32]:
    """For each item, the list that it is in."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def places_within(starts: Numbers) -> Numbers:
    """For each item, its place in its own list."""
    return np.asarray(np.arange(starts[-1]) - starts[owners(starts)])


def starts_among(kept: NDArray[np.bool_], starts: Numbers) -> Numbers:
    """Where each list starts once only the kept items remain."""
    return np.searchsorted(np.flatnonzero(kept), starts)


def count_matrix(terms: Numbers, starts: Numbers, width: int) -> csr_array:
    """Lists x terms: how often each list has each term."""
    matrix = csr_array((np.ones(len(terms)), terms, starts), shape=(len(starts) - 1, width), copy=True)
    matrix.sum_duplicates()
    return matrix


def count_known(terms: Numbers, starts: Numbers, width: int) -> csr_array:
    """The same, where -1 stands for a word that is not counted."""
    known = terms >= 0
    return count_matrix(terms[known], starts_among(known, starts), width)


def first_places(terms: Numbers, width: int) -> NDArray[np.intp]:
    """Where each of `width` terms first occurs. The value for a term that never occurs is arbitrary."""
    first = np.empty(width, np.intp)
    first[terms[::-1]] = np.arange(len(terms))[::-1]  # of repeated indices, NumPy assigns the last
    return first
