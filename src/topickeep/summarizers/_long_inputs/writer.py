"""What the ways of reading a long input need from a model, whether it is loaded here or served."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from topickeep.summarizers import Cluster, Explained

SEPARATOR_TOKENS = 2  # set aside for what joins two texts in a prompt


class Writer(Protocol):
    def room(self, words: int) -> int | None:
        """How many tokens of documents fit in a prompt that asks for so many words. None means no limit."""

    def count(self, text: str) -> int:
        """The text's tokens."""

    def write(self, clusters: Sequence[Cluster], words: int) -> Iterable[Explained]:
        """A summary of each cluster's documents, in order, with the measure `input_kept`."""
