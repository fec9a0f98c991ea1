"""Grams: the stems of a text's words, stop words included, and the pairs of neighbouring stems.

A gram is known by a 64-bit key. A word's key is made from its stem's checksum, so there is no vocabulary to store.

    a word's key:  | 1 | checksum (28 bits) | NUMBER | CONTENT |     31 bits in all
    a pair's key:  | its first word's key | its last word's key |    62 bits in all
"""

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
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Mask = NDArray[np.bool_]

CONTENT = 0b01  # set unless the stem is a stop word's
NUMBER = 0b10  # set if the stem is all digits
FLAG_BITS = 2
CHECKSUM_BITS = 28
CRC_BITS = 32
LEADING_ONE = 1 << (CHECKSUM_BITS + FLAG_BITS)  # With it, no key is zero, and every pair's key is above every word's.
WORD_KEY_BITS = 1 + CHECKSUM_BITS + FLAG_BITS
REMEMBERED_WORDS = 2**18


def _pack_key(stem: str, is_content: bool) -> int:
    checksum = zlib.crc32(stem.encode()) >> (CRC_BITS - CHECKSUM_BITS)
    key = LEADING_ONE | (checksum << FLAG_BITS)
    if stem.isdigit():
        key |= NUMBER
    if is_content:
        key |= CONTENT
    return key


@per_language
def _key_maker() -> Callable[[str], int]:
    """The function that gives a word's key in the current language."""
    stem_of = stemmer()
    stop_stems = frozenset(map(stem_of, stop_words()))

    @lru_cache(maxsize=REMEMBERED_WORDS)
    def key_of(word: str) -> int:
        stem = stem_of(word)
        return _pack_key(stem, is_content=stem not in stop_stems)

    return key_of


class Grams(NamedTuple):
    """The occurrences of grams in some texts: every word in order, then every pair of neighbours within a text."""

    keys: Keys  # (occurrences,), like the next three
    texts: Numbers  # the text that each occurrence is in
    first: Numbers  # the place of its first word, among the words of all the texts
    last: Numbers  # the place of its last word
    word_count: int  # So many occurrences are words, and the rest are pairs.

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        return cls.of_words([words(text) for text in texts])

    @classmethod
    def of_words(cls, texts: Sequence[Sequence[str]]) -> Self:
        word_keys = np.fromiter(map(_key_maker(), chain(*texts)), np.int64)  # (words,)
        word_places = np.arange(len(word_keys))
        text_of_word = np.repeat(np.arange(len(texts)), [len(text) for text in texts])

        pair_starts = np.flatnonzero(text_of_word[1:] == text_of_word[:-1])  # (pairs,)
        pair_ends = pair_starts + 1
        pair_keys = (word_keys[pair_starts] << WORD_KEY_BITS) | word_keys[pair_ends]
        return cls(
            keys=np.append(word_keys, pair_keys),
            texts=np.append(text_of_word, text_of_word[pair_starts]),
            first=np.append(word_places, pair_starts),
            last=np.append(word_places, pair_ends),
            word_count=len(word_keys),
        )


def is_pair(keys: Keys) -> Mask:
    return (keys >> WORD_KEY_BITS) > 0


def is_content_word(keys: Keys) -> Mask:
    has_content_flag = (keys & CONTENT) > 0
    return np.asarray(~is_pair(keys) & has_content_flag)


def look_up(known_keys: Keys, keys: Keys) -> tuple[Numbers, Mask]:
    """Each key's row in `known_keys`, and whether it is there at all. `known_keys` must be sorted, and not empty."""
    rows = np.searchsorted(known_keys, keys).clip(max=len(known_keys) - 1)
    return rows, known_keys[rows] == keys
