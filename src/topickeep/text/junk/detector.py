"""The signals, put together."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from topickeep.text.junk.recurrence import boilerplate
from topickeep.text.junk.wording import is_furniture
from topickeep.text.ragged import owners
from topickeep.text.tokenized import Tokenized


@dataclass(frozen=True)
class Junk:
    documents: NDArray[np.bool_]  # one for each document of the sources
    sentences: NDArray[np.bool_]  # one for each sentence, and true throughout a junk document

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, documents=self.documents, sentences=self.sentences)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)


def find_junk(sources: Tokenized) -> Junk:
    """The groups of `sources` are clusters, and its texts are documents, split into sentences."""
    documents = boilerplate(sources)
    return Junk(documents, is_furniture(sources) | documents[owners(sources.text_starts)])
