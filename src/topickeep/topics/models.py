"""Fitted topic models, and their file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from topickeep.io.parquet import FORMAT_VERSION, check_version


@dataclass(frozen=True)
class Models:
    """One K and one prior, under several seeds."""

    phi: NDArray[np.float32]  # P(word | topic), as seeds x words x topics
    seeds: list[int]
    alpha: float

    @property
    def topics(self) -> int:
        return int(self.phi.shape[-1])

    def save(self, path: Path) -> None:
        np.savez(path, phi=self.phi, seeds=self.seeds, alpha=self.alpha, format=FORMAT_VERSION)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            check_version(path, int(arrays["format"]))
            return cls(arrays["phi"], arrays["seeds"].tolist(), float(arrays["alpha"]))

    @classmethod
    def sweep(cls, folders: Iterable[Path]) -> Iterator[Self]:
        """Every K under every prior."""
        return (cls.load(path) for folder in folders for path in sorted(folder.glob("models*.npz")))


def top_words(phi: NDArray[np.float32], count: int) -> NDArray[np.intp]:
    """Topics x words, the likeliest first."""
    return np.argsort(-phi.T, axis=1, kind="stable")[:, :count]
