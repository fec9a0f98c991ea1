"""Run 2's title and cue-word features (Edmundson 1969), and the weight of a node."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topickeep.io.files.decoding import read_lines
from topickeep.summarizers.guided.keywords import terms
from topickeep.text.words import words


def title_matches(title: str, expanded: Sequence[set[str]]) -> list[int]:
    """How many of the title's keywords each sentence has, or has a synonym of."""
    wanted = set(terms(title))
    return [len(wanted & own) for own in expanded]


class Cues:
    def __init__(self, path: Path) -> None:
        self.by_opening: dict[str, list[list[str]]] = {}
        for phrase in filter(None, (words(line.partition("#")[0]) for line in read_lines(path))):
            self.by_opening.setdefault(phrase[0], []).append(phrase)

    def found_in(self, text: str) -> bool:
        said = words(text)
        return any(
            said[start : start + len(phrase)] == phrase
            for start, word in enumerate(said)
            if word in self.by_opening
            for phrase in self.by_opening[word]
        )


def mix(features: Mapping[str, tuple[float, ArrayLike]]) -> dict[str, NDArray[np.float64]]:
    """Each feature's part in the node weights: scaled so that its best sentence gets the feature's weight."""
    parts = {name: (weight, np.asarray(values, float)) for name, (weight, values) in features.items()}
    return {name: weight * values / values.max() for name, (weight, values) in parts.items() if weight and values.any()}
