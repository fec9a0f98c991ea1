"""Which sentences can be read out of their context. The paper's documents came with non-sentences marked."""

import re

from topickeep.core.records import Sentence
from topickeep.text.budget import SHORTEST_FILLER, count_words
from topickeep.text.words import words

FINITE_VERBS = {"VBD", "VBP", "VBZ", "MD"}
CLOSING_MARKS = " \"'”’)]"
QUOTATION_MARK = re.compile('["“”]')
POINTING_BACK = {
    "he",
    "she",
    "they",
    "it",
    "his",
    "her",
    "their",
    "its",
    "that",
    "those",
    "but",
    "and",
    "however",
    "so",
}
CHATTER = {"i", "me", "my", "you", "your"}  # not "we", which is how a scientific abstract reports
CREDIT = re.compile(r"photo ?[:/]|\bap photo|getty ?images|https?://|(hide|toggle) caption")


def stands_alone(sentence: Sentence) -> bool:
    """A whole statement, with its quotations closed, that does not point back, address the reader or credit a photo."""
    text, pieces = sentence.text, QUOTATION_MARK.split(sentence.text)
    return (
        not FINITE_VERBS.isdisjoint(sentence.tags)
        and text.rstrip(CLOSING_MARKS).endswith(".")
        and len(pieces) % 2 == 1
        and count_words(text) >= SHORTEST_FILLER
        and POINTING_BACK.isdisjoint(words(text)[:1])
        and CHATTER.isdisjoint(words(" ".join(pieces[::2])))
        and not CREDIT.search(text.lower())
    )
