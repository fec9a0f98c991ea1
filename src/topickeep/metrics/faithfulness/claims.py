"""A summary's claims, which are its sentences."""

import re
from collections import Counter

from topickeep.metrics.faithfulness.spelling import WORD, wording
from topickeep.text.preambles import without_preamble
from topickeep.text.sentences import QUOTES_AND_BRACKETS, split_lines

LONGEST_PIECE = 600  # characters. A claim and its evidence must fit in the model together.
PIECE = re.compile(rf"\S.{{0,{LONGEST_PIECE}}}(?=\s|$)|\S{{{LONGEST_PIECE}}}", re.DOTALL)
HEADING = re.compile(r"\W*(?:\w+\W+){0,3}\w+\W*:\W*")


def claims_of(summary: str) -> list[str]:
    """Each is a substring of the summary. A repeated claim is listed once, and a heading or a bare number is none."""
    claims: dict[str, str] = {}
    for sentence in split_lines(without_preamble(summary, Counter())):
        # The splitter puts a plain space before a stray last mark, whatever stood there.
        as_written = sentence if sentence in summary else sentence.rstrip(f"{QUOTES_AND_BRACKETS} ")
        for piece in pieces(as_written):
            if WORD.search(piece) and not HEADING.fullmatch(piece):
                claims.setdefault(wording(piece), piece)
    return list(claims.values())


def pieces(sentence: str) -> list[str]:
    """The sentence itself, unless it runs on for too long."""
    return PIECE.findall(sentence)
