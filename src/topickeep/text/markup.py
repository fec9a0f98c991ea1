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
KINDS = {"&": "HTML entity", "\x1b": "terminal colour", "\0": "NUL"}
SURROGATES = re.compile("[\ud800-\udfff]")


def split_documents(text: str) -> list[str]:
    """The documents of a text with separators. A separator at the end opens no further document."""
    documents = re.split(DOCUMENT_SEPARATOR, text)
    return documents if documents[-1].strip() else documents[:-1]


def clean(text: str, removed: Counter[str] | None = None) -> str:
    """Plain text with single spaces, and at most one blank line in a row. `removed` counts the markup found."""

    def replace(match: re.Match[str]) -> str:
        kind, plain = _meaning(match[0])
        if removed is not None:
            removed[kind] += 1
        return plain

    found = 1
    while found:  # an escaped tag, &lt;unk&gt;, is markup again once unescaped
        text, found = MARKUP.subn(replace, text)
    if not text.isascii():
        text = SURROGATES.sub("\ufffd", text)
    lines = "\n".join(" ".join(line.split()) for line in text.splitlines())
    return (re.sub("\n\n\n+", "\n\n", lines) if "\n\n\n" in lines else lines).strip()


@lru_cache(maxsize=4096)
def _meaning(token: str) -> tuple[str, str]:
    """What the audit calls it, and what stands in its place."""
    gap = next((gap for start, gap in BREAKS.items() if token.lower().startswith(start)), " ")
    return KINDS.get(token[0]) or token.lower().rstrip("_0123456789"), html.unescape(token) if token[0] == "&" else gap
