"""The words that the topic models know, and texts in terms of them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.core.errors import InputError
from topickeep.text.ragged import count_known, count_matrix, first_places, starts_among
from topickeep.text.tokenized import Tokenized
from topickeep.text.words import stop_words

FEWEST_TEXTS_FOR_TOO_COMMON = 10  # a word in no more texts than this is never dropped as too common


@dataclass(frozen=True)
class Texts:
    """The texts that LDA is fitted on, as one row of word numbers with the place where each text starts."""

    vocabulary: list[str]
    tokens: NDArray[np.int32]
    starts: NDArray[np.int64]

    def counts(self) -> csr_array:
        return count_matrix(self.tokens, self.starts, len(self.vocabulary))

    def save(self, path: Path) -> None:
        spelt = np.frombuffer("\n".join(self.vocabulary).encode(), np.uint8)
        np.savez(path, vocabulary=spelt, tokens=self.tokens, starts=self.starts)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            vocabulary = arrays["vocabulary"].tobytes().decode().split("\n")
            return cls(vocabulary, arrays["tokens"], arrays["starts"])


def save_vocabulary(path: Path, vocabulary: list[str]) -> None:
    path.write_text("\n".join(vocabulary), encoding="utf-8")


def load_vocabulary(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").split("\n")


def numbered(vocabulary: list[str]) -> dict[str, int]:
    return {word: number for number, word in enumerate(vocabulary)}


def is_content_word(word: str) -> bool:
    is_short = len(word) < 3 and word.isascii()
    has_digit = not word.isalpha() and any(map(str.isdigit, word))
    return not (is_short or has_digit or word in stop_words())


def learn(texts: Tokenized, min_texts: int | None = None, max_share: float = 0.5) -> Texts:
    """Keep the content words that are neither rare nor everywhere, in order of first appearance."""
    size = len(texts.text_starts) - 1
    width = len(texts.vocabulary)
    texts_with_word = np.bincount(count_matrix(texts.tokens, texts.text_tokens, width).indices, minlength=width)
    fewest = min_texts or _default_min_texts(size)
    most = max(max_share * size, FEWEST_TEXTS_FOR_TOO_COMMON)
    candidates = np.flatnonzero((texts_with_word >= fewest) & (texts_with_word <= most))
    candidates = candidates[np.argsort(first_places(texts.tokens, width)[candidates])]
    candidate_words = (texts.vocabulary[number] for number in candidates.tolist())
    vocabulary = list(filter(is_content_word, candidate_words))
    if len(vocabulary) < 2:
        raise InputError(
            f"the {size:,} texts have fewer than two content words to fit topics on. "
            "Give more text, or relax topics.min_texts and topics.max_share."
        )
    terms = texts.terms(numbered(vocabulary))
    known = terms >= 0
    return Texts(vocabulary, terms[known], starts_among(known, texts.text_tokens))


def _default_min_texts(texts: int) -> int:
    """5, or fewer in a small corpus."""
    return 1 if texts < 50 else min(5, 2 + texts // 500)


def count_words(texts: Tokenized, vocabulary: list[str]) -> csr_array:
    """Texts x the vocabulary's words."""
    return count_known(texts.terms(numbered(vocabulary)), texts.text_tokens, len(vocabulary))


def count_content_words(texts: Tokenized, vocabulary: list[str]) -> NDArray[np.int64]:
    """How many content words each text has, whether the vocabulary knows them or not."""
    content_words = [*vocabulary, *filter(is_content_word, texts.vocabulary)]
    is_content = texts.terms(dict.fromkeys(content_words, 0)) >= 0
    return np.diff(starts_among(is_content, texts.text_tokens))
