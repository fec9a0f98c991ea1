"""The walk of equations 1 to 3. It takes the likeliest step each time, so nothing in it is random."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topickeep.summarizers.guided.edges import Edges

DECIMALS = 10  # Scores that agree in so many decimals tie, and the first sentence wins.


class Visit(NamedTuple):
    """The walk's arrival at a sentence."""

    node: int
    probability: float | None  # of the step that led here; None where the walk starts


def walk(weights: NDArray[np.float64], edges: Edges, max_overlap: float, start: int | None = None) -> Iterator[Visit]:
    """Visit each sentence at most once. Where no edge leads on, the walk starts again.

    A retelling of the last sentence would always be the likeliest step, so those above `max_overlap` are passed over.
    Without a `start`, the walk begins at the heaviest sentence, as the paper's does.
    """
    available = np.ones(len(weights), bool)
    attraction = np.zeros(len(weights))  # each sentence's weight times its similarity to the last one visited
    while available.any():
        alpha = attraction.sum()  # equation 3
        if start is not None and available[start]:
            node = start
            yield Visit(node, None)
        elif alpha:
            probabilities = attraction / alpha  # equation 2
            node = _best(probabilities)
            yield Visit(node, float(probabilities[node]))
        else:
            node = _best(np.where(available, weights, -1))  # equation 1
            yield Visit(node, None)
        available[node] = False
        available &= edges.overlap(node) <= max_overlap
        attraction = np.where(available, weights * edges.similarity(node), 0)


def _best(scores: NDArray[np.float64]) -> int:
    return int(scores.round(DECIMALS).argmax())
