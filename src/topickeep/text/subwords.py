"""Join the pieces of words that a decoder left apart."""

import re
from collections import Counter

# BPE's "fire@@ fighters". The header of a diff, "@@ -1 +1 @@", has a space before its marks.
BPE_MARK = re.compile(r"@@(?<=[^\s@]@@)(?: |$)", re.MULTILINE)
# WordPiece's "fire ##fighters". Gigaword hides digits in the same way, as in "the ##th". Only a short
# ending joins a number, as in "1990 ##s", which spares the mistyped hashtag of "in 2018 ##breaking".
WORDPIECE_MARK = re.compile(r" ##(?<=\w ##)(?<!\b(?:the|its|his) ##)(?!(?<=\d ##)[^\W\d]{4})(?=\w)")

# These two stand for the space before a word: "▁fire fighters ▁came", "Ġfire fighters Ġcame".
SENTENCEPIECE_SPACE = "▁"
BYTE_SPACE = "Ġ"
LEAST_MARKED_SHARE = 0.25  # of the pieces; with fewer marks than this, the spaces are between whole words
FEWEST_MARKS = 2
STRAY_SENTENCEPIECE_SPACE = re.compile(r"▁(?![▁-█])(?<![▁-█]▁)")  # Beside other blocks, it is part of a chart.
MALTESE_LETTER = re.compile("[ġż]")  # In Maltese, Ġ is a letter too.

# GPT-2 writes each byte as its Latin-1 character, and gives those that are not printable the letters from U+0100 on.
UNPRINTABLE_BYTES = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
BYTE_OF_LETTER = {0x100 + index: byte for index, byte in enumerate(UNPRINTABLE_BYTES)}
ENCODED_BYTES = re.compile("[\xa1-\xff\u0122-\u0143]+")  # of characters beyond ASCII


def join_subwords(text: str, removed: Counter[str] | None = None) -> str:
    """The text with whole words. It must have single spaces. `removed` counts the marks."""
    count = 0
    if "@" in text:
        text, count = BPE_MARK.subn("", text)
    if "#" in text:
        text, wordpiece_count = WORDPIECE_MARK.subn("", text)
        count += wordpiece_count
    if SENTENCEPIECE_SPACE in text:
        text, sentencepiece_count = _join_sentencepieces(text)
        count += sentencepiece_count
    if BYTE_SPACE in text and _is_byte_level(text):
        count += text.count(BYTE_SPACE)
        text = _join_byte_pieces(text)
    if count and removed is not None:
        removed["subword mark"] += count
    return text


def _join_sentencepieces(text: str) -> tuple[str, int]:
    marked_pieces = sum(piece.startswith(SENTENCEPIECE_SPACE) for piece in text.split())
    if not _are_enough(marked_pieces, text):
        return STRAY_SENTENCEPIECE_SPACE.subn(" ", text)
    joined = text.replace(" ", "").replace(SENTENCEPIECE_SPACE, " ")
    return joined, text.count(SENTENCEPIECE_SPACE)


def _is_byte_level(text: str) -> bool:
    return _are_enough(text.count(BYTE_SPACE), text) and not MALTESE_LETTER.search(text)


def _are_enough(marks: int, text: str) -> bool:
    return marks >= max(FEWEST_MARKS, LEAST_MARKED_SHARE * len(text.split()))


def _join_byte_pieces(text: str) -> str:
    joined = text.replace(" ", "").replace(BYTE_SPACE, " ").replace("Ċ", "\n")
    return ENCODED_BYTES.sub(_decoded, joined)


def _decoded(letters: re.Match[str]) -> str:
    """The characters that some bytes spell, such as é for "Ã©". Letters that spell none stand for themselves."""
    encoded = letters[0].translate(BYTE_OF_LETTER).encode("latin-1")
    return encoded.decode(errors="ignore") or letters[0]
