"""Undo what splitting does to sentences: it cuts them at abbreviations, and takes them out of their quotations."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from topickeep.summarizers.keeper.clauses import is_whole
from topickeep.summarizers.keeper.quotations import with_own_marks
from topickeep.text.language import ENGLISH, language

# In lower-cased text, the splitter takes the dot of these for a full stop.
NEVER_AN_END = re.compile(
    r"\b(?:[Mm]s|[Jj]os|(?i:spc|pfc|det|supt|cmdr|const|insp|messrs))\.$"  # a title,
    r"|\ufffd\?$"  # or what a wrong encoding leaves of a closing quotation mark
)
ABBREVIATION = re.compile(r"\b(?:[a-z]\.[a-z]|jr|sr|inc|corp|co|ltd|bros|ave|blvd|wash|ariz|ala|calif|fla)\.$")
LONGEST_ABBREVIATION = len(" messrs.")
INNER_CAPITAL = re.compile(r"(?<!^)(?<![.!?] )[A-Z]")
TIME_ZONE = re.compile(r"[ECMP][SD]?T\b|GMT|BST|Eastern|Central|Pacific")
SUBJECT = re.compile(r"(?:He|She|They|It|We|The|This|There) ")
CONTINUATION = re.compile(r"(?:And|Or|To|On|Where|When|Local|Eastern|Central|Pacific|[ECMP][sd]?t|\w+day|\w+ing)\b")


class Mended(NamedTuple):
    first: int  # the number of its first piece among the document's sentences
    last: int
    text: str


def mended(sentences: Sequence[str]) -> list[Mended]:
    """One document's sentences, each whole and with its own quotation marks. The rules are English."""
    if language() != ENGLISH:
        return [Mended(number, number, sentence) for number, sentence in enumerate(sentences)]
    joined = list(_joined(sentences))
    texts = with_own_marks([sentence.text for sentence in joined])
    return [Mended(first, last, text) for (first, last, _), text in zip(joined, texts, strict=True)]


def _joined(pieces: Sequence[str]) -> Iterator[Mended]:
    first = 0
    text = ""
    for number, piece in enumerate(pieces):
        # Lower-cased text has a capital only where a sentence was thought to start.
        text = f"{text} {piece.lower() if _is_lower_cased(text, piece) else piece}" if text else piece
        is_last = number + 1 == len(pieces)
        if is_last or not _runs_on(text, pieces[number + 1]):
            yield Mended(first, number, text)
            first = number + 1
            text = ""


def _is_lower_cased(text: str, next_piece: str) -> bool:
    return not INNER_CAPITAL.search(text) and not INNER_CAPITAL.search(next_piece)


def _runs_on(text: str, next_piece: str) -> bool:
    ending = text[-LONGEST_ABBREVIATION:]
    if not ABBREVIATION.search(ending):
        return bool(NEVER_AN_END.search(ending))
    if not _is_lower_cased(text, next_piece):
        return text.endswith(".m.") and bool(TIME_ZONE.match(next_piece))
    if CONTINUATION.match(next_piece) or not is_whole(text):
        return True
    return not SUBJECT.match(next_piece) and not is_whole(next_piece)
