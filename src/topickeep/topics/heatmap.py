"""Word-level distances (section 3.5)."""

import numpy as np
from numpy.typing import NDArray


def word_distances(source_weight: float, summary_weight: float, words: NDArray[np.floating]) -> NDArray[np.floating]:
    """Row q, column r holds the distance between word q's weight in the sources and word r's in the summary.

    A word's weight in a text is the topic's weight in the text times the word's weight in the topic.
    """
    in_sources = source_weight * words  # (words,)
    in_summary = summary_weight * words  # (words,)
    return abs(np.subtract.outer(in_sources, in_summary))  # (words, words)
