"""Words, stop words and stems."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.resources import files

import numpy as np
import Stemmer
import sumy
from numpy.typing import NDArray

from topickeep.text.language import ENGLISH, has_dotless_i, language, per_language
from topickeep.text.unspaced import PHRASE, split_phrase

NON_ASCII = re.compile(r"[^\x00-\x7f]+")
# Scripts without spaces, and without a dictionary here, by how their characters' names begin.
UNSPACED_SCRIPTS = (
    "CJK",
    "HIRAGANA",
    "KATAKANA",
    "HALFWIDTH KATAKANA",
    "YI ",
    "TAI ",
    "NEW TAI",
    "JAVANESE",
    "BALINESE",
)
DOTTED_I = "i\u0307"  # what `str.lower` makes of İ
SOFT_HYPHEN = "\u00ad"
END = "\0"  # stands between texts that are split together
SKIP, BOUNDARY = -1, -2
TEXTS_AT_ONCE = 1000  # a word takes 15 times as much memory as a string as it does as a number


def _fold_byte(byte: int) -> int:
    """A letter in lower case, and a space for punctuation. Bytes above 127 belong to letters already folded."""
    if byte > 127 or byte == ord(END):
        return byte
    return ord(chr(byte).lower() if chr(byte).isalnum() else " ")


FOLD = bytes(map(_fold_byte, range(256)))  # bytes translate many times faster than a regex finds words


def words(text: str) -> list[str]:
    """Lower-case runs of letters and digits, in any script. A Chinese or Japanese character is a word.

    Thai, Lao, Khmer and Burmese are split into words whatever the language is.
    """
    if not text.isascii():
        composed = unicodedata.normalize("NFC", text)
        folded = NON_ASCII.sub(lambda run: _fold_run(run[0]), composed)
        text = folded.replace(DOTTED_I, "i")
    if has_dotless_i():
        text = text.replace("I", "ı")
    return text.encode().translate(FOLD).decode().split()


@lru_cache(maxsize=2**16)
def _fold_run(run: str) -> str:
    spaced = PHRASE.sub(lambda phrase: f" {' '.join(split_phrase(phrase[0]))} ", run)
    return "".join(map(_fold_character, spaced))


def _fold_character(character: str) -> str:
    if character == SOFT_HYPHEN:
        return ""
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    if unicodedata.category(character)[0] not in "LMN" or is_variation_selector:
        return " "
    plain = unicodedata.normalize("NFKC", character).lower()
    return f" {plain} " if unicodedata.name(character, "").startswith(UNSPACED_SCRIPTS) else plain


@per_language
def stop_words() -> frozenset[str]:
    if language() == ENGLISH:
        listed = (files(sumy) / "data/stopwords/english.txt").read_text(encoding="utf-8")
        return frozenset(words(listed))
    import stopwordsiso

    phrases = map(words, stopwordsiso.stopwords(language()))
    return frozenset(phrase[0] for phrase in phrases if len(phrase) == 1)


@per_language
def stemmer() -> Callable[[str], str]:
    """Snowball's. In a language that it lacks, a word is its own stem."""
    try:
        return Stemmer.Stemmer(language(), 0).stemWord  # type: ignore[no-any-return]
    except KeyError:
        return str


class Lexicon(dict[str, int]):
    """Numbers terms as they appear. `term` maps a word to its term, or to None to skip it, once for each word."""

    def __init__(self, term: Callable[[str], str | None]) -> None:
        super().__init__({END: BOUNDARY})
        self.term = term
        self.terms: dict[str, int] = {}

    def __missing__(self, word: str) -> int:
        term = self.term(word)
        self[word] = SKIP if term is None else self.terms.setdefault(term, len(self.terms))
        return self[word]

    def encode(self, texts: Sequence[str]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """All the texts' term numbers in a row, and where each text starts, with the total at the end."""
        parts = [np.array([BOUNDARY], np.int32)]
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            ended_texts = [f"{text.replace(END, ' ')} {END} " for text in texts[start : start + TEXTS_AT_ONCE]]
            batch_words = words("".join(ended_texts))
            parts.append(np.fromiter(map(self.__getitem__, batch_words), np.int32, len(batch_words)))
        numbers = np.concatenate(parts)
        numbers = numbers[numbers != SKIP]
        boundaries = np.flatnonzero(numbers == BOUNDARY)
        return numbers[numbers != BOUNDARY], boundaries - np.arange(len(boundaries))
