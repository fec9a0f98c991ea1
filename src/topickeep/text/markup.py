"""Remove the markup of datasets and decoders, so that it reaches no model and no metric."""

import html
import re
from collections import Counter
from functools import lru_cache

DOCUMENT_SEPARATOR = r"\|\|\|\|\|+|story_separator_special_tag|story_special_token_tag"
BREAKS = {"|||||": "\n\n", "story_s": "\n\n", "newline_char": "\n", "</t>": "\n", "\x1b": ""}
# Every alternative opens with a literal, which lets the regex engine skip ahead.
MARKUP = re.compile(
    DOCUMENT_SEPARATOR
    + r"|NEWLINE_CHAR|newline_char|Newline_char|Story_separator_special_tag|@(?<!\w@)(?:cite|math)\b|@cite_\d+"
    r"|<(?:(?i:unk|blank|pad)|/?t|/?s|n|doc-sep)>|&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|amp|lt|gt|quot|apos|nbsp);"
    r"|\x1b\[[\d;]*m|\x00"
)
TELLTALES = "<&@|_\x1b\0"  # all markup has one of these, and they are far quicker to look for
KINDS = {"&": "HTML entity", "\x1b": "terminal colour", "\0": "NUL"}
SURROGATES = re.compile("[\ud800-\udfff]")


def split_documents(text: str) -> list[str]:
    """The documents of a text with separators. A separator at the end opens no further document."""
    documents = re.split(DOCUMENT_SEPARATOR, text) if "|" in text or "_" in text else [text]
    return documents if documents[-1].strip() else documents[:-1]


def clean(text: str, removed: Counter[str] | None = None) -> str:
    """Plain text with single spaces, and at most one blank line in a row. `removed` counts the markup found."""

    def replace(match: re.Match[str]) -> str:
        kind, plain = _meaning(match[0])
        if removed is not None:
            removed[kind] += 1
        return plain

    found = any(map(text.__contains__, TELLTALES))
    while found:  # an escaped tag, &lt;unk&gt;, is markup again once unescaped
        text, count = MARKUP.subn(replace, text)
        found = count > 0
    lines = "\n".join(map(_single_spaced, text.splitlines()))
    return (re.sub("\n\n\n+", "\n\n", lines) if "\n\n\n" in lines else lines).strip()


def _single_spaced(line: str) -> str:
    if line.isprintable() and "  " not in line:  # no other kind of space is printable
        return line.strip()
    return " ".join(SURROGATES.sub("\ufffd", line).split())


@lru_cache(maxsize=4096)
def _meaning(token: str) -> tuple[str, str]:
    """What the audit calls it, and what stands in its place."""
    gap = next((gap for start, gap in BREAKS.items() if token.lower().startswith(start)), " ")
    return KINDS.get(token[0]) or token.lower().rstrip("_0123456789"), html.unescape(token) if token[0] == "&" else gap
