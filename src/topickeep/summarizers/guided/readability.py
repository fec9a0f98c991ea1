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
CHATTER = {"i", "me", "my", "you", "your"}  # "We" is not here, since that is how a scientific abstract reports.
CREDIT = re.compile(r"photo ?[:/]|\bap photo|getty ?images|https?://|(hide|toggle) caption")


def stands_alone(sentence: Sentence) -> bool:
    """A whole statement, with its quotations closed, that does not point back, address the reader or credit a photo."""
    text = sentence.text
    return (
        is_whole_statement(sentence)
        and _closes_its_quotations(text)
        and not _points_back(text)
        and not _chats_outside_quotations(text)
        and not CREDIT.search(text.lower())
    )


def is_whole_statement(sentence: Sentence) -> bool:
    has_finite_verb = not FINITE_VERBS.isdisjoint(sentence.tags)
    has_full_stop = sentence.text.rstrip(CLOSING_MARKS).endswith(".")
    return has_finite_verb and has_full_stop and count_words(sentence.text) >= SHORTEST_FILLER


def _closes_its_quotations(text: str) -> bool:
    return len(QUOTATION_MARK.findall(text)) % 2 == 0


def _points_back(text: str) -> bool:
    text_words = words(text)
    return bool(text_words) and text_words[0] in POINTING_BACK


def _chats_outside_quotations(text: str) -> bool:
    unquoted_pieces = QUOTATION_MARK.split(text)[::2]  # The pieces lie outside and inside quotations in turn.
    return not CHATTER.isdisjoint(words(" ".join(unquoted_pieces)))
