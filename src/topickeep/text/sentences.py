"""Sentence splitting."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import accumulate, pairwise
from types import MappingProxyType

import sentencex

from topickeep.text.language import language
from topickeep.text.run_ons import split_run_ons
from topickeep.text.stops import MISSED_END_BY_LANGUAGE, glued_ends, is_false_end
from topickeep.text.stray_quotes import false_quotations

LONGEST_QUOTATION = 400  # A segment with more characters than this is split inside its quotations too.
LONGEST_ENDING = len('." ')  # A stop among a segment's last so many characters is its own.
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
    """The sentences of a text, each on one line.

    A blank line ends a sentence. A single line break does so only where the text lacks punctuation.
    """
    if known := _already_split.get().get(text):
        return list(known)
    return _tidy(split_run_ons(_segments(text)))


def split_all(documents: Iterable[str]) -> list[str]:
    """The sentences of all the documents, in one list."""
    sentences = []
    for document in documents:
        sentences += split_sentences(document)
    return sentences


def split_lines(text: str) -> list[str]:
    """A summary's sentences. A line break ends one too, as in every ROUGE package.

    A line without stops stays whole, however long it is: cuts of our own choosing would raise its ROUGE-Lsum.
    """
    sentences = []
    for line in text.split("\n"):
        sentences += _tidy(_segments(line))
    return sentences


def _tidy(segments: Iterable[str]) -> list[str]:
    sentences = []
    carried_mark = ""
    for segment in segments:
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


def _segments(text: str) -> list[str]:
    """Cut the text at the ends of sentences. The segments keep the spaces around them."""
    segments = []
    for segment in _plain_segments(text):
        inside = segment[:-LONGEST_ENDING]
        has_inner_stop = "." in inside or "?" in inside or "!" in inside  # Few have, and this is the quickest test.
        if has_inner_stop or len(segment) > LONGEST_QUOTATION:
            missed_ends = _ends_inside_quotes(segment) + glued_ends(segment)
            segments += _cut(segment, sorted(missed_ends)) if missed_ends else [segment]
        else:
            segments.append(segment)
    if sentence_end := MISSED_END_BY_LANGUAGE.get(language()):
        return [part for segment in segments for part in _cut_after(sentence_end, segment)]
    return segments


def _plain_segments(text: str) -> list[str]:
    """What sentencex gives, less the cuts that it makes inside ".NET" and after Thai abbreviations."""
    segments: list[str] = sentencex.segment(language(), text)
    may_have_false_end = language() == "th" or " ." in text or ".NET" in text
    if not may_have_false_end:
        return segments
    sentence_parts = [segments[:1]]
    for segment, next_segment in pairwise(segments):
        if is_false_end(segment, next_segment):
            sentence_parts[-1].append(next_segment)
        else:
            sentence_parts.append([next_segment])
    return list(map("".join, sentence_parts))


def _ends_inside_quotes(segment: str) -> list[int]:
    """sentencex keeps quotations whole. These are the ends that it hides in a very long one, or in a false one."""
    stretches = [range(len(segment))] if len(segment) > LONGEST_QUOTATION else false_quotations(segment)
    if not stretches:
        return []
    unquoted = ANY_QUOTE_OR_BRACKET.sub(" ", segment)  # Every character keeps its position.
    lengths = [len(part) for part in _plain_segments(unquoted)]
    ends = accumulate(lengths[:-1])
    return [end for end in ends if any(end in stretch for stretch in stretches)]


def _cut(text: str, places: Iterable[int]) -> list[str]:
    return [text[start:stop] for start, stop in pairwise([0, *places, len(text)])]


def _cut_after(pattern: re.Pattern[str], text: str) -> list[str]:
    return _cut(text, [match.end() for match in pattern.finditer(text)])
