"""Grams: the stems of a text's words, stop words included, and the pairs of them."""

import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from topickeep.text.language import per_language
from topickeep.text.words import stemmer, stop_words, words

Keys = NDArray[np.int64]
Numbers = NDArray[np.intp]
CONTENT, NUMBER = 1, 2  # the lowest bits of a word's key
BITS = 31


@per_language
def _key() -> Callable[[str], int]:
    """A stem's key is its checksum, so there is no vocabulary to store, and a pair's key holds both of its words'."""
    stem, stop = stemmer(), frozenset(map(stemmer(), stop_words()))

    @lru_cache(maxsize=2**18)
    def key(word: str) -> int:
        own = stem(word)
        return 1 << BITS - 1 | zlib.crc32(own.encode()) >> 4 << 2 | NUMBER * own.isdigit() | CONTENT * (own not in stop)

    return key


class Grams(NamedTuple):
    """Every word of some texts in order, then every pair of neighbours within a text."""

    keys: Keys
    texts: Numbers  # the text that each one is in
    first: Numbers  # the places of its first and last word among the words
    last: Numbers
    words: int

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        return cls.of_words(list(map(words, texts)))

    @classmethod
    def of_words(cls, texts: Sequence[Sequence[str]]) -> Self:
        single = np.fromiter(map(_key(), chain(*texts)), np.int64)
        owners, places = np.repeat(np.arange(len(texts)), list(map(len, texts))), np.arange(len(single))
        left = np.flatnonzero(owners[1:] == owners[:-1])
        keys = np.append(single, single[left] << BITS | single[left + 1])
        return cls(
            keys, np.append(owners, owners[left]), np.append(places, left), np.append(places, left + 1), len(single)
        )


def is_pair(keys: Keys) -> NDArray[np.bool_]:
    return keys >> BITS > 0


def is_content_word(keys: Keys) -> NDArray[np.bool_]:
    return np.asarray(~is_pair(keys) & (keys & CONTENT > 0))


def look_up(known: Keys, keys: Keys) -> tuple[Numbers, NDArray[np.bool_]]:
    """The keys' places among the sorted `known` ones, of which there is at least one, and whether they are there."""
    places = np.searchsorted(known, keys).clip(max=len(known) - 1)
    return places, known[places] == keys
