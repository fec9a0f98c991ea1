"""Run 2's title and cue-word features (Edmundson 1969), and the weight of a node."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topickeep.io.files.decoding import read_lines
from topickeep.summarizers.guided.keywords import terms
from topickeep.text.words import words


class Feature(NamedTuple):
    weight: float
    values: ArrayLike  # one for each sentence


def title_matches(title: str, expanded: Sequence[set[str]]) -> list[int]:
    """How many of the title's keywords each sentence has, or has a synonym of."""
    title_stems = set(terms(title))
    return [len(title_stems & sentence_stems) for sentence_stems in expanded]


class Cues:
    """The cue phrases of a file that has one a line. A # begins a comment."""

    def __init__(self, path: Path) -> None:
        self.by_first_word: dict[str, list[list[str]]] = {}
        for line in read_lines(path):
            before_comment, _, _ = line.partition("#")
            phrase = words(before_comment)
            if phrase:
                self.by_first_word.setdefault(phrase[0], []).append(phrase)

    def found_in(self, text: str) -> bool:
        text_words = words(text)
        for start, word in enumerate(text_words):
            for phrase in self.by_first_word.get(word, ()):
                if text_words[start : start + len(phrase)] == phrase:
                    return True
        return False


def mix(features: Mapping[str, Feature]) -> dict[str, NDArray[np.float64]]:
    """Each feature's part in the node weights, scaled so that its best sentence gets the feature's weight.

    A feature is left out if its weight is zero or no sentence has it.
    """
    parts = {}
    for name, (weight, raw_values) in features.items():
        values = np.asarray(raw_values, float)
        if weight and values.any():
            parts[name] = weight * values / values.max()
    return parts
