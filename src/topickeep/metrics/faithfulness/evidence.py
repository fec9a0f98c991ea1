"""The sentences of one cluster's documents that bear on a claim."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topickeep.metrics.faithfulness.claims import pieces
from topickeep.text.ragged import owners
from topickeep.text.spelling import capitals, detokenized, with_capitals, wording
from topickeep.text.words import Lexicon, stop_words, words

STOP_WORD_WEIGHT = 0.2
PAIR_WEIGHT = 0.5  # of two words in a row, against one
PRONOUN = r"(?:he|she|it|they|his|her|its|their|him|them|this|these|i|we)\b"
LEANS_BACK = re.compile(rf"[\"'`“‘ ]*(?:\w+\W+){{0,5}}?{PRONOUN}", re.IGNORECASE)
Mask = NDArray[np.bool_]


class Search(NamedTuple):
    """How sentences are gathered for a claim. Each next one is the best for the terms that are still lacking."""

    most_words: int
    least_gain: float  # It ends when the next sentence would add less than this share of the terms' weight.
    weight_left: float  # the share of its weight that a term keeps when a chosen sentence holds it
    neighbour_weight: float  # the share of a sentence's relevance that passes to those beside it


class Evidence:
    def __init__(self, documents: Sequence[Sequence[str]], stems: Lexicon) -> None:
        """Each document is given as its sentences. Clusters can share `stems`, whose numbers decide nothing."""
        cut_documents = [[piece for sentence in document for piece in pieces(sentence)] for document in documents]
        self.sentences = [sentence for document in cut_documents for sentence in document]
        self.continues = np.array([place > 0 for document in cut_documents for place in range(len(document))], bool)
        self.wordings = set(map(wording, self.sentences))
        self.capitals = capitals(self.sentences)

        self.stems = stems
        self.tokens, starts = stems.encode(self.sentences)
        self.sentence_of = owners(starts)  # (tokens,)
        self.lengths = np.diff(starts)  # (sentences,)

    def respelled(self, claim: str) -> str:
        """The claim as ordinary prose, with names spelled as in the documents."""
        return with_capitals(detokenized(claim), self.capitals)

    def shared_wording(self, claim: str) -> float:
        """The share of the claim's runs of three stems that the documents have too."""
        triples = _runs(self._places(claim), 3)
        return sum(bool(starts.any()) for starts in triples) / max(1, len(triples))

    def nearest(self, claim: str, search: Search) -> list[int]:
        """Sentences, in the documents' order."""
        holds, weights = self._matches(claim)  # sentences x terms, (terms,)
        least_gain = search.least_gain * weights.sum()
        from_neighbours = search.neighbour_weight * self._best_neighbour(holds @ weights)  # (sentences,)
        is_open = np.ones(len(self.sentences), bool)
        room = search.most_words
        chosen: list[int] = []
        while is_open.any() and len(chosen) < search.most_words:  # Lines of marks alone take up no room.
            gains = np.where(is_open, holds @ weights + from_neighbours, -1)
            best = int(gains.argmax())
            if chosen and gains[best] < least_gain:
                break
            for sentence in self._with_antecedent(best):
                if is_open[sentence] and (not chosen or self.lengths[sentence] <= room):
                    chosen.append(sentence)
                    is_open[sentence] = False
                    room -= self.lengths[sentence]
                    weights[holds[sentence]] *= search.weight_left
            is_open &= self.lengths <= room
        return sorted(chosen)

    def passage(self, sentences: Iterable[int]) -> str:
        """Those sentences as ordinary prose."""
        return " ".join(detokenized(self.sentences[sentence]) for sentence in sentences)

    def _places(self, claim: str) -> list[Mask]:
        """For each word of the claim, which of the documents' tokens have its stem."""
        return [self.tokens == self.stems[word] for word in words(claim)]

    def _matches(self, claim: str) -> tuple[Mask, NDArray[np.float64]]:
        """Which sentences hold each of the claim's stems and pairs of stems, and how telling each of those is."""
        word_places = self._places(claim)
        term_places = word_places + _runs(word_places, 2)
        holds = np.zeros((len(self.sentences), len(term_places)), bool)
        for term, starts in enumerate(term_places):
            holds[self.sentence_of[np.flatnonzero(starts)], term] = True
        word_weights = [STOP_WORD_WEIGHT if word in stop_words() else 1 for word in words(claim)]
        pair_weights = [PAIR_WEIGHT * (first + second) / 2 for first, second in pairwise(word_weights)]
        rarity = np.log((1 + len(self.sentences)) / holds.sum(axis=0).clip(min=1))
        return holds, np.array(word_weights + pair_weights) * rarity

    def _best_neighbour(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        before = np.roll(values, 1) * self.continues
        after = np.roll(values * self.continues, -1)
        best: NDArray[np.float64] = np.maximum(before, after)
        return best

    def _with_antecedent(self, sentence: int) -> list[int]:
        """A sentence with a pronoun among its first words needs the one before it."""
        leans_back = self.continues[sentence] and LEANS_BACK.match(self.sentences[sentence])
        return [sentence, sentence - 1] if leans_back else [sentence]


def _runs(places: list[Mask], length: int) -> list[Mask]:
    """For each run of so many of the claim's words, the tokens at which the same run starts in the documents."""
    runs = places
    for offset in range(1, length):
        runs = [starts[:-1] & following[offset:] for starts, following in zip(runs, places[offset:], strict=False)]
    return runs
