"""Sentence splitting."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import accumulate, pairwise
from types import MappingProxyType

import sentencex

from topickeep.text.language import language

LONGEST_QUOTATION = 400  # A segment with more characters than this is split inside its quotations too.
QUOTES_AND_BRACKETS = "\"'`“”‘’«»()[]{}<>"
ANY_QUOTE_OR_BRACKET = re.compile(f"[{re.escape(QUOTES_AND_BRACKETS)}]")
_already_split: ContextVar[Mapping[str, list[str]]] = ContextVar("already_split", default=MappingProxyType({}))


@contextmanager
def already_split(sentences_by_text: Mapping[str, list[str]]) -> Iterator[None]:
    """Have `split_sentences` look those texts up. Plug-ins pass plain texts around, and still split no source again."""
    before = _already_split.set(sentences_by_text)
    try:
        yield
    finally:
        _already_split.reset(before)


def split_sentences(text: str) -> list[str]:
    """The sentences of a text, each on one line. A blank line ends a sentence; a single line break does not."""
    if known := _already_split.get().get(text):
        return list(known)
    sentences = []
    carried_mark = ""
    for segment in _segments(text):
        segment = carried_mark + segment
        carried_mark = ""
        # A final mark with a space before it touches the next sentence, so it opens that one.
        if segment[-1:] in QUOTES_AND_BRACKETS and segment[-2:-1].isspace():
            carried_mark = segment[-1]
            segment = segment[:-1]
        sentence = segment.strip()
        if sentence:
            sentences.append(sentence.replace("\n", " "))
    if carried_mark and sentences:
        sentences[-1] += f" {carried_mark}"
    return sentences


def split_all(documents: Iterable[str]) -> list[str]:
    """The sentences of all the documents, in one list."""
    sentences = []
    for document in documents:
        sentences += split_sentences(document)
    return sentences


def split_lines(text: str) -> list[str]:
    """A summary's sentences. A line break ends one too, as in every ROUGE package."""
    return split_all(text.split("\n"))


def _segments(text: str) -> list[str]:
    """Cut the text at the ends of sentences. The segments keep the spaces around them."""
    segments = []
    for segment in sentencex.segment(language(), text):
        if len(segment) > LONGEST_QUOTATION:
            segments += _split_inside_quotes(segment)
        else:
            segments.append(segment)
    return segments


def _split_inside_quotes(text: str) -> list[str]:
    """Cut the text where sentencex would if it saw no quotation marks or brackets.

    sentencex keeps quotations whole, so one stray quotation mark can swallow the rest of an article.
    """
    unquoted = ANY_QUOTE_OR_BRACKET.sub(" ", text)  # Every character keeps its position.
    lengths = [len(segment) for segment in sentencex.segment(language(), unquoted)]
    cuts = accumulate(lengths[:-1])
    return [text[start:stop] for start, stop in pairwise([0, *cuts, len(text)])]
