"""How well a sentence reads once it is taken out of its document."""

import re
from enum import IntEnum

from topickeep.summarizers.summpip.checked.phrases import QUOTED, Outline
from topickeep.text.openings import points_back
from topickeep.text.words import stop_words, words

SHORTEST = 7  # words
LEAST_STOP_WORDS = 1 / 6  # as a share. With fewer, a sentence is a headline, a list or not English.
FINITE_VERBS = {"VBD", "VBP", "VBZ", "MD"}
STATEMENT_END = re.compile(r"(?<![.…])[.!][\s\"'”’)\]]*$")
FIRST_PERSON = {"i", "me", "my"}


class Fitness(IntEnum):
    ALONE = 0
    LEANING = 1  # It needs the sentence before it, or its author's name.
    SCRAP = 2  # It is no whole statement.


def fitness(outline: Outline) -> Fitness:
    text = outline.sentence.text
    text_words = words(text)
    stop_list = stop_words()
    is_prose = sum(word in stop_list for word in text_words) >= LEAST_STOP_WORDS * len(text_words)
    has_verb = not FINITE_VERBS.isdisjoint(outline.sentence.tags)
    if len(text_words) < SHORTEST or not (is_prose and has_verb and STATEMENT_END.search(text)):
        return Fitness.SCRAP
    own_words = {word for word, letter in zip(outline.words, outline.letters, strict=True) if letter != QUOTED}
    if text.startswith("(") or own_words & FIRST_PERSON or points_back(text):
        return Fitness.LEANING
    return Fitness.ALONE
