"""Which sentences of a cluster state a fact that another sentence updates. The rules are English."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from topickeep.text.language import ENGLISH, language
from topickeep.text.lists import content_stems

SHARED_STEMS = 2  # Two sentences with so many stems in common are about the same subject.


class Update(NamedTuple):
    """Two sentences, numbered through all the documents."""

    old: int
    new: int


class Change(NamedTuple):
    """A state of affairs, told as if it still held, and the event that ends it."""

    cues: tuple[str, ...]  # A sentence that tells the state has one of these, which are quicker to find than a pattern.
    state: re.Pattern[str]
    event: re.Pattern[str]


STILL = r"(?:is|are|remains?|(?:was|were) still|remained) (?:still |currently |now )?"
HAS_BEEN = r"(?:was|were|(?:has|have) (?:now |since )?been) (?:later |finally )?"
APPEAL = r"anyone (?:with (?:any )?information|who (?:has seen|sees|knows))|ask(?:ed|ing) for (?:the public's )?help"
SEARCH = r"(?:is|are) (?:still |now )?(?:searching|looking|hunting) for|(?:search|manhunt) (?:continues|is under ?way)"
CHANGES = [
    Change(
        ("missing", "anyone", "help", "search", "looking for", "been seen", "been found"),
        re.compile(rf"\b(?:{STILL}missing|(?:has|have) (?:been missing|not been (?:seen|found))|{APPEAL}|{SEARCH})"),
        re.compile(rf"\b(?:{HAS_BEEN}(?:found|located) (?:safe|alive|dead|unharmed)|body {HAS_BEEN}found)"),
    ),
    Change(
        ("at large", "on the run", "on the loose", "arrests", "anyone", "search", "looking for", "hunt"),
        re.compile(rf"\b(?:{STILL}(?:at large|on the run|on the loose)|no arrests have|{APPEAL}|{SEARCH})"),
        re.compile(rf"\b(?:{HAS_BEEN}(?:arrested|captured|apprehended|taken into custody)|(?:has|have) arrested)"),
    ),
    Change(
        ("critical", "life support", "coma", "fighting for"),
        re.compile(rf"\b{STILL}(?:in (?:a )?(?:critical|coma)|on life support|fighting for (?:his|her) life)"),
        re.compile(r"\b(?:has died|died (?:of|from) (?:his|her) (?:injuries|wounds)|later died)"),
    ),
]
HYPOTHETICAL = re.compile(r"\b(?:if|until|whether|no|not|nobody|never|in (?:19|20)\d\d|years? ago|last year)\b")

RISEN_TOLL = re.compile(
    r"\btoll\b[^.]{0,80}?\b(?:rose|risen|rises|climb\w*|grew|grown|jumped|raised) to (?:at least )?(\d[\d,]*)"
)
TOLL = re.compile(
    r"\b(?:kill(?:ed|ing) (?:at least )?(\d[\d,]*)|(\d[\d,]*) (?:people )?(?:were |have been )?(?:dead|killed|died))"
)


def superseded(documents: Sequence[Sequence[str]]) -> list[bool]:
    """For each sentence of each document in turn, whether it is out of date. A summary can simply leave those out."""
    old = {update.old for update in updates(documents)}
    return [number in old for number in range(sum(map(len, documents)))]


def updates(documents: Sequence[Sequence[str]]) -> list[Update]:
    """Each sentence that is out of date, with each one that shows it. `documents` are lists of sentences."""
    if language() != ENGLISH:
        return []
    sentences = [sentence.lower() for document in documents for sentence in document]
    pairs = {*_ended_states(sentences), *_lower_tolls(sentences)}
    return sorted(pair for pair in pairs if _same_subject(sentences[pair.old], sentences[pair.new]))


def _ended_states(sentences: Sequence[str]) -> Iterator[Update]:
    for change in CHANGES:
        states = [number for number, text in enumerate(sentences) if change.state.search(text)]
        if states:
            events = [
                number
                for number, text in enumerate(sentences)
                if change.event.search(text) and not HYPOTHETICAL.search(text) and number not in states
            ]
            yield from map(Update._make, product(states, events))


def _lower_tolls(sentences: Sequence[str]) -> Iterator[Update]:
    for new, text in enumerate(sentences):
        if risen := RISEN_TOLL.search(text):
            for old, other in enumerate(sentences):
                toll = TOLL.search(other)
                if toll and old != new and _number(toll[1] or toll[2]) < _number(risen[1]):
                    yield Update(old, new)


def _number(digits: str) -> int:
    return int(digits.replace(",", "")[:12])


def _same_subject(first: str, second: str) -> bool:
    return len(content_stems(first) & content_stems(second)) >= SHARED_STEMS
