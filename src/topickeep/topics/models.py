"""Fitted topic models, and their file."""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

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

    @property
    def setting(self) -> str:
        return f"K={self.topics} alpha={self.alpha}"

    def save(self, file: Path | BinaryIO) -> None:
        np.savez(file, phi=self.phi, seeds=self.seeds, alpha=self.alpha, format=FORMAT_VERSION)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            check_version(path, int(arrays["format"]))
            return cls(arrays["phi"], arrays["seeds"].tolist(), float(arrays["alpha"]))

    def digest(self) -> str:
        """The SHA-256 of the file that `save` writes, by which a score's signature names its model."""
        file = io.BytesIO()
        self.save(file)
        return hashlib.sha256(file.getbuffer()).hexdigest()


def top_words(phi: NDArray[np.float32], count: int) -> NDArray[np.intp]:
    """Topics x words, the likeliest first."""
    return np.argsort(-phi.T, axis=1, kind="stable")[:, :count]
