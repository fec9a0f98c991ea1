"""Thai, Lao, Khmer and Burmese, which put no spaces between words. ICU's dictionaries find them."""

import re
from functools import lru_cache
from itertools import pairwise

# Each script's letters and their marks, without its digits and punctuation.
THAI = "\u0e01-\u0e3a\u0e40-\u0e4e"
LAO = "\u0e81-\u0ece\u0edc-\u0edf"
KHMER = "\u1780-\u17d3\u17d7\u17dc\u17dd"
BURMESE = "\u1000-\u103f\u1050-\u108f"
DICTIONARY_SCRIPTS = THAI + LAO + KHMER + BURMESE
PHRASE = re.compile(f"[{DICTIONARY_SCRIPTS}]+")

# PDF files and Unicode's NFKC write the Thai and Lao vowel "am" in two parts. The dictionaries know only the whole.
WHOLE_VOWELS = {"\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}
LETTER = re.compile("|".join([*WHOLE_VOWELS, "."]))


def has_phrases(text: str) -> bool:
    """Whether any of the text is in one of those scripts."""
    return not text.isascii() and PHRASE.search(text) is not None


@lru_cache(maxsize=2**12)
def split_phrase(phrase: str) -> tuple[str, ...]:
    """The words of a match of PHRASE, spelt as they are there."""
    from icu4py.breakers import WordBreaker

    letters = LETTER.findall(phrase)
    respelt = "".join(WHOLE_VOWELS.get(letter, letter) for letter in letters)
    word_ends = [end for _, end in WordBreaker(respelt, "root").segments()]  # The script chooses the dictionary.
    return tuple("".join(letters[start:end]) for start, end in pairwise([0, *word_ends]))
