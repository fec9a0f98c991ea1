"""Word vectors: trained on the sources, or read from the user's file."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.text.words import words

DIMENSIONS = 100
EPOCHS = 5
NEGLIGIBLE_VARIANCE = 1e-10  # as a share of the largest
WORDS_FILE = "words.json"
VECTORS_FILE = "vectors.npy"


@dataclass(frozen=True)
class Corpus:
    """The sources' sentences as words. Word2Vec reads it several times, and a list would take far more memory."""

    clusters: Sequence[Cluster]

    def __iter__(self) -> Iterator[list[str]]:
        for cluster in self.clusters:
            for document in cluster.annotation.documents:
                for sentence in document:
                    yield words(sentence.text)


class WordVectors:
    def __init__(self, vocabulary: Iterable[str], matrix: NDArray[np.floating]) -> None:
        self.rows = {word: row for row, word in enumerate(vocabulary)}
        self.matrix = matrix  # words x dimensions

    def of(self, tokens: Iterable[str]) -> NDArray[np.floating]:
        """A row for each of these words that is known."""
        known_rows = [self.rows[token] for token in tokens if token in self.rows]
        return self.matrix[known_rows]

    def whitened(self) -> Self:
        """Unit vectors, centred and with equal variance in every direction (Su et al. 2021).

        Raw vectors share a few strong directions, above all on a small corpus, so any two means are nearly parallel.
        """
        if len(self.rows) < 2:
            return type(self)(self.rows, unit(self.matrix))
        centred = self.matrix - self.matrix.mean(axis=0, dtype=np.float64)
        variances, axes = np.linalg.eigh(centred.T @ centred)  # The largest variance comes last.
        is_spanned = variances > NEGLIGIBLE_VARIANCE * variances[-1]  # Few words span only few directions.
        whitening = axes[:, is_spanned] / np.sqrt(variances[is_spanned])  # dimensions x spanned directions
        unit_vectors = unit(centred @ whitening)
        return type(self)(self.rows, unit_vectors.astype(np.float32))

    def save(self, folder: Path) -> None:
        (folder / WORDS_FILE).write_text(json.dumps(list(self.rows)))
        np.save(folder / VECTORS_FILE, self.matrix)

    @classmethod
    def load(cls, folder: Path) -> Self:
        vocabulary = json.loads((folder / WORDS_FILE).read_text())
        return cls(vocabulary, np.load(folder / VECTORS_FILE))


def unit(rows: NDArray[np.floating]) -> NDArray[np.floating]:
    """Rows of length one. A row of zeros stays as it is."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths > 0, lengths, 1))


def word2vec(corpus: Corpus, seed: int) -> WordVectors:
    """Train vectors for every word. A rare word keeps a nearly random vector, which still matches that word itself."""
    from gensim.models import Word2Vec

    if not any(corpus):
        return WordVectors([], np.zeros((0, DIMENSIONS)))
    # Several threads would race, and give other vectors each time.
    model = Word2Vec(corpus, vector_size=DIMENSIONS, epochs=EPOCHS, min_count=1, workers=1, seed=seed)
    return WordVectors(model.wv.index_to_key, model.wv.vectors)


def from_file(path: Path, corpus: Corpus) -> WordVectors:
    """The file's vectors for the corpus's words. Of a word's spellings, the file's first counts."""
    file_vectors = _read_vectors(path)
    spellings: dict[str, str] = {}
    for word in file_vectors.index_to_key:
        if word:
            spellings.setdefault(word.lower(), word)

    corpus_words = set(chain.from_iterable(corpus))
    known_words = sorted(corpus_words & spellings.keys())
    if not known_words:
        raise InputError(f"{path}: has a vector for no word of the sources.")
    known_spellings = [spellings[word] for word in known_words]
    return WordVectors(known_words, file_vectors[known_spellings])


def _read_vectors(path: Path) -> Any:
    """The whole file, as gensim's KeyedVectors."""
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_unzipped

    try:
        with open_unzipped(str(path), "rb") as file:
            first_fields = file.readline().split()
        # word2vec's files begin with their numbers of words and of dimensions. GloVe's files have no such line.
        has_header = len(first_fields) == 2 and all(field.isdigit() for field in first_fields)
        is_binary = ".bin" in path.suffixes
        file_vectors = KeyedVectors.load_word2vec_format(str(path), binary=is_binary, no_header=not has_header)
    except (OSError, ValueError, EOFError, TypeError, NotImplementedError) as error:
        raise InputError(f"{path}: cannot be read as word vectors in word2vec's or GloVe's format: {error}") from error
    if not np.isfinite(file_vectors.vectors).all():
        raise InputError(f"{path}: holds a value that is not a finite number.")
    return file_vectors
