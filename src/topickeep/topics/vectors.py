"""The topic vectors of a set of texts, and their file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from topickeep.io import parquet

LAYOUT = parquet.schema(
    id=parquet.TEXT,
    known_words=pa.int64(),
    content_words=pa.int64(),
    models=pa.int64(),
    theta=pa.large_list(pa.float32()),
)


@dataclass(frozen=True)
class TopicVectors:
    ids: list[str]  # each text's cluster; a cluster's texts are neighbours
    known_words: NDArray[np.int64]
    content_words: NDArray[np.int64]
    theta: NDArray[np.float32]  # texts x models x topics

    def save(self, path: Path) -> None:
        texts, models, topics = self.theta.shape
        theta = pa.LargeListArray.from_arrays(np.arange(texts + 1) * models * topics, self.theta.ravel())
        columns = {
            "id": self.ids,
            "known_words": self.known_words,
            "content_words": self.content_words,
            "models": np.full(texts, models),
            "theta": theta,
        }
        parquet.write(path, LAYOUT, columns)

    @classmethod
    def load(cls, path: Path) -> Self:
        table = parquet.read(path)
        theta = table["theta"].combine_chunks().flatten().to_numpy()
        shape = (len(table), table["models"][0].as_py(), -1) if len(table) else (0, 1, 1)
        return cls(
            table["id"].to_pylist(),
            table["known_words"].to_numpy(),
            table["content_words"].to_numpy(),
            theta.reshape(shape),
        )

    def __getitem__(self, rows: NDArray[np.intp]) -> Self:
        return type(self)(
            [self.ids[row] for row in rows], self.known_words[rows], self.content_words[rows], self.theta[rows]
        )

    def known(self) -> Self:
        """Without the texts that have no known word."""
        return self[np.flatnonzero(self.known_words)]

    def cluster_means(self) -> Self:
        """One vector for each cluster: the plain mean of its texts that have a known word."""
        texts = self.known()
        starts = np.sort(np.unique(texts.ids, return_index=True)[1])
        sizes = np.diff(starts, append=len(texts.ids)).astype(np.float32)
        theta = (np.add.reduceat(texts.theta, starts) / sizes[:, None, None]).astype(np.float32)
        known, content = (np.add.reduceat(words, starts) for words in (texts.known_words, texts.content_words))
        return type(self)([texts.ids[start] for start in starts], known, content, theta)

    def pair(self, other: Self) -> tuple[Self, Self]:
        """Both sets, each with one text a cluster, cut down to the clusters that they share."""
        rows = {key: row for row, key in enumerate(other.ids)}
        mine = self[np.flatnonzero([key in rows for key in self.ids])]
        return mine, other[np.array([rows[key] for key in mine.ids], np.intp)]
