"""Passages are what a summary is built from: one wording of a sentence, or of a short chain of sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from topickeep.summarizers.keeper.mending import Mended, mended
from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.trimming import wordings
from topickeep.text.budget import SHORTEST_FILLER, count_words

POINTING_BACK = re.compile(
    r"(?:he|she|they|his|her|their|its|that|those|these)\b"  # a pronoun at the start
    r"""|["“][^"”]*["”] ?(?:(?:he|she|they)\b|$)""",  # a quotation with a pronoun for its speaker, or none
    re.IGNORECASE,
)
LONGEST_CHAIN = 3  # sentences
WORDINGS_CHAINED = 2  # A chain goes on from only the first so many passages that end with the sentence before.


class Passage(NamedTuple):
    first: int  # the number of its first sentence in the reading
    last: int  # the number of its last sentence
    text: str  # one sentence a line
    words: int


def passages(reading: Reading, sentence_numbers: Iterable[int], budget: int) -> list[Passage]:
    """Those sentences' wordings that fit the budget, in order. One that points back comes only with the one before it.

    If they cannot fill half the budget, the sentences that have no such wording come too, as they are.
    """
    worded: list[Passage] = []
    unworded: list[Passage] = []
    previous: list[Passage] = []
    for sentence in _whole_sentences(reading, set(sentence_numbers)):
        current = _passages_ending_with(reading, sentence, previous)
        fitting = [passage for passage in current if passage.words <= budget]
        if fitting:
            worded += fitting
        else:
            unworded += _as_they_are(reading, sentence, budget)
        previous = current

    # Passages that start with the same sentence exclude each other, so only one of them is counted.
    words_by_first_sentence = {passage.first: passage.words for passage in worded}
    if sum(words_by_first_sentence.values()) >= budget / 2:
        return sorted(worded)
    return sorted(worded + unworded)


def _whole_sentences(reading: Reading, wanted: set[int]) -> Iterator[Mended]:
    """The mended sentences that have only wanted pieces, numbered as in the reading."""
    start = 0
    for sentence_count in np.bincount(reading.documents).tolist():
        for first, last, text in mended(reading.sentences[start : start + sentence_count]):
            if wanted.issuperset(range(start + first, start + last + 1)):
                yield Mended(start + first, start + last, text)
        start += sentence_count


def _as_they_are(reading: Reading, sentence: Mended, budget: int) -> Iterator[Passage]:
    for number in range(sentence.first, sentence.last + 1):
        length = count_words(reading.sentences[number])
        if 0 < length <= budget:
            yield Passage(number, number, reading.sentences[number], length)


def _passages_ending_with(reading: Reading, sentence: Mended, previous: Sequence[Passage]) -> list[Passage]:
    """The sentence's wordings. One that points back is joined to each passage of `previous` that leads up to it."""
    current = []
    for text in dict.fromkeys(wordings(sentence.text)):
        alone = Passage(sentence.first, sentence.last, text, count_words(text))
        if alone.words < SHORTEST_FILLER:
            continue
        if POINTING_BACK.match(text):
            leading = [before for before in previous[:WORDINGS_CHAINED] if _can_follow(reading, before, alone)]
            current += [_joined(before, alone) for before in leading]
        else:
            current.append(alone)
    return current


def _can_follow(reading: Reading, before: Passage, after: Passage) -> bool:
    same_document = reading.documents[after.first] == reading.documents[before.last]
    comes_next = reading.places[after.first] == reading.places[before.last] + 1
    chain_length = after.last - before.first + 1
    return bool(same_document and comes_next and chain_length <= LONGEST_CHAIN)


def _joined(before: Passage, after: Passage) -> Passage:
    return Passage(before.first, after.last, f"{before.text}\n{after.text}", before.words + after.words)
