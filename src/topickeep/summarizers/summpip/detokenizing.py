"""From a path to text that reads normally."""

import re
from itertools import pairwise

from topickeep.summarizers.summpip.word_graph import Path, WordGraph
from topickeep.text.spelling import closed_up

# Single quotation marks are left out, since they cannot be told from apostrophes.
CLOSERS = {"(": ")", "[": "]", "{": "}", "“": "”", '"': '"'}
OPENERS = {closer: opener for opener, closer in CLOSERS.items()}
MARK = re.compile(f"[{re.escape(''.join(CLOSERS | OPENERS))}]")
CURLY_QUOTE = re.compile("[“”]")
BULLETS = "|•·►▶■* "

# A quotation in straight marks. Its group leaves out the spaces that a tokenizer put inside the marks.
QUOTATION = re.compile(r'(?:(?<!\S)"\s*|")(?P<quoted>[^"]*?)(?:\s*"(?!\w)|")')
OPENING_QUOTE = re.compile(r'"\w|(?<=: )"')  # before a word, or after a colon
CLOSING_QUOTE = re.compile(r'(?:(?<=\S)|(?<=[,.?!] ))"(?!\w)')  # after a word or punctuation, and not before a word

# The spaces of tokenized text that `closed_up` leaves.
LOOSE_SPACE = re.compile(
    r"(?<=[{“]) | (?=[}”])"  # inside braces and curly quotation marks
    r"|(?<=\d:) (?=\d\d\b)"  # in "8: 30"
    r"|(?<=s) (?=['’] )"  # in "the farmers ' fields"
)
FULL_STOP = re.compile(r"[.?!]\W*$")
FIRST_WORD = re.compile(r"^(?P<marks>\W*)(?P<word>[^\W\d_][^\W_]*)")


def spell(graph: WordGraph, path: Path) -> str:
    """The path as text.

    Each word is cased and spaced as in a sentence that has it after the same word. Where several do, the sentence that
    gave the last word is preferred.
    """
    pieces = []
    source = 0  # the number of the sentence that gave the last word
    for previous_node, node in pairwise(path[:-1]):
        positions = graph.positions[node]
        sources = [number for number in positions if graph.routes[number][positions[number] - 1] == previous_node]
        if source not in sources:
            source = sources[0]
        sentence = graph.sentences[source]
        word_index = positions[source] - 1  # A route has START before its first word.
        if word_index > 0 and sentence.spaces[word_index - 1]:
            pieces.append(" ")
        pieces.append(sentence.words[word_index])
    return "".join(pieces)


def unpaired(text: str) -> list[str]:
    """The brackets and quotation marks that lack a partner."""
    marks: list[str] = []
    for mark in MARK.findall(text):
        if marks and CLOSERS.get(marks[-1]) == mark:
            marks.pop()
        else:
            marks.append(mark)
    return marks


def quotations(text: str) -> list[range]:
    """The characters of each quotation, with its marks. One may begin in an earlier sentence or end in a later."""
    straight_text = CURLY_QUOTE.sub('"', text)
    edges = [position for position, character in enumerate(straight_text) if character == '"']
    if edges and _starts_in_a_quotation(straight_text):
        edges.insert(0, 0)
    edges.append(len(text))
    return [range(start, end + 1) for start, end in zip(edges[::2], edges[1::2], strict=False)]


def tidy(text: str) -> str:
    """The text with its marks in pairs, without the spaces of a tokenized source, and with a capital letter."""
    text = text.lstrip(BULLETS)
    text = _pair_straight_quotes(text)
    text = _pair_other_marks(text)
    text = QUOTATION.sub(_tight_quotation, text)
    text = " ".join(text.split())
    text = closed_up(text)
    text = LOOSE_SPACE.sub("", text)
    return FIRST_WORD.sub(_capitalized, text)


def _tight_quotation(match: re.Match[str]) -> str:
    """An empty quotation is dropped."""
    quoted = match["quoted"]
    return f'"{quoted}"' if quoted else ""


def _capitalized(match: re.Match[str]) -> str:
    """A word that has a capital anywhere, such as "iPhone", stays as it is."""
    word = match["word"]
    if word.islower():
        word = word.capitalize()
    return match["marks"] + word


def _pair_straight_quotes(text: str) -> str:
    """A quotation that runs on into other sentences is closed, or opened, at this one's edge."""
    if '"' not in text:
        return text
    text = CURLY_QUOTE.sub('"', text)  # Some sources open with one style and close with the other.
    if _starts_in_a_quotation(text):
        text = '"' + text
    if text.count('"') % 2 == 1:
        text += '"'
    return text


def _pair_other_marks(text: str) -> str:
    """Do the same for brackets and curly quotation marks."""
    missing_openers = ""
    missing_closers = ""
    for mark in reversed(unpaired(text)):
        if mark != '"':
            missing_openers += OPENERS.get(mark, "")
            missing_closers += CLOSERS.get(mark, "")
    return missing_openers + text + missing_closers


def _starts_in_a_quotation(text: str) -> bool:
    """Straight marks open and close in turn, so each that looks like one or the other votes on what the first does."""
    positions = [position for position, character in enumerate(text) if character == '"']
    votes_for_closing = 0
    for number, position in enumerate(positions):
        vote = 1 if number % 2 == 0 else -1  # Every other mark does the opposite of the first.
        if CLOSING_QUOTE.match(text, position):
            votes_for_closing += vote
        if OPENING_QUOTE.match(text, position):
            votes_for_closing -= vote
    return votes_for_closing > 0
