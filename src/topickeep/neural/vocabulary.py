"""Tokens and their numbers. A source's unknown words get numbers of their own after the vocabulary's, to be copied."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from topickeep.text.budget import share
from topickeep.text.language import has_dotless_i

SPECIAL = ["<pad>", "<unk>", "<s>", "</s>", "<doc-sep>"]
PAD, UNKNOWN, START, END, SEPARATOR = range(len(SPECIAL))

# A token is a word, which may have marks inside it as "didn't" and "3.5" do, or any other single character.
TOKEN = re.compile(r"\w+(?:['’.,-]\w+)*|\S")
SPACED_QUOTATION = re.compile(r'" ([^"]*?) "')
SPACE_BESIDE_MARK = re.compile(r" (?=[.,;:!?%)\]”])|(?<=[$£(\[“]) ")
SENTENCE_START = re.compile(r"(?P<before>^|[.!?]\"? )(?P<initial>\"?\w)")


def tokenize(text: str) -> list[str]:
    return TOKEN.findall(_lower(text))


def _lower(text: str) -> str:
    """`str.lower` alone would turn İ into two characters, which splits the word, and Turkish I into i."""
    if has_dotless_i():
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower()


def _upper(text: str) -> str:
    if has_dotless_i():
        text = text.replace("i", "İ")
    return text.upper()


def detokenize(tokens: Sequence[str], documents: Sequence[str]) -> str:
    """Text with ordinary spacing, each word in the case that the documents most often give it."""
    spellings = _usual_spellings(documents)
    text = " ".join(spellings.get(token, token) for token in tokens)
    text = SPACED_QUOTATION.sub(r'"\1"', text)
    text = SPACE_BESIDE_MARK.sub("", text)
    return SENTENCE_START.sub(lambda match: match["before"] + _upper(match["initial"]), text)


def _usual_spellings(documents: Sequence[str]) -> dict[str, str]:
    """Each token's commonest spelling in the documents, under its lower-case form."""
    counts: Counter[str] = Counter()
    for document in documents:
        counts.update(TOKEN.findall(document))
    spellings: dict[str, str] = {}
    for spelling, _ in counts.most_common():
        spellings.setdefault(_lower(spelling), spelling)
    return spellings


def source_tokens(documents: Sequence[Sequence[str]], budget: int) -> list[str]:
    """The opening of each document, each followed by a separator. An empty source is a lone separator."""
    kept_lengths = share([len(document) for document in documents], budget)
    tokens: list[str] = []
    for document, length in zip(documents, kept_lengths, strict=True):
        if length:
            tokens += document[:length]
            tokens.append(SPECIAL[SEPARATOR])
    return tokens or [SPECIAL[SEPARATOR]]


class Example(NamedTuple):
    source: list[int]
    target: list[int]
    extra: list[str]  # the source's unknown words, in the order of their numbers


class Vocabulary:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        self.numbers = {token: number for number, token in enumerate(tokens)}

    @classmethod
    def learn(cls, texts: Iterable[Iterable[str]], size: int) -> Self:
        """The special tokens, and then the `size` commonest words."""
        counts: Counter[str] = Counter()
        for text in texts:
            counts.update(text)
        commonest = counts.most_common(size + 1)  # One of them may be the separator.
        words = [token for token, _ in commonest if token not in SPECIAL]
        return cls(SPECIAL + words[:size])

    def __len__(self) -> int:
        return len(self.tokens)

    def encode(self, source: Sequence[str], target: Sequence[str] = ()) -> Example:
        """A word of the target is UNKNOWN only if neither the vocabulary nor the source has it."""
        known = self.numbers
        extra: dict[str, int] = {}
        for word in source:
            if word not in known and word not in extra:
                extra[word] = len(known) + len(extra)
        source_numbers = [known[word] if word in known else extra[word] for word in source]
        target_numbers = [known.get(word) or extra.get(word, UNKNOWN) for word in target]
        return Example(source_numbers, target_numbers, list(extra))

    def decode(self, numbers: Iterable[int], extra: Sequence[str]) -> list[str]:
        size = len(self)
        return [self.tokens[number] if number < size else extra[number - size] for number in numbers]
