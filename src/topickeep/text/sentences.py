"""Sentence splitting."""

import re
from collections.abc import Iterable
from itertools import accumulate, pairwise

import sentencex

from topickeep.text.language import language

LONGEST_QUOTATION = 400  # characters
MARKS = "\"'`“”‘’«»()[]{}<>"
ANY_MARK = re.compile(f"[{re.escape(MARKS)}]")


def split_sentences(text: str) -> list[str]:
    """The sentences of a text, each on one line. A blank line ends a sentence; a single line break does not."""
    sentences, opening = [], ""
    for whole in sentencex.segment(language(), text):
        for piece in _split_inside_quotes(whole) if len(whole) > LONGEST_QUOTATION else [whole]:
            piece, opening = opening + piece, ""
            if piece[-1:] in MARKS and piece[-2:-1].isspace():  # a mark that touches the next sentence opens it
                piece, opening = piece[:-1], piece[-1]
            if sentence := piece.strip():
                sentences.append(sentence.replace("\n", " "))
    if opening and sentences:
        sentences[-1] += f" {opening}"
    return sentences


def split_all(documents: Iterable[str]) -> list[str]:
    return [sentence for document in documents for sentence in split_sentences(document)]


def _split_inside_quotes(text: str) -> list[str]:
    """sentencex keeps quotations whole, so one stray quotation mark can swallow the rest of an article."""
    ends = list(accumulate(map(len, sentencex.segment(language(), ANY_MARK.sub(" ", text)))))
    return [text[start:stop] for start, stop in pairwise([0, *ends[:-1], len(text)])]


def split_lines(text: str) -> list[str]:
    """A summary's sentences. A line break ends one too, as in every ROUGE package."""
    return split_all(text.split("\n"))
