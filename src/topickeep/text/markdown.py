"""Remove Markdown's syntax, and keep the words that it marks.

A CommonMark parser would not do, since most summaries are not Markdown. It reads "1999. " as a list, the text between
"f**k" and "s**t" as bold, and that between two of a tokenizer's `` quotation marks as code.
"""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from topickeep.text.counting import SPACED_LETTER_OR_DIGIT
from topickeep.text.language import ENGLISH, language

LIST = "Markdown list"
TABLE = "Markdown table"


class Syntax(NamedTuple):
    kind: str
    telltale: str  # Every match has this in it, and it is far quicker to look for.
    pattern: str
    replacement: str = ""


def _emphasis(mark: str) -> str:
    """The pattern of text between two runs of a mark. A run that opens inside a word, as in f**k, is no emphasis."""
    return (
        rf"(?<![{mark}\\@/])(?<!{SPACED_LETTER_OR_DIGIT})([{mark}]{{1,3}}+)"
        rf"(?![\s.,;:)])([^{mark}\n]++)(?<=\S)"
        rf"\1(?![{mark}])"
    )


WORD_ENDS = rf"(?:(?!{SPACED_LETTER_OR_DIGIT})|(?=s\b|[가-힣]))"  # A plural's s or a Korean particle may follow.
LINK_TEXT = r"\[([^\[\]\n]*+)\]"
ADDRESS = r"(?=[^\s()]*[./#])(?:[^\s()]|\([^\s()]*+\))++"  # The look-ahead spares "[sic](laughs)".
PYTHON_NAME = r"__(?:init|main|name)__"
SYNTAX = [
    Syntax("Markdown code", "```", r"^`{3,}+[\w+-]*+$|`{3,}+(?:(?:markdown|plaintext|text)\b)?"),
    Syntax("Markdown code", "~~~", r"^~{3,}+[\w+-]*+$"),
    Syntax("Markdown code", "`", r"(?<![\w`])`(?!\s)([^`\n]++)(?<=\S)`(?![\w`])", r"\1"),
    Syntax("Markdown link", "](", rf'!?{LINK_TEXT}\({ADDRESS}(?: "[^"\n]{{0,200}}")?\)', r"\1"),
    Syntax("Markdown link", "][", rf"(?<!\w)(?=\[[^\W\d]){LINK_TEXT}\[\d+\]", r"\1"),
    Syntax("Markdown link", "]: ", r"^\[[^\[\]\n]++\]: https?://.*"),
    Syntax("Markdown link", "[^", r"\[\^\d+\]:?"),
    Syntax(TABLE, "|", r"^(?=.*\|)(?=.*-)[ :|-]++$\n?"),
    Syntax("Markdown emphasis", "*", _emphasis("*") + WORD_ENDS, r"\2"),
    Syntax("Markdown emphasis", "**", _emphasis("*") + r"(?<=\*\*)", r"\2 "),  # as in "**Title**The story"
    Syntax("Markdown emphasis", "_", rf"(?!{PYTHON_NAME}){_emphasis('_')}{WORD_ENDS}", r"\2"),
    Syntax("Markdown emphasis", "~~", r"(?<![\w~])~~(?!\s)([^~\n]++)(?<=\S)~~", r"\1"),
]
TELLTALES = {syntax.telltale[0] for syntax in SYNTAX}

# These open a line. The look-aheads spare "> 50% agreed", a tokenizer's "# metoo" and Gigaword's "## killed".
LINE_SYNTAX = [
    Syntax("Markdown rule", "", r"^(?:[-*_=] ?){3,}+$"),
    Syntax("Markdown quote", ">", r"^(?:>++(?: (?!\d)|$))++"),
    Syntax("Markdown heading", "#", r"^(?:#{1,6} (?:(?![a-z\d])|(?=\d{1,2}\. ))|#{2,6} (?=.{1,80}\n))++"),
    Syntax(LIST, "", r"^(?:[-*+•] |•)++(?:\[[ xX]\] )?"),
]
MARKED_LINE = re.compile(r"\n[-*_=+•>#|\d]")  # Opening with a literal makes this far quicker than those above.
TABLE_ROW = re.compile(r"^\|.*\|$", re.MULTILINE)
LIST_NUMBER = re.compile(r"^(\d{1,2})([.)])(?: \1\2(?!\S))*+(?: |$)", re.MULTILINE)  # A model may repeat it.

# A file with one summary a line has its lists on one line too.
FIRST_NUMBER = re.compile(r"1(?:(?<=^1)|(?<=\D: 1))[.)] ")
LATER_NUMBER = re.compile(r"(?<=[.!?;\"”)]) (\d{1,2})[.)] ")
LATER_BULLET = re.compile(r"(?<=[.!?:]) (?=[-*•] )")


def without_markdown(text: str, removed: Counter[str]) -> str:
    """The text must have single spaces, and none at the start of a line. Nested syntax takes more than one call."""
    if any(map(text.__contains__, TELLTALES)):
        text = _without(SYNTAX, text, removed)
    text = _with_an_item_a_line(text)
    if not MARKED_LINE.search(f"\n{text}"):
        return text
    text = _without(LINE_SYNTAX, text, removed)
    if "|" in text:
        text, rows = TABLE_ROW.subn(lambda row: row[0].replace("|", " "), text)
        removed[TABLE] += rows
    return _without_list_numbers(text, removed)


def _without(syntaxes: list[Syntax], text: str, removed: Counter[str]) -> str:
    for syntax in syntaxes:
        if syntax.telltale in text:
            text, count = re.subn(syntax.pattern, syntax.replacement, text, flags=re.MULTILINE)
            removed[syntax.kind] += count
    return text


def _with_an_item_a_line(text: str) -> str:
    """Give a list that was written on one line its line breaks back."""
    if "\n" in text:
        return text
    if text.startswith(("- ", "* ", "• ")):
        return LATER_BULLET.sub("\n", text)
    first_item = FIRST_NUMBER.search(text)
    if first_item is None:
        return text

    starts = [first_item.start()]
    for number in LATER_NUMBER.finditer(text, first_item.end()):
        if int(number[1]) == len(starts) + 1:
            starts.append(number.start(1))
    if len(starts) == 1:
        return text
    lines = [text[start:stop].strip() for start, stop in pairwise([0, *starts, len(text)])]
    return "\n".join(lines)


def _without_list_numbers(text: str, removed: Counter[str]) -> str:
    """A number that opens a line belongs to a list if the number before or after it opens another line."""
    numbers = {int(number) for number, _ in LIST_NUMBER.findall(text)}
    if not numbers:
        return text

    def replace(match: re.Match[str]) -> str:
        number = int(match[1])
        has_neighbour = number - 1 in numbers or number + 1 in numbers
        is_only_item = number == 1 and language() == ENGLISH  # Elsewhere it may be an ordinal, as in "1. Mai".
        if not has_neighbour and not is_only_item:
            return match[0]
        removed[LIST] += 1
        return ""

    return LIST_NUMBER.sub(replace, text)
