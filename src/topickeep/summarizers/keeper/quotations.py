"""Where quotations open and close, as far as their marks can tell."""

import re
from collections.abc import Sequence

QUOTATION_MARK = re.compile('["“”]')

# Tokenized text has a space on both sides of a straight mark, and only these cases show which way it faces.
OPENING_MARK = re.compile(
    r'“|(?<![^ (\[])"(?=[\w\[$#@])'  # It touches the word after it,
    r'|(?:(?<=: )|(?<=said, )|(?<=says, )|(?<=wrote, )|(?<=ing, ))"'  # or follows a speaker.
    r"(?! \w+ (?:said|says|told)| said)"
)
CLOSING_MARK = re.compile(
    r'”|(?<=[^ (\[])"(?!\w)|(?<=, )"(?= (?:[\w.]+ ){0,3}(?:said|says|told|wrote|added|according)\b)'
)
MOST_SENTENCES = 6  # A quotation that seems to run on for longer has lost its closing mark.


def in_quotation(text: str) -> bool:
    """Whether a quotation is still open at the end of the text."""
    return len(QUOTATION_MARK.findall(text)) % 2 == 1


def masked(text: str) -> str:
    """The text with a # for each character that it quotes, so that the rest keeps its positions."""
    if '"' not in text and "“" not in text and "”" not in text:  # This is quicker than the pattern.
        return text
    parts = QUOTATION_MARK.split(text)
    parts[1::2] = ["#" * len(quoted) for quoted in parts[1::2]]
    return '"'.join(parts)


def with_own_marks(sentences: Sequence[str]) -> list[str]:
    """One document's sentences, each with both marks of any quotation that it is part of."""
    mended = []
    open_mark = ""
    sentences_quoted = 0
    for sentence in sentences:
        first_mark = QUOTATION_MARK.search(sentence)
        sentences_quoted = 0 if first_mark else sentences_quoted + 1
        if sentences_quoted > MOST_SENTENCES:
            open_mark = ""
        sentence = _with_opening_mark(sentence, first_mark, open_mark) if first_mark else open_mark + sentence
        open_mark = ""
        if (first_mark or sentence[:1] in '"“') and in_quotation(sentence):
            sentence, open_mark = _with_closing_mark(sentence)
        mended.append(sentence)
    return mended


def _with_opening_mark(sentence: str, first_mark: re.Match[str], open_mark: str) -> str:
    """The sentence gets a mark at its start if its first one closes a quotation."""
    if OPENING_MARK.match(sentence, first_mark.start()):
        return sentence
    if first_mark.start() == 0:
        # The splitter may have carried over the closing mark of the sentence before.
        return sentence[1:].lstrip() if open_mark and not sentence.startswith('"', 1) else sentence
    if open_mark or CLOSING_MARK.match(sentence, first_mark.start()):
        return ("“" if first_mark.group() == "”" else '"') + sentence
    return sentence


def _with_closing_mark(sentence: str) -> tuple[str, str]:
    """A sentence that ends inside a quotation, closed, and the mark that opened what runs on into the next one."""
    if sentence.endswith((' "', "“")):
        return sentence[:-1].rstrip(), sentence[-1]
    *_, last_mark = QUOTATION_MARK.finditer(sentence)
    if CLOSING_MARK.match(sentence, last_mark.start()):  # The marks are out of step, and nothing can be mended.
        return sentence, ""
    closing_mark = "”" if last_mark.group() == "“" else '"'
    is_finished = sentence.endswith((".", "!", "?"))
    return sentence + closing_mark if is_finished else sentence, last_mark.group()
