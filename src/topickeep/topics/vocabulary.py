"""The words that the topic models know, and texts in terms of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.core.errors import InputError
from topickeep.text.vectors import count_matrix
from topickeep.text.words import Lexicon, stop_words


@dataclass(frozen=True)
class Texts:
    """Texts as one row of word numbers, with the place where each starts."""

    vocabulary: list[str]
    tokens: NDArray[np.int32]
    starts: NDArray[np.int64]

    def counts(self) -> csr_array:
        return count_matrix(self.tokens, self.starts, len(self.vocabulary))

    def save(self, folder: Path) -> None:
        (folder / "vocabulary.txt").write_text("\n".join(self.vocabulary), encoding="utf-8")
        np.savez(folder / "texts.npz", tokens=self.tokens, starts=self.starts)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / "texts.npz") as arrays:
            return cls(load_vocabulary(folder), arrays["tokens"], arrays["starts"])


def load_vocabulary(folder: Path) -> list[str]:
    return (folder / "vocabulary.txt").read_text(encoding="utf-8").split("\n")


def content_word(word: str) -> str | None:
    short = len(word) < 3 and word.isascii()
    return None if short or word in stop_words() or (not word.isalpha() and any(map(str.isdigit, word))) else word


def learn(texts: Sequence[str], min_texts: int | None = None, max_share: float = 0.5) -> Texts:
    """Keep the content words that are neither rare nor everywhere. Both limits relax for a small corpus."""
    lexicon = Lexicon(content_word)
    tokens, starts = lexicon.encode(texts)
    frequency = np.bincount(count_matrix(tokens, starts, len(lexicon.terms)).indices)
    least = min_texts or (1 if len(texts) < 50 else min(5, 2 + len(texts) // 500))
    kept = (frequency >= least) & (frequency <= max(max_share * len(texts), 10))
    if kept.sum() < 2:
        raise InputError(
            f"the {len(texts):,} texts have fewer than two content words to fit topics on. "
            "Give more text, or relax topics.min_texts and topics.max_share."
        )
    known = kept[tokens]
    return Texts(
        [word for word, keep in zip(lexicon.terms, kept, strict=True) if keep],
        (np.cumsum(kept, dtype=np.int32) - 1)[tokens[known]],
        np.append(0, np.cumsum(known))[starts],
    )


def encode(texts: Sequence[str], vocabulary: list[str]) -> csr_array:
    """Texts x words, with one more column for the content words that are not in the vocabulary."""
    numbers = {word: number for number, word in enumerate([*vocabulary, ""])}
    lexicon = Lexicon(lambda word: word if word in numbers else content_word(word) and "")
    lexicon.terms = numbers
    return count_matrix(*lexicon.encode(texts), len(numbers))
