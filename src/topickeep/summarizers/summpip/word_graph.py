"""The word graph of Filippova (2010): each sentence is a path, and like words share a node."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from topickeep.core.records import Sentence
from topickeep.text.words import stop_words, words

# Nodes are numbered, and these two come first.
START = 0
END = 1
Path = tuple[int, ...]  # nodes, from START to END


class Token(NamedTuple):
    word: str  # in lower case
    tag: str


class Kind(IntEnum):
    """The kinds of word, in the order in which they are merged into the graph."""

    CONTENT = 0
    STOP = 1
    PUNCTUATION = 2


# A word joins a node only if so many of the words beside it stand beside that node too.
NEIGHBOURS_NEEDED = {Kind.CONTENT: 0, Kind.STOP: 1, Kind.PUNCTUATION: 2}
SIDES = (-1, 1)  # the offsets of the word before and the word after


@lru_cache(maxsize=2**16)
def kind(word: str) -> Kind:
    parts = words(word)
    if not parts:
        return Kind.PUNCTUATION
    if stop_words().issuperset(parts):
        return Kind.STOP
    return Kind.CONTENT


class WordGraph:
    """The path of a source sentence is called its route. Sentences are numbered in the order given."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.routes: list[Path] = []  # by sentence
        self.tokens = [Token("", "START"), Token("", "END")]  # by node
        self.positions: list[dict[int, int]] = [{}, {}]  # by node: its position in each sentence's route that has it
        self._nodes_by_token: dict[Token, list[int]] = defaultdict(list)
        for sentence in sentences:
            self._add(sentence)

        self.costs: dict[tuple[int, int], float] = {}  # by edge
        for route in self.routes:
            for first, second in pairwise(route):
                self.costs[first, second] = self._cost(first, second)

    def tokens_of(self, path: Path) -> tuple[Token, ...]:
        return tuple([self.tokens[node] for node in path])

    def _add(self, sentence: Sentence) -> None:
        """Give each word of the sentence a node, and record the route."""
        number = len(self.routes)
        word_tokens = [Token(word.lower(), tag) for word, tag in zip(sentence.words, sentence.tags, strict=True)]
        tokens = [self.tokens[START], *word_tokens, self.tokens[END]]
        token_counts = Counter(tokens)

        def merging_order(position: int) -> tuple[Kind, bool]:
            """Words go by kind. Within a kind, those that could go to several nodes come last."""
            token = tokens[position]
            is_ambiguous = token_counts[token] > 1 or len(self._nodes_by_token[token]) > 1
            return kind(token.word), is_ambiguous

        last_position = len(tokens) - 1
        self.positions[START][number] = 0
        self.positions[END][number] = last_position
        route = [START] + [END] * last_position  # The loop fills in all but the two ends.
        for position in sorted(range(1, last_position), key=merging_order):
            node = self._matching_node(tokens, position, number)
            if node is None:
                node = self._new_node(tokens[position])
            route[position] = node
            self.positions[node][number] = position
        self.routes.append(tuple(route))

    def _matching_node(self, tokens: list[Token], position: int, sentence_number: int) -> int | None:
        """The node that this word should join, if any.

        It is the node with most neighbours in common, and then the most frequent. It must have as many neighbours in
        common as the word's kind needs, and no other word of this sentence.
        """
        token = tokens[position]
        needed = NEIGHBOURS_NEEDED[kind(token.word)]
        merits = {}
        for node in self._nodes_by_token[token]:
            if sentence_number in self.positions[node]:
                continue
            common_neighbours = self._count_common_neighbours(node, tokens, position)
            if common_neighbours >= needed:
                frequency = len(self.positions[node])
                merits[node] = (common_neighbours, frequency)
        return max(merits, key=lambda node: merits[node], default=None)

    def _count_common_neighbours(self, node: int, tokens: list[Token], position: int) -> int:
        """How often a route through the node has the same word beside it as this word has."""
        is_stop_word = kind(tokens[position].word) == Kind.STOP
        count = 0
        for side in SIDES:
            neighbour = tokens[position + side]
            if is_stop_word and kind(neighbour.word) == Kind.STOP:
                continue  # One stop word beside another is too common to be evidence.
            for number, node_position in self.positions[node].items():
                neighbour_node = self.routes[number][node_position + side]
                if self.tokens[neighbour_node] == neighbour:
                    count += 1
        return count

    def _new_node(self, token: Token) -> int:
        node = len(self.tokens)
        self.tokens.append(token)
        self.positions.append({})
        self._nodes_by_token[token].append(node)
        return node

    def _cost(self, first: int, second: int) -> float:
        """An edge costs (f₁ + f₂) / (f₁ f₂ Σ 1 / distance), where f is a node's frequency (equations 2 to 4).

        The sum is over the sentences that have the two nodes in this order.
        """
        first_positions = self.positions[first]
        second_positions = self.positions[second]
        inverse_distances = []
        for number, first_position in first_positions.items():
            if number in second_positions and second_positions[number] > first_position:
                inverse_distances.append(1 / (second_positions[number] - first_position))
        first_frequency = len(first_positions)
        second_frequency = len(second_positions)
        return (first_frequency + second_frequency) / (first_frequency * second_frequency * sum(inverse_distances))
