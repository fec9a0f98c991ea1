"""Texts as passages: sentences that are short enough for a model to read whole."""

import textwrap
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from topickeep.metrics.content_kept.importance import base_forms_of
from topickeep.metrics.facts_kept.turns import in_third_person, turns
from topickeep.text import spelling
from topickeep.text.sentences import split_lines
from topickeep.text.words import words

LONGEST = 500  # characters; a longer sentence becomes several passages


class Passage(NamedTuple):
    text: str  # in the third person, if it has a speaker
    speaker: str
    sentence: str  # the one that it is, or is part of, as its writer put it
    terms: tuple[str, ...]

    @classmethod
    def all_in(cls, sentence: str, speaker: str = "", speakers: Sequence[str] = ()) -> list[Self]:
        text = in_third_person(sentence, speaker, speakers)
        pieces = textwrap.wrap(text, LONGEST) if len(text) > LONGEST else [text]
        return [cls(piece, speaker, sentence, terms(piece)) for piece in pieces if words(piece)]

    def attributed(self) -> str:
        return f"{self.speaker}: {self.text}" if self.speaker else self.text


def passages(text: str, speakers: Sequence[str]) -> list[Passage]:
    """Those of a dialogue, or of a summary, which may quote a dialogue's turns."""
    sentences = [(sentence, speaker) for speaker, turn in turns(text, speakers) for sentence in split_lines(turn)]
    return [passage for sentence, speaker in sentences for passage in Passage.all_in(sentence, speaker, speakers)]


def terms(text: str) -> tuple[str, ...]:
    """The distinct stems of its content words, as `content_kept` has them."""
    return tuple(dict.fromkeys(filter(None, map(_term, words(text)))))


def wording(text: str) -> str:
    """The same whatever the case and punctuation are. The outer spaces let `in` match whole words only."""
    return f" {spelling.wording(text)} "


def nearest(candidates: Sequence[Passage], wanted: Sequence[str], enough_words: int) -> str:
    """The passages that between them have most of the wanted terms, joined in their own order."""
    missing = set(wanted)
    shared = {place: missing.intersection(passage.terms) for place, passage in enumerate(candidates)}
    chosen: list[int] = []
    length = 0
    while shared and length < enough_words:
        best = max(shared, key=lambda place: (len(shared[place] & missing), len(shared[place])))
        missing -= shared.pop(best)
        chosen.append(best)
        length += len(words(candidates[best].text))
    return " ".join(candidates[place].attributed() for place in sorted(chosen))


@lru_cache(maxsize=2**17)
def _term(word: str) -> str | None:
    return base_forms_of([word]).get(word)
