"""Passages are what a summary is built from: one wording of a sentence, or of a short chain of sentences."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.trimming import wordings
from topickeep.text.budget import SHORTEST_FILLER, count_words

POINTING_BACK = re.compile(
    r"(?:he|she|they|his|her|their|its|that|those|these)\b"  # a pronoun at the start
    r"""|["“][^"”]*["”] ?(?:he|she|they)\b""",  # a quotation, with a pronoun for its speaker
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
    for number in sorted(sentence_numbers):
        current = _passages_ending_with(reading, number, previous)
        fitting = [passage for passage in current if passage.words <= budget]
        if fitting:
            worded += fitting
        else:
            sentence = reading.sentences[number]
            length = count_words(sentence)
            if 0 < length <= budget:
                unworded.append(Passage(number, number, sentence, length))
        previous = current

    # Passages that start with the same sentence exclude each other, so only one of them is counted.
    words_by_first_sentence = {passage.first: passage.words for passage in worded}
    if sum(words_by_first_sentence.values()) >= budget / 2:
        return sorted(worded)
    return sorted(worded + unworded)


def _passages_ending_with(reading: Reading, number: int, previous: Sequence[Passage]) -> list[Passage]:
    """The sentence's wordings. If it points back, each is joined to a passage of `previous` that leads up to it."""
    alone = []
    for text in wordings(reading.sentences[number]):
        length = count_words(text)
        if length >= SHORTEST_FILLER:
            alone.append(Passage(number, number, text, length))
    if not alone or not POINTING_BACK.match(alone[0].text):
        return alone

    chains = []
    for before in previous[:WORDINGS_CHAINED]:
        if _can_follow(reading, before, number):
            chains += [_joined(before, after) for after in alone]
    return chains


def _can_follow(reading: Reading, before: Passage, number: int) -> bool:
    same_document = reading.documents[number] == reading.documents[before.last]
    comes_next = reading.places[number] == reading.places[before.last] + 1
    chain_length = number - before.first + 1
    return bool(same_document and comes_next and chain_length <= LONGEST_CHAIN)


def _joined(before: Passage, after: Passage) -> Passage:
    return Passage(before.first, after.last, f"{before.text}\n{after.text}", before.words + after.words)
