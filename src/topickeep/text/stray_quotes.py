"""Marks that quote nothing. sentencex pairs each with a later one, and ends no sentence between the two."""

import re
from collections.abc import Iterator
from itertools import pairwise

SINGLE_MARK = re.compile(r"['‘’](?!(?<=\w.)\w)(?<!'')(?!')")  # neither inside a word, nor half of ''
DOUBLE_MARK = re.compile('["“”„]')
ANY_MARK = re.compile("['‘\"“”„]")
# An apostrophe that stands for the start of a word, as in '90s and 'em.
ELISION = re.compile(r"['‘’](?:\d\ds|\d\d(?=[\s,.])|em|till?|tis|twas|cause|bout|round|n)\b", re.IGNORECASE)
# An apostrophe that ends a word, as in "farmers' fields" and "goin' home".
WORD_ENDING = re.compile(r"(?:(?<=s)|(?<=in))['’]\s")
STRAY_CLOSING = re.compile(r'(?<=[\w.,!?])"(?!\w)')  # as in a 5" nail, if no quotation is open
TOKENIZED_MARK = re.compile(r"(?<!\S).(?:s|d|m|ll|re|ve)?(?!\S)")


def false_quotations(text: str) -> list[range]:
    """The stretches of text from each stray mark to the next mark of its kind."""
    if not ANY_MARK.search(text):
        return []
    return [*_after_strays(text, SINGLE_MARK), *_after_strays(text, DOUBLE_MARK)]


def _after_strays(text: str, kind: re.Pattern[str]) -> Iterator[range]:
    places = [mark.start() for mark in kind.finditer(text)]
    is_quoting = False
    for place, next_place in pairwise(places):
        if TOKENIZED_MARK.match(text, place):  # Nothing shows whether such marks open or close.
            return
        next_opens = _opens(text, next_place)
        if not _opens(text, place):
            is_stray = not is_quoting and STRAY_CLOSING.match(text, place) is not None
            is_quoting = not is_quoting and text[place + 1].isalnum()
        elif ELISION.match(text, place):
            is_stray = True
        else:
            is_stray = next_opens or WORD_ENDING.match(text, next_place) is not None
            is_quoting = True
        if is_stray:
            # A sentence may start with the next mark, and sentencex then cuts on either side of it.
            yield range(place, next_place + 2 if next_opens else next_place)
    # sentencex also runs on from a single mark whose supposed partner is in the next segment.
    if kind is SINGLE_MARK and places and _opens(text, places[-1]) and not TOKENIZED_MARK.match(text, places[-1]):
        yield range(places[-1], len(text))


def _opens(text: str, place: int) -> bool:
    before = text[place - 1 : place]
    after = text[place + 1 : place + 2]
    return (before.isspace() or before in "([") and after.isalnum()
