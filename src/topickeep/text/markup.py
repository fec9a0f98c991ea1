"""Remove the markup of datasets and decoders, so that it reaches no model and no metric."""

import html
import re
from collections import Counter
from functools import lru_cache

from topickeep.text.subwords import join_subwords

# Every alternative in these patterns opens with a literal, which lets the regex engine skip ahead.
DOCUMENT_SEPARATOR = (
    r"\|\|\|\|\|+|story_separator_special_tag|Story_separator_special_tag|story_special_token_tag|<doc-sep>"
)
LINE_BREAK = r"NEWLINE_CHAR|newline_char|Newline_char"
CITATION_OR_FORMULA = r"@(?<!\w@)(?:cite|math)\b|@cite_\d+"  # The look-behind spares e-mail addresses.
SPECIAL_TOKEN = r"<(?:(?i:unk|blank|pad|sep|s_sep|cls|bos|eos)|/?t|/?s|/?q|n|mask(?:_\d+)?|extra_id_\d+)>"
# These are never in title case, as an editor's "[Sep]" is.
BERT_TOKEN = r"\[(?:X_SEP|x_sep|SEP|sep|CLS|cls|UNK|unk|PAD|pad|MASK|unused\d+)\]"
HTML_ENTITY = r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|amp|lt|gt|quot|apos|nbsp);"
TERMINAL_COLOUR = r"\x1b\[[\d;]*m"
NUL = r"\x00"
MARKUP = re.compile(
    "|".join(
        [
            DOCUMENT_SEPARATOR,
            LINE_BREAK,
            CITATION_OR_FORMULA,
            SPECIAL_TOKEN,
            BERT_TOKEN,
            HTML_ENTITY,
            TERMINAL_COLOUR,
            NUL,
        ]
    )
)
TELLTALES = "<&@|_\x1b\0"  # Markup has one of these characters, and they are far quicker to look for.
ANY_BERT_TOKEN = re.compile(BERT_TOKEN)  # These have none, and a bracket is too common to tell anything.

# Markup that opens in one of these ways, in any case, is replaced by the text beside it rather than by a space.
REPLACEMENTS = {
    "|||||": "\n\n",
    "story_s": "\n\n",
    "<doc-sep>": "\n\n",
    "newline_char": "\n",
    "</t>": "\n",
    "</s>": "\n",
    "<n>": "\n",
    "<q>": "\n",
    "<sep>": "\n",
    "<s_sep>": "\n",
    "[sep]": "\n",
    "[x_sep]": "\n",
    "[unused2]": "\n",  # PreSumm's <q>, before its decoder renames it
    "\x1b": "",
}
# The audit counts markup that opens with one of these characters under one name.
KINDS = {"&": "HTML entity", "\x1b": "terminal colour", "\0": "NUL"}
SERIAL_NUMBER = re.compile(r"_?\d+")

# Only the round ones may touch a word on both sides, as in f-LRB-x-RRB-. That spares "anti-LSB-attack".
PENN_BRACKET = re.compile(r"-(?i:[lr]rb-|(?<!\w-)[lr][sc]b-|[lr][sc]b-(?!\w))")

SURROGATES = re.compile("[\ud800-\udfff]")  # These halves of characters cannot be written as UTF-8.
REPLACEMENT_CHARACTER = "\ufffd"


def split_documents(text: str) -> list[str]:
    """The documents of a text with separators. A separator at the end opens no further document."""
    may_have_separator = "|" in text or "_" in text or "<" in text
    documents = re.split(DOCUMENT_SEPARATOR, text) if may_have_separator else [text]
    if may_have_separator and len(documents) == 1 and not _has_wrapped_sentences(text):
        documents = text.split("</s>")
    if documents[-1].strip() in {"", "</s>"}:
        documents.pop()
    return documents


def _has_wrapped_sentences(text: str) -> bool:
    """Whether `</s>` closes an `<s>`, as in CNN/DailyMail. One `<s>` at the very start is only a tokenizer's."""
    return "<s>" in text.lstrip().removeprefix("<s>")


def clean(text: str, removed: Counter[str] | None = None) -> str:
    """Plain text with single spaces, and at most one blank line in a row. `removed` counts the markup found."""
    while True:
        may_have_markup = any(map(text.__contains__, TELLTALES)) or ("[" in text and ANY_BERT_TOKEN.search(text))
        if may_have_markup:
            text = _without_markup(text, removed)
        text = _evenly_spaced(text)

        # Joined pieces can spell markup, as "<un@@ k>" does, and a bracket leaves spaces to even out.
        plainer = _without_penn_brackets(join_subwords(text, removed), removed)
        if plainer == text:
            return text
        text = plainer


def _without_penn_brackets(text: str, removed: Counter[str] | None) -> str:
    """They do not become brackets again, because the sentence splitter ends no sentence inside brackets."""
    text, count = PENN_BRACKET.subn(" ", text)
    if count and removed is not None:
        removed["Penn bracket"] += count
    return text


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
    return SERIAL_NUMBER.sub("", markup.lower())


@lru_cache(maxsize=4096)
def _replacement(markup: str) -> str:
    """The text that stands in the place of a piece of markup."""
    if markup.startswith("&"):
        return html.unescape(markup)
    for opening, replacement in REPLACEMENTS.items():
        if markup.lower().startswith(opening):
            return replacement
    return " "


def _evenly_spaced(text: str) -> str:
    # A printable text has no line break, and no space but the plain one. Most texts need no more than this.
    if text.isprintable() and "  " not in text:
        return text.strip()
    text = "\n".join(map(_single_spaced, text.splitlines()))
    if "\n\n\n" in text:
        text = re.sub("\n\n\n+", "\n\n", text)
    return text.strip()


def _single_spaced(line: str) -> str:
    # The plain space is the only printable one, so most lines can skip the slower work below.
    if line.isprintable() and "  " not in line:
        return line.strip()
    line = SURROGATES.sub(REPLACEMENT_CHARACTER, line)
    return " ".join(line.split())
