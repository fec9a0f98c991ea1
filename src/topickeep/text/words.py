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

from topickeep.text.language import ENGLISH, language, per_language

NON_ASCII = re.compile(r"[^\x00-\x7f]+")
UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA")
END = "\0"
# Bytes translate many times faster than a regex finds words. Bytes above 127 belong to letters already folded.
FOLD = bytes(b if b > 127 or b == 0 else ord(chr(b).lower()) if chr(b).isalnum() else 32 for b in range(256))
SKIP, BOUNDARY = -1, -2


def words(text: str) -> list[str]:
    """Lower-case runs of letters and digits, in any script. A Chinese or Japanese character is a word."""
    if not text.isascii():
        text = NON_ASCII.sub(lambda run: _fold(run[0]), unicodedata.normalize("NFC", text))
    return text.encode().translate(FOLD).decode().split()


@lru_cache(maxsize=2**16)
def _fold(run: str) -> str:
    def fold(char: str) -> str:
        if unicodedata.category(char)[0] not in "LMN" or "\ufe00" <= char <= "\ufe0f":
            return "" if char == "\u00ad" else " "
        plain = unicodedata.normalize("NFKC", char).lower().replace("i\u0307", "i")  # from Turkish İ
        return f" {plain} " if unicodedata.name(char, "").startswith(UNSPACED_SCRIPTS) else plain

    return "".join(map(fold, run))


@per_language
def stop_words() -> frozenset[str]:
    if language() == ENGLISH:
        return frozenset(words((files(sumy) / "data/stopwords/english.txt").read_text(encoding="utf-8")))
    import stopwordsiso

    return frozenset(parts[0] for parts in map(words, stopwordsiso.stopwords(language())) if len(parts) == 1)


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
        self[word] = number = SKIP if term is None else self.terms.setdefault(term, len(self.terms))
        return number

    def encode(self, texts: Sequence[str]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """All the texts' term numbers in a row, and where each text starts, with the total at the end."""
        parts = [np.array([BOUNDARY], np.int32)]
        for start in range(0, len(texts), 1000):  # in batches: a word as a string takes 15 times the memory
            found = words("".join([f"{text.replace(END, ' ')} {END} " for text in texts[start : start + 1000]]))
            parts.append(np.fromiter(map(self.__getitem__, found), np.int32, len(found)))
        numbers = np.concatenate(parts)
        numbers = numbers[numbers != SKIP]
        boundaries = np.flatnonzero(numbers == BOUNDARY)
        return numbers[numbers != BOUNDARY], boundaries - np.arange(len(boundaries))
