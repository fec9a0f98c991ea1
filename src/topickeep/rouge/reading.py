"""What ROUGE reads of a text: the word limit, and which characters count as letters."""

import re
import unicodedata
from functools import cache
from itertools import islice

from topickeep.rouge.settings import Rules
from topickeep.text.budget import first_words
from topickeep.text.language import ENGLISH, language
from topickeep.text.words import words

OTHER_SCRIPT_SHARE = 0.1
ASCII = bytes(range(128))
SEPARATORS = bytes(code for code in ASCII if not chr(code).isalnum())
# ROUGE-1.5.5 counts a space at the start of a line as a word.
PIECE = re.compile(r"\S+|^(?=[^\S\n]+\S)", re.ASCII | re.MULTILINE)


def needs_unicode(text: str) -> bool:
    """Whether a tenth of the letters and digits are of scripts other than Latin, or none of them is ASCII."""
    if text.isascii():
        return False
    letters = [*filter(str.isalnum, text.encode(errors="ignore").translate(None, ASCII).decode())]
    if not letters:
        return False
    plain = len(text.encode("ascii", "ignore").translate(None, SEPARATORS))
    return not plain or sum(map(_is_other_script, letters)) >= OTHER_SCRIPT_SHARE * (plain + len(letters))


@cache
def _is_other_script(letter: str) -> bool:
    return not unicodedata.name(letter, "").startswith("LATIN")


def readable(text: str, rules: Rules, unicode: bool) -> bytes:
    """The part of a text that is scored, as UTF-8 in which every byte beyond ASCII belongs to a word."""
    if rules.word_limit and language() != ENGLISH:
        text = first_words(text, rules.word_limit)
    elif rules.word_limit and (beyond := next(islice(PIECE.finditer(text), rules.word_limit, None), None)):
        text = text[: beyond.start()]
    if unicode:
        return "\n".join(" ".join(words(line)) for line in text.split("\n")).encode()
    if rules.program == "rouge-score":  # it lower-cases first, which turns these two into ASCII
        text = text.replace("\N{KELVIN SIGN}", "k").replace("İ", "i ")
    return text.encode("ascii", "replace")
