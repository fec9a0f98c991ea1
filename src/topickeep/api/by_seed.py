"""The scores under each LDA seed, which travel with the table that holds only their means."""

from typing import Any, Self

from topickeep.io.scores import Scores


class BySeed(str):
    """A value for a DataFrame's `attrs`.

    pandas copies those deeply at every step, and writes them to Parquet as JSON. As a short text that is never copied,
    this costs nothing in either.
    """

    scores: Scores

    def __new__(cls, scores: Scores) -> Self:
        text = super().__new__(cls, "in memory only")
        text.scores = scores
        return text

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[Scores]]:
        return type(self), (self.scores,)
