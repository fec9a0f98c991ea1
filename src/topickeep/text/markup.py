"""Remove the markup of datasets and decoders, so that it reaches no model and no metric."""

import html
import re
from collections import Counter
from functools import lru_cache

# Every alternative in these patterns opens with a literal, which lets the regex engine skip ahead.
DOCUMENT_SEPARATOR = r"\|\|\|\|\|+|story_separator_special_tag|story_special_token_tag"
LINE_BREAK = r"NEWLINE_CHAR|newline_char|Newline_char"
CAPITALISED_SEPARATOR = r"Story_separator_special_tag"
CITATION_OR_FORMULA = r"@(?<!\w@)(?:cite|math)\b|@cite_\d+"  # The look-behind spares e-mail addresses.
SPECIAL_TOKEN = r"<(?:(?i:unk|blank|pad)|/?t|/?s|n|doc-sep)>"
HTML_ENTITY = r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|amp|lt|gt|quot|apos|nbsp);"
TERMINAL_COLOUR = r"\x1b\[[\d;]*m"
NUL = r"\x00"
MARKUP = re.compile(
    "|".join(
        [
            DOCUMENT_SEPARATOR,
            LINE_BREAK,
            CAPITALISED_SEPARATOR,
            CITATION_OR_FORMULA,
            SPECIAL_TOKEN,
            HTML_ENTITY,
            TERMINAL_COLOUR,
            NUL,
        ]
    )
)
TELLTALES = "<&@|_\x1b\0"  # All markup has one of these characters, and they are far quicker to look for.

# Markup that opens in one of these ways, in any case, is replaced by the text beside it rather than by a space.
REPLACEMENTS = {"|||||": "\n\n", "story_s": "\n\n", "newline_char": "\n", "</t>": "\n", "\x1b": ""}
# The audit counts markup that opens with one of these characters under one name.
KINDS = {"&": "HTML entity", "\x1b": "terminal colour", "\0": "NUL"}

SURROGATES = re.compile("[\ud800-\udfff]")  # These halves of characters cannot be written as UTF-8.
REPLACEMENT_CHARACTER = "\ufffd"


def split_documents(text: str) -> list[str]:
    """The documents of a text with separators. A separator at the end opens no further document."""
    may_have_separator = "|" in text or "_" in text
    documents = re.split(DOCUMENT_SEPARATOR, text) if may_have_separator else [text]
    if not documents[-1].strip():
        documents.pop()
    return documents


def clean(text: str, removed: Counter[str] | None = None) -> str:
    """Plain text with single spaces, and at most one blank line in a row. `removed` counts the markup found."""
    may_have_markup = any(map(text.__contains__, TELLTALES))
    if may_have_markup:
        text = _without_markup(text, removed)
    text = "\n".join(map(_single_spaced, text.splitlines()))
    if "\n\n\n" in text:
        text = re.sub("\n\n\n+", "\n\n", text)
    return text.strip()


def _without_markup(text: str, removed: Counter[str] | None) -> str:
    def replace(match: re.Match[str]) -> str:
        markup = match[0]
        if removed is not None:
            removed[_kind(markup)] += 1
        return _replacement(markup)

    # One pass is not enough: an escaped tag such as &lt;unk&gt; is markup again once it is unescaped.
    while True:
        text, replacements = MARKUP.subn(replace, text)
        if replacements == 0:
            return text


@lru_cache(maxsize=4096)
def _kind(markup: str) -> str:
    """What the audit calls a piece of markup. Numbered ones, such as @cite_1 and @cite_2, share a name."""
    if markup[0] in KINDS:
        return KINDS[markup[0]]
    return markup.lower().rstrip("_0123456789")


@lru_cache(maxsize=4096)
def _replacement(markup: str) -> str:
    """The text that stands in the place of a piece of markup."""
    if markup.startswith("&"):
        return html.unescape(markup)
    for opening, replacement in REPLACEMENTS.items():
        if markup.lower().startswith(opening):
            return replacement
    return " "


def _single_spaced(line: str) -> str:
    # The plain space is the only printable one, so most lines can skip the slower work below.
    if line.isprintable() and "  " not in line:
        return line.strip()
    line = SURROGATES.sub(REPLACEMENT_CHARACTER, line)
    return " ".join(line.split())
