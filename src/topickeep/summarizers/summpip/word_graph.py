"""The word graph of Filippova (2010): each sentence is a path, and like words share a node."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from topickeep.core.records import Sentence
from topickeep.text.words import stop_words, words

START, END = 0, 1  # nodes
Path = tuple[int, ...]  # nodes, from START to END


class Token(NamedTuple):
    word: str  # in lower case
    tag: str


class Kind(IntEnum):
    """In the order of merging."""

    CONTENT = 0
    STOP = 1
    PUNCTUATION = 2


@lru_cache(maxsize=2**16)
def kind(word: str) -> Kind:
    parts = words(word)
    return Kind.PUNCTUATION if not parts else Kind.STOP if stop_words().issuperset(parts) else Kind.CONTENT


class WordGraph:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.tokens = [Token("", "START"), Token("", "END")]  # each node's
        self.places: list[dict[int, int]] = [{}, {}]  # for each node, its position in each route through it
        self.routes: list[Path] = []  # each sentence's
        self._nodes: dict[Token, list[int]] = defaultdict(list)
        for sentence in sentences:
            self._add(
                [self.tokens[START], *map(Token, map(str.lower, sentence.words), sentence.tags), self.tokens[END]]
            )
        self.costs = {edge: self._cost(*edge) for route in self.routes for edge in pairwise(route)}

    def _add(self, tokens: list[Token]) -> None:
        own, repeats = len(self.routes), Counter(tokens)
        route = [START, *[END] * (len(tokens) - 1)]

        def turn(position: int) -> tuple[Kind, bool]:
            token = tokens[position]
            return kind(token.word), repeats[token] > 1 or len(self._nodes[token]) > 1

        self.places[START][own], self.places[END][own] = 0, len(tokens) - 1
        for position in sorted(range(1, len(tokens) - 1), key=turn):
            route[position] = node = self._match(tokens, position) or self._new(tokens[position])
            self.places[node][own] = position
        self.routes.append(tuple(route))

    def _match(self, tokens: list[Token], position: int) -> int | None:
        """The free node with most neighbours in common, then the most frequent, if it has as many as its kind needs."""
        token = tokens[position]
        own_kind = kind(token.word)
        sides = [side for side in (-1, 1) if own_kind != Kind.STOP or kind(tokens[position + side].word) != Kind.STOP]

        def overlap(node: int) -> int:
            return sum(
                self.tokens[self.routes[route][place + side]] == tokens[position + side]
                for route, place in self.places[node].items()
                for side in sides
            )

        needed = {Kind.CONTENT: 0, Kind.STOP: 1, Kind.PUNCTUATION: 2}[own_kind]
        free = [node for node in self._nodes[token] if len(self.routes) not in self.places[node]]
        fitting = [node for node in free if overlap(node) >= needed]
        return max(fitting, key=lambda node: (overlap(node), len(self.places[node])), default=None)

    def _new(self, token: Token) -> int:
        self._nodes[token].append(len(self.tokens))
        self.tokens.append(token)
        self.places.append({})
        return len(self.tokens) - 1

    def _cost(self, first: int, second: int) -> float:
        """(f₁ + f₂) / (f₁ f₂ Σ 1 / distance), over the sentences with the two in that order (equations 2 to 4)."""
        before, after = self.places[first], self.places[second]
        closeness = sum(1 / (after[route] - place) for route, place in before.items() if after.get(route, 0) > place)
        return (len(before) + len(after)) / (len(before) * len(after) * closeness)
