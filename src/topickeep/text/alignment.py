"""Check by content that each summary belongs to the sources that it is paired with.

Each summary is evidence for or against a mismatch, worth about one point. A mismatch is reported where the evidence
of consecutive summaries mounts up, so that a few vague summaries raise no alarm.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.text.vectors import tfidf

OFFSETS = (1, -1, 2, -2, 3, -3)  # A cluster's neighbours are this many places further on.
CLEAR_MATCH = 0.1  # This is a cosine. Unrelated news stories score about 0.01.
MOST_SUSPECTS = 300  # At most this many summaries are compared with every cluster's sources.
NEIGHBOUR_MARGIN = 1.2  # A summary is unmatched if a neighbour fits it this many times as well as its own sources.
SAME_PLACE = 2  # Two runs that start this close together are taken for one fault.

# A run needs this many points to count as a mismatch of each kind.
SHIFTED_RUN = 3
FAR_RUN = 4
UNMATCHED_RUN = 15

# A small file cannot hold such long runs. It needs fewer points, but never fewer than these.
SHORTEST_FAR_RUN = 2
SHORTEST_UNMATCHED_RUN = 3

Cosines = NDArray[np.float64]  # one for each summary


@dataclass(frozen=True)
class Mismatch:
    start: int  # the index of the run's first summary
    offset: int | None  # the summaries fit the sources this much further on; None if they fit nothing near


def find_mismatch(summaries: Sequence[str], sources: Sequence[str]) -> Mismatch | None:
    """The first run of summaries that fit other clusters' sources, or else that do not fit their own."""
    size = len(summaries)
    if size < 2:
        return None
    vectors = tfidf([*summaries, *sources])
    summary_vectors = vectors[:size]  # clusters x terms
    source_vectors = vectors[size:]  # clusters x terms
    paired = _cosines(summary_vectors, source_vectors, offset=0)
    # In a very small file, an offset can wrap round to the summary's own cluster, which is no neighbour.
    offsets = [offset for offset in OFFSETS if offset % size != 0]
    neighbours = {offset: _cosines(summary_vectors, source_vectors, offset) for offset in offsets}

    candidates = [_shift_to_neighbour(paired, neighbours[offset], offset) for offset in offsets]
    candidates.append(_shift_to_anywhere(paired, summary_vectors, source_vectors))
    shifts = [shift for shift in candidates if shift is not None]
    first_shift = min(shifts, key=lambda shift: shift.start, default=None)

    # A shift tells the user more, so an unmatched run is reported only if it clearly starts before every shift.
    unmatched = _unmatched_run(summaries, paired, list(neighbours.values()))
    if unmatched is None:
        return first_shift
    if first_shift is None or unmatched.start < first_shift.start - SAME_PLACE:
        return unmatched
    return first_shift


def _cosines(summary_vectors: csr_array, source_vectors: csr_array, offset: int) -> Cosines:
    """Each summary's cosine with the sources `offset` places further on, wrapping round at the ends."""
    size = summary_vectors.shape[0]
    source_rows = (np.arange(size) + offset) % size
    return np.asarray((summary_vectors * source_vectors[source_rows]).sum(axis=1))


def _shift_to_neighbour(paired: Cosines, neighbour: Cosines, offset: int) -> Mismatch | None:
    """The first run of summaries that fit the sources at this offset far better than their own."""
    clearly_fits_neighbour = (neighbour > CLEAR_MATCH) & (neighbour > 2 * paired)
    beyond_doubt = neighbour > 5 * paired + CLEAR_MATCH
    evidence = np.full(len(paired), -0.1)  # A summary that shows nothing lets the evidence fade slowly.
    evidence[paired > neighbour] = -1.1
    evidence[clearly_fits_neighbour] = 1.0
    evidence[beyond_doubt] = 1.5
    start = _first_run(evidence, SHIFTED_RUN)
    if start is None:
        return None

    # Weak summaries just before the run belong to it as long as they lean the same way.
    leans_to_neighbour = neighbour > 2 * paired + CLEAR_MATCH / 4
    while start > 0 and leans_to_neighbour[start - 1]:
        start -= 1
    return Mismatch(start, offset)


def _shift_to_anywhere(paired: Cosines, summary_vectors: csr_array, source_vectors: csr_array) -> Mismatch | None:
    """The first run of summaries that fit other sources, however far away, far better than their own.

    Among all the sources, some match by chance. So the match must be closer and the run longer than for a neighbour.
    """
    size = len(paired)
    suspects = np.flatnonzero(paired < CLEAR_MATCH)[:MOST_SUSPECTS]
    suspect_cosines = (summary_vectors[suspects] @ source_vectors.T).toarray()  # suspects x clusters
    best_anywhere = np.zeros(size)
    best_anywhere[suspects] = suspect_cosines.max(axis=1)
    fits_elsewhere = best_anywhere > 4 * paired + 2 * CLEAR_MATCH
    evidence = np.where(fits_elsewhere, 1.0, -1.0)
    start = _first_run(evidence, enough=np.clip(size - 1, SHORTEST_FAR_RUN, FAR_RUN))
    if start is None:
        return None
    first_suspect = np.searchsorted(suspects, start)
    best_source = int(suspect_cosines[first_suspect].argmax())
    return Mismatch(start, best_source - start)


def _unmatched_run(summaries: Sequence[str], paired: Cosines, neighbours: list[Cosines]) -> Mismatch | None:
    """The first run of summaries that fit their own sources no better than their neighbours'."""
    best_neighbour = np.max(neighbours, axis=0)
    fits_paired_sources = paired > best_neighbour / NEIGHBOUR_MARGIN
    evidence = np.where(fits_paired_sources, -1.0, 1.0)
    is_blank = np.array([not summary.strip() for summary in summaries])
    evidence[is_blank] = 0
    third_of_file = len(summaries) / 3
    start = _first_run(evidence, enough=np.clip(third_of_file, SHORTEST_UNMATCHED_RUN, UNMATCHED_RUN))
    return None if start is None else Mismatch(start, offset=None)


def _first_run(evidence: NDArray[np.float64], enough: float) -> int | None:
    """Where the evidence starts to mount, the first time that it reaches `enough` (Page's CUSUM)."""
    total = 0.0
    start = 0
    for index, points in enumerate(evidence.tolist()):
        total += points
        if total <= 0:
            total = 0.0
            start = index + 1
        elif total >= enough:
            return start
    return None
