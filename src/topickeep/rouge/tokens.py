"""Texts as arrays of term numbers. A word is a run of letters and digits in lower case, and its term is its stem."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Tokens = NDArray[np.uint32]
Bytes = NDArray[np.uint8]

END_OF_LINE = ord("\n")
SPACE = ord(" ")
END_OF_TEXT = 255  # UTF-8 never uses this byte.
NOT_A_LETTER = 0

# A word's key is its bytes read as the digits of one number. Only in a long word can that overflow and be ambiguous.
KEY_BASE = 257
LONGEST_EXACT_KEY = 7  # bytes
# Multiplying by a large odd number mixes all of a key's bits into the upper half of the product.
HASH_MULTIPLIER = 0x2545F4914F6CDD1D
HASH_SHIFT = 32
BYTES_PER_BUCKET = 64
FEWEST_BUCKETS = 64

# The columns of the hash table's entries, which have one row for each distinct word.
KEY = 0
LENGTH = 1
SPELLING_START = 2
NEXT_IN_BUCKET = 3
ENTRY_COLUMNS = 4
NO_WORD = 0  # Word 0 is the empty word, and it ends each bucket's chain.


def _as_letter(byte: int) -> int:
    """The byte in lower case, or NOT_A_LETTER if it separates words. Every byte beyond ASCII belongs to a word."""
    character = chr(byte)
    if byte == END_OF_TEXT:
        return NOT_A_LETTER
    if not character.isascii():
        return byte
    return ord(character.lower()) if character.isalnum() else NOT_A_LETTER


LETTERS = np.array([_as_letter(byte) for byte in range(256)])


class Texts(NamedTuple):
    """Many texts, one after another, in flat arrays."""

    tokens: Tokens  # the term number of every token
    sentence_starts: Indices  # where each sentence starts in `tokens`, and then the number of tokens
    first_sentences: Indices  # where each text starts in `sentence_starts`, and then the number of sentences
    term_count: int

    def spans(self, texts: Indices) -> tuple[Indices, Indices]:
        """Where these texts start and stop in `tokens`."""
        starts = self.sentence_starts[self.first_sentences[texts]]
        stops = self.sentence_starts[self.first_sentences[texts + 1]]
        return starts, stops

    def lengths(self, texts: Indices) -> Indices:
        """How many tokens these texts have."""
        starts, stops = self.spans(texts)
        return stops - starts


def encode(texts: Sequence[bytes], stem: Callable[[str], str]) -> Texts:
    """Split UTF-8 texts into words, and give words with the same stem the same number. A line is a sentence."""
    data = np.frombuffer(bytes([END_OF_TEXT]).join([*texts, b""]), np.uint8)
    most_tokens = len(data) // 2  # A token takes at least one letter and one separator.
    bucket_count = 2 ** (len(data) // BYTES_PER_BUCKET + FEWEST_BUCKETS).bit_length()
    buckets = np.zeros(bucket_count, np.uint32)
    entries = np.empty((most_tokens + 1, ENTRY_COLUMNS), np.int64)

    word_numbers = np.empty(most_tokens, np.uint32)
    sentence_starts = np.empty(len(data) + 1, np.int64)
    first_sentences = np.empty(len(texts) + 1, np.int64)
    spellings = np.empty(len(data), np.uint8)
    spellings_size = _scan(data, LETTERS, buckets, entries, word_numbers, sentence_starts, first_sentences, spellings)

    sentence_count = first_sentences[-1]
    token_count = sentence_starts[sentence_count]
    words = spellings[:spellings_size].tobytes().decode().split(" ")
    term_numbers: dict[str, int] = {}
    term_of_word = [term_numbers.setdefault(term, len(term_numbers)) for term in map(stem, words)]
    tokens = np.array(term_of_word, np.uint32).take(word_numbers[:token_count])
    return Texts(tokens, sentence_starts[: sentence_count + 1], first_sentences, len(term_numbers))


@njit(cache=True, nogil=True)
def _scan(
    data: Bytes,
    letters: Indices,
    buckets: Tokens,
    entries: Indices,
    word_numbers: Tokens,
    sentence_starts: Indices,
    first_sentences: Indices,
    spellings: Bytes,
) -> int:
    """Number the words through a chained hash table, since making a Python string of each costs more than scoring.

    This fills the last four arrays. `spellings` gets the distinct words, each after a space, and its size is returned.
    """
    token_count = sentence_count = text_count = word_count = spellings_size = 0
    sentence_starts[0] = first_sentences[0] = 0
    word_start = 0
    key = 0
    for position in range(len(data)):
        letter = letters[data[position]]
        if letter != NOT_A_LETTER:
            key = key * KEY_BASE + letter
            continue

        length = position - word_start
        if length:
            # Look the word up.
            bucket = ((key * HASH_MULTIPLIER) >> HASH_SHIFT) & (len(buckets) - 1)
            word: int = buckets[bucket]
            while word != NO_WORD:
                if entries[word, KEY] == key and entries[word, LENGTH] == length:
                    if length <= LONGEST_EXACT_KEY:
                        break
                    spelling_start = entries[word, SPELLING_START]
                    same = 0
                    while same < length and spellings[spelling_start + same] == letters[data[word_start + same]]:
                        same += 1
                    if same == length:
                        break
                word = entries[word, NEXT_IN_BUCKET]

            # A new word gets the next number, and goes to the front of its bucket.
            if word == NO_WORD:
                word_count += 1
                word = word_count
                spellings[spellings_size] = SPACE
                spelling_start = spellings_size + 1
                for offset in range(length):
                    spellings[spelling_start + offset] = letters[data[word_start + offset]]
                spellings_size = spelling_start + length
                entries[word, KEY] = key
                entries[word, LENGTH] = length
                entries[word, SPELLING_START] = spelling_start
                entries[word, NEXT_IN_BUCKET] = buckets[bucket]
                buckets[bucket] = word

            word_numbers[token_count] = word
            token_count += 1

        key = 0
        word_start = position + 1
        if data[position] == END_OF_LINE or data[position] == END_OF_TEXT:
            sentence_count += 1
            sentence_starts[sentence_count] = token_count
            if data[position] == END_OF_TEXT:
                text_count += 1
                first_sentences[text_count] = sentence_count
    return spellings_size
