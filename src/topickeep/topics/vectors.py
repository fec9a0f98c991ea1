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

    def of(self, cluster_id: str) -> NDArray[np.float32]:
        """That cluster's first vector, under the first seed's model."""
        return np.asarray(self.theta[self.ids.index(cluster_id), 0])

    def known(self) -> Self:
        """Without the texts that have no known word."""
        return self[np.flatnonzero(self.known_words)]

    def cluster_means(self) -> Self:
        """One vector for each cluster: the plain mean of its texts that have a known word."""
        texts = self.known()
        _, first_texts = np.unique(texts.ids, return_index=True)
        starts = np.sort(first_texts)
        sizes = np.diff(starts, append=len(texts.ids)).astype(np.float32)
        return type(self)(
            ids=[texts.ids[start] for start in starts],
            known_words=np.add.reduceat(texts.known_words, starts),
            content_words=np.add.reduceat(texts.content_words, starts),
            theta=(np.add.reduceat(texts.theta, starts) / sizes[:, None, None]).astype(np.float32),
        )

    def shared_rows(self, other: Self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Where the clusters that both have are, here and in `other`. Each must have one text a cluster."""
        other_row = {cluster_id: row for row, cluster_id in enumerate(other.ids)}
        rows = np.flatnonzero([cluster_id in other_row for cluster_id in self.ids])
        other_rows = np.array([other_row[self.ids[row]] for row in rows], np.intp)
        return rows, other_rows

    def pair(self, other: Self) -> tuple[Self, Self]:
        """Both sets, cut down to the clusters that they share."""
        rows, other_rows = self.shared_rows(other)
        return self[rows], other[other_rows]
