"""What a summary may be built from, and how well each piece reads after another."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.trimming import wordings
from topickeep.text.budget import SHORTEST_FILLER, count_words

POINTING_BACK = re.compile(
    r"""(?:he|she|they|his|her|their|its|that|those|these)\b|["“][^"”]*["”] ?(?:he|she|they)\b""", re.IGNORECASE
)
LONGEST_CHAIN = 3  # sentences
# What the search pays for each break in the prose, beside the log of the expected overlap.
SKIP, CHANGE_OF_DOCUMENT, BACKWARDS, POOR_START = 0.0005, 0.001, 0.001, 0.015
USUAL_BUDGET = 250


class Passage(NamedTuple):
    first: int  # the numbers of its sentences
    last: int
    text: str
    words: int


def passages(reading: Reading, wanted: Iterable[int], budget: int) -> list[Passage]:
    """Those sentences' wordings, in order. One that points back comes only with the sentence before it.

    If they cannot fill half the budget, the other sentences come as they are.
    """
    found: list[Passage] = []
    plain: list[Passage] = []
    before: list[Passage] = []
    for number in sorted(wanted):
        sentence = reading.sentences[number]
        own = [Passage(number, number, text, count_words(text)) for text in wordings(sentence)]
        own = [passage for passage in own if passage.words >= SHORTEST_FILLER]
        if own and POINTING_BACK.match(own[0].text):
            own = [_joined(one, other) for one in before[:2] if _follows(reading, one, number) for other in own]
        before = own
        found += (own := [passage for passage in own if passage.words <= budget])
        if not own and 0 < (length := count_words(sentence)) <= budget:
            plain.append(Passage(number, number, sentence, length))
    enough = sum({passage.first: passage.words for passage in found}.values()) >= budget / 2
    return sorted(found if enough else found + plain)


def _follows(reading: Reading, before: Passage, number: int) -> bool:
    return bool(
        reading.documents[number] == reading.documents[before.last]
        and reading.places[number] == reading.places[before.last] + 1
        and number - before.first < LONGEST_CHAIN
    )


def _joined(before: Passage, after: Passage) -> Passage:
    return Passage(before.first, after.last, f"{before.text}\n{after.text}", before.words + after.words)


class Flow(NamedTuple):
    start: NDArray[np.float64]  # the cost of opening with a passage
    next: NDArray[np.float64]  # of going straight from the row's passage to the column's
    ever: NDArray[np.float64]  # of the row's coming anywhere before the column's


def flow(reading: Reading, found: Sequence[Passage], importance: NDArray[np.floating], budget: int) -> Flow:
    """A summary should open with an important first sentence, keep each document's order, and seldom jump."""
    first, last = np.array([passage[:2] for passage in found]).T
    documents, ranks = reading.documents[first], np.unique(first, return_inverse=True)[1]
    late = (
        np.minimum(ranks - ranks[np.searchsorted(documents, documents)], 2) / 2
        + np.minimum(reading.places[first], 4) / 4
    )
    late, same = late + [passage.text[0] in '"“' for passage in found], documents[:, None] == documents
    importance = importance / (1 + last - first)  # for each sentence
    scale = min(USUAL_BUDGET / budget, 1)  # a passage is a smaller part of a longer summary
    return Flow(
        POOR_START * (late / 2 + 3 * (1 - importance / (importance.max() or 1))),
        scale * np.where(same, SKIP * (last[:, None] + 1 != first), CHANGE_OF_DOCUMENT),
        scale**2 * BACKWARDS * (same & (first[:, None] > first)),
    )


def settled(reading: Reading, chosen: Sequence[Passage], opening: int) -> list[Passage]:
    """The passages after the opening words go in source order, starting with the document that the reader is in."""
    count = 1 + int(np.searchsorted(np.cumsum([passage.words for passage in chosen]), opening))
    current = reading.documents[chosen[:count][-1].first]
    return [*chosen[:count], *sorted(chosen[count:], key=lambda own: (reading.documents[own.first] != current, own))]
