"""A text as the explorer shows it: cut to length, with its junk set apart."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

CHARACTERS = 6000
Sentence = tuple[str, bool]  # its text, and whether it is junk


def cut(text: str) -> str:
    return text if len(text) <= CHARACTERS else f"{text[:CHARACTERS]} […]"


def shown_source(text: str, sentences: list[Sentence]) -> dict[str, Any]:
    """Its sentences are found in order, so that a one-word notice is not marked in the story that uses the word."""
    spans = []
    if any(is_junk for _, is_junk in sentences):
        letters, places = _without_spaces(text)
        searched = 0
        for sentence, is_junk in sentences:
            sought = "".join(sentence.split())
            start = letters.find(sought, searched)
            if sought and start >= 0:
                searched = start + len(sought)
                if is_junk:
                    spans.append((places[start], places[searched - 1] + 1))
    return _in_parts(text, spans)


def shown_summary(text: str, junk: Iterable[str]) -> dict[str, Any]:
    """With those of the sources' junk sentences that it repeats word for word."""
    starts = {sentence: text.find(sentence) for sentence in junk}
    return _in_parts(text, [(start, start + len(sentence)) for sentence, start in starts.items() if start >= 0])


def _without_spaces(text: str) -> tuple[str, list[int]]:
    """The text's other characters, and the place of each. Splitting into sentences changes only the spaces."""
    return "".join(text.split()), [place for place, character in enumerate(text) if not character.isspace()]


def _in_parts(text: str, junk_spans: list[tuple[int, int]]) -> dict[str, Any]:
    """The parts are story and junk by turns. Offsets would not do, since browsers count characters differently."""
    shown = text[:CHARACTERS]
    edges = [0]
    for start, stop in sorted(junk_spans):
        if edges[-1] <= start < len(shown):
            edges += [start, stop]
    parts = [shown[start:stop] for start, stop in pairwise([*edges, len(shown)])]
    return {"parts": parts, "cutOff": len(text) - len(shown)}
