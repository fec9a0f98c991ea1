"""How central each node of a graph is, by power iteration."""

import numpy as np
from numpy.typing import NDArray

STEPS_BETWEEN_CHECKS = 8  # Testing for convergence costs more than a step.
DECIMALS_COMPARED = 10  # Scores that agree to this many decimals differ only by rounding.


def pagerank(
    weights: NDArray[np.float64] | NDArray[np.bool_], damping: float, tolerance: float = 1e-7
) -> NDArray[np.float64]:
    """The stationary distribution of a damped random walk over a weighted graph."""
    nodes = len(weights)
    transitions = _transitions(weights, damping)  # nodes x nodes
    scores = np.full(nodes, 1 / nodes)  # nodes
    while True:
        previous_scores = scores
        for _ in range(STEPS_BETWEEN_CHECKS):
            scores = scores.dot(transitions)
        change = np.abs(scores - previous_scores).sum()
        if change < tolerance:
            return scores


def _transitions(weights: NDArray[np.float64] | NDArray[np.bool_], damping: float) -> NDArray[np.float64]:
    """The probability of a step from each row's node to each column's.

    With probability `damping` the walk follows an edge, and otherwise it jumps to any node. From a node without
    edges, it always jumps.
    """
    degrees = weights.sum(axis=1, keepdims=True)  # nodes x 1
    has_edges = degrees > 0  # nodes x 1
    probability_per_weight = damping / np.where(has_edges, degrees, np.inf)  # nodes x 1; it is 0 without edges
    jump_probability = np.where(has_edges, 1 - damping, 1)  # nodes x 1
    transitions: NDArray[np.float64] = weights * probability_per_weight  # nodes x nodes
    transitions += jump_probability / len(weights)
    return transitions


def best_first(scores: NDArray[np.floating]) -> list[int]:
    """The indices in order of falling score. Scores that differ only by rounding tie, and the earlier one wins."""
    rounded = scores.round(DECIMALS_COMPARED)
    order: list[int] = np.argsort(-rounded, kind="stable").tolist()
    return order
