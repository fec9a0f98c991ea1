"""Word vectors: trained on the sources, or read from the user's file."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.text.words import words

DIMENSIONS = 100
EPOCHS = 5


@dataclass(frozen=True)
class Corpus:
    """The sources' sentences as words. Word2Vec reads it several times, and a list would take far more memory."""

    clusters: Sequence[Cluster]

    def __iter__(self) -> Iterator[list[str]]:
        for cluster in self.clusters:
            for document in cluster.annotation.documents:
                yield from (words(sentence.text) for sentence in document)


class WordVectors:
    def __init__(self, vocabulary: Iterable[str], matrix: NDArray[np.floating]) -> None:
        self.rows, self.matrix = {word: row for row, word in enumerate(vocabulary)}, matrix

    def of(self, tokens: Iterable[str]) -> NDArray[np.floating]:
        """A row for each known word."""
        return self.matrix[[self.rows[token] for token in tokens if token in self.rows]]

    def whitened(self) -> Self:
        """Unit vectors, centred and with equal variance in every direction (Su et al. 2021).

        Raw vectors share a few strong directions, above all on a small corpus, so any two means are nearly parallel.
        """
        if len(self.rows) < 2:
            return type(self)(self.rows, unit(self.matrix))
        centred = self.matrix - self.matrix.mean(axis=0, dtype=np.float64)
        variances, axes = np.linalg.eigh(centred.T @ centred)
        used = variances > 1e-10 * variances[-1]  # few words span few directions
        return type(self)(self.rows, unit(centred @ (axes[:, used] / np.sqrt(variances[used]))).astype(np.float32))

    def save(self, folder: Path) -> None:
        (folder / "words.json").write_text(json.dumps(list(self.rows)))
        np.save(folder / "vectors.npy", self.matrix)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(json.loads((folder / "words.json").read_text()), np.load(folder / "vectors.npy"))


def unit(rows: NDArray[np.floating]) -> NDArray[np.floating]:
    """Rows of length one. A row of zeros stays as it is."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths > 0, lengths, 1))


def word2vec(corpus: Corpus, seed: int) -> WordVectors:
    """A rare word keeps a nearly random vector, which still matches that word itself. Threads would race."""
    from gensim.models import Word2Vec

    if not any(corpus):
        return WordVectors([], np.zeros((0, DIMENSIONS)))
    trained = Word2Vec(corpus, vector_size=DIMENSIONS, epochs=EPOCHS, min_count=1, workers=1, seed=seed).wv
    return WordVectors(trained.index_to_key, trained.vectors)


def from_file(path: Path, corpus: Corpus) -> WordVectors:
    """The vectors of the corpus's words. Of a word's spellings, the file's first counts."""
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_unzipped

    try:
        with open_unzipped(str(path), "rb") as file:
            header = file.readline().split()
        counted = len(header) == 2 and all(map(bytes.isdigit, header))  # GloVe's files have no such line
        given = KeyedVectors.load_word2vec_format(str(path), binary=".bin" in path.suffixes, no_header=not counted)
    except (OSError, ValueError, EOFError, TypeError, NotImplementedError) as error:
        raise InputError(f"{path}: cannot be read as word vectors in word2vec's or GloVe's format: {error}") from error
    if not np.isfinite(given.vectors).all():
        raise InputError(f"{path}: holds a value that is not a finite number.")
    spellings = {word.lower(): word for word in reversed(given.index_to_key) if word}
    known = sorted({word for sentence in corpus for word in sentence} & spellings.keys())
    if not known:
        raise InputError(f"{path}: has a vector for no word of the sources.")
    return WordVectors(known, given[[spellings[word] for word in known]])
