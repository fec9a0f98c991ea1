"""Tokenized and lower-cased text, brought nearer to ordinary prose."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from topickeep.text.words import stop_words

QUOTES = {"``": '"', "''": '"', "`": "'", "’": "'", "‘": "'"}
TOKENIZER_MARKS = QUOTES | {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]"}
POUND_SIGN = re.compile(r"# (?=\d)")  # as the Penn Treebank's tokenizer writes it
TOKENIZER_MARK = re.compile("|".join(TOKENIZER_MARKS), re.IGNORECASE)
TOKENIZER_SPACE = re.compile(r"(?<=[(\[$£€]) | (?=[)\]%]|[,.;:!?]+(?!\w)|n['’]t\b)")
SPACED_CLITIC = re.compile(r"(?<=\w) (['’]) ?(?=(?:s|t|d|m|ll|re|ve)\b)")
SPACED_QUOTATION = re.compile(r'(?<!\S)" ([^"]*?) ?"')
WORD = re.compile(r"[^\W\d_]+")
LETTERS = r"(?:[^\W\d_]|[\u0300-\u1fff])+"  # with the accents and vowel signs that \w leaves out
NUMBER = r"(?:(?<![\w–-])[-−–])?(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*"
SIGN = r"[$¢£¥\u20a0-\u20cf%‰?<>≤≥≠±]"
# Words, and the signs that change what a sentence says: 2.5 is not 25, $5 is not £5, and a question states nothing.
MEANINGFUL = re.compile(rf"{NUMBER}|{LETTERS}|{SIGN}")


def detokenized(text: str) -> str:
    text = " ".join(text.split())
    text = TOKENIZER_MARK.sub(lambda mark: TOKENIZER_MARKS[mark[0].lower()], text)
    text = POUND_SIGN.sub("£", text)
    text = closed_up(text)
    return SPACED_QUOTATION.sub(r'"\1"', text)


def closed_up(text: str) -> str:
    """Without the spaces that a tokenizer puts around punctuation and in contractions."""
    text = SPACED_CLITIC.sub(r"\1", text)
    return TOKENIZER_SPACE.sub("", text)


def wording(text: str) -> str:
    """What two sentences share if one is a copy of the other, whatever their case, spacing and quotation marks."""
    return " ".join(MEANINGFUL.findall(detokenized(text).lower()))


def capitals(sentences: Iterable[str]) -> dict[str, str]:
    """How the sentences spell each word that they never write in lower case. Their first words tell nothing."""
    spellings = Counter(word for sentence in sentences for word in WORD.findall(sentence)[1:])
    rarest_first = reversed(spellings.most_common())
    names = {word.lower(): word for word, _ in rarest_first if word.lower() not in spellings}
    return {word: name for word, name in names.items() if word not in stop_words()}  # "Will" and "US" mislead.


def with_capitals(text: str, spellings: Mapping[str, str]) -> str:
    """A text that has capitals of its own, past its first word, stays as it is."""
    if not all(word.islower() for word in WORD.findall(text)[1:]):
        return text
    return WORD.sub(lambda word: spellings.get(word[0], word[0]), text)
