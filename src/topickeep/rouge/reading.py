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
ASCII_SEPARATORS = bytes(code for code in ASCII if not chr(code).isalnum())
# What ROUGE-1.5.5 counts towards a word limit: anything between spaces, and also a space at the start of a line.
PIECE = re.compile(r"\S+|^(?=[^\S\n]+\S)", re.ASCII | re.MULTILINE)


def needs_unicode(text: str) -> bool:
    """Whether a tenth of the letters and digits are of scripts other than Latin, or none of them is ASCII."""
    if text.isascii():
        return False
    beyond_ascii = text.encode(errors="ignore").translate(None, delete=ASCII).decode()
    letters_beyond_ascii = list(filter(str.isalnum, beyond_ascii))
    if not letters_beyond_ascii:
        return False
    ascii_letters = text.encode("ascii", "ignore").translate(None, delete=ASCII_SEPARATORS)
    if not ascii_letters:
        return True
    other_script_letters = list(filter(_is_other_script, letters_beyond_ascii))
    letter_count = len(ascii_letters) + len(letters_beyond_ascii)
    return len(other_script_letters) >= OTHER_SCRIPT_SHARE * letter_count


@cache
def _is_other_script(letter: str) -> bool:
    return not unicodedata.name(letter, "").startswith("LATIN")


def readable(text: str, rules: Rules, unicode: bool) -> bytes:
    """The part of a text that is scored, as UTF-8 in which every byte beyond ASCII belongs to a word."""
    if rules.word_limit:
        text = _cut(text, rules.word_limit)
    if unicode:
        lines = [" ".join(words(line)) for line in text.split("\n")]
        return "\n".join(lines).encode()
    if rules.program == "rouge-score":
        # rouge-score puts the text in lower case first, which turns these two letters into ASCII.
        text = text.replace("\N{KELVIN SIGN}", "k").replace("İ", "i ")
    return text.encode("ascii", "replace")


def _cut(text: str, word_limit: int) -> str:
    """The text up to the word limit. English is counted as ROUGE-1.5.5 counts it."""
    if language() != ENGLISH:
        return first_words(text, word_limit)
    pieces_beyond = islice(PIECE.finditer(text), word_limit, None)
    first_beyond = next(pieces_beyond, None)
    return text[: first_beyond.start()] if first_beyond else text
