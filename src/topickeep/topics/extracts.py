"""Texts that can be cut to any length: summaries, and the random extracts that they are measured against."""

from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from topickeep.text.budget import choose
from topickeep.text.ragged import Numbers, count_known, starts_among
from topickeep.text.tokenized import Tokenized
from topickeep.topics.vocabulary import numbered


@dataclass(frozen=True)
class PlacedWords:
    """Each text's words that the topic models know, with how far into the text each one stands."""

    terms: Numbers
    places: Numbers  # as a budget counts words, from 1
    starts: Numbers

    @classmethod
    def of(cls, texts: Tokenized, vocabulary: list[str]) -> Self:
        terms = texts.terms(numbered(vocabulary))
        known = terms >= 0
        return cls(terms[known], texts.places()[known], starts_among(known, texts.group_tokens))

    def openings(self, lengths: Numbers, width: int) -> csr_array:
        """Texts x words: the counts among the first so many words of each text."""
        is_within = self.places <= np.repeat(lengths, np.diff(self.starts))
        return count_known(np.where(is_within, self.terms, -1), self.starts, width)

    def save(self, path: Path) -> None:
        np.savez(path, **asdict(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)


def random_extracts(ids: list[str], sources: Tokenized, vocabulary: list[str], budget: int) -> PlacedWords:
    """Each cluster's distinct sentences in a random order, which opens with the summary of the control `random`.

    So that control is exactly as far from the sources as its own random extract.
    """
    orders = []
    for cluster_id, (start, stop) in zip(ids, pairwise(sources.group_sentences.tolist()), strict=True):
        drawn = Random(f"0 {cluster_id}").sample(range(start, stop), stop - start)
        first_copies: dict[str, int] = {}
        for number in [*choose(sources.sentences, drawn, budget), *drawn]:
            first_copies.setdefault(sources.sentences[number], number)
        orders.append(list(first_copies.values()))
    return PlacedWords.of(sources.regrouped(orders), vocabulary)
