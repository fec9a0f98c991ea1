"""A summary's claims, which are its sentences."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from topickeep.text.preambles import without_preamble
from topickeep.text.sentences import QUOTES_AND_BRACKETS, split_lines
from topickeep.text.spelling import WORD, wording

LONGEST_PIECE = 600  # characters. A claim and its evidence must fit in the model together.
PIECE = re.compile(rf"\S.{{0,{LONGEST_PIECE}}}(?=\s|$)|\S{{{LONGEST_PIECE}}}", re.DOTALL)
HEADING = re.compile(r"\W*(?:\w+\W+){0,3}\w+\W*:\W*")
MARKS = r"[^\w\n]*"  # such as a bullet or a space
LABEL = r"\w[^\n:]{0,40}:"
SHORT_VALUE = r"\w[^\s:]*(?: [^\s:]+){0,2}"  # up to three words
LABELLED_VALUE = re.compile(rf"^{MARKS}{LABEL}{MARKS}\n{MARKS}{SHORT_VALUE}$", re.MULTILINE)
QUANTITY = re.compile(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozens?|hundreds?|thousands?)\b", re.IGNORECASE
)


def claims_of(summary: str) -> list[str]:
    """Each is a substring of the summary. A repeated claim is listed once, and a bare number is none.

    Nor is a heading, unless it states a quantity, or makes one claim with a short value on the next line.
    """
    text = without_preamble(summary, Counter())
    claims: dict[str, str] = {}
    for part, labelled_value in zip_longest(LABELLED_VALUE.split(text), LABELLED_VALUE.findall(text)):
        for claim in filter(None, [*_sentence_claims(part), labelled_value]):
            claims.setdefault(wording(claim), claim)
    return list(claims.values())


def _sentence_claims(text: str) -> Iterator[str]:
    for sentence in split_lines(text):
        # The splitter puts a plain space before a stray last mark, whatever stood there.
        as_written = sentence if sentence in text else sentence.rstrip(f"{QUOTES_AND_BRACKETS} ")
        for piece in pieces(as_written):
            is_heading = HEADING.fullmatch(piece) and not QUANTITY.search(piece)
            if WORD.search(piece) and not is_heading:
                yield piece


def pieces(sentence: str) -> list[str]:
    """The sentence itself, unless it runs on for too long."""
    return PIECE.findall(sentence)
