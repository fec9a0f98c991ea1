"""Control: sentences drawn at random from the cluster."""

from random import Random as Generator
from typing import ClassVar

from pydantic import Field

from topickeep.summarizers import Cluster, Extractive


class Random(Extractive):
    seed: int = Field(0, description="With the cluster's id, decides the draw.")

    light: ClassVar = True

    def rank(self, sentences: list[str], cluster: Cluster) -> list[int]:
        return _drawn(f"{self.seed} {cluster.id}", len(sentences))


def shuffled(cluster: str, sentences: list[str]) -> list[int]:
    """A cluster's distinct sentences in a random order, to be cut to any length. The draw is not `random`'s."""
    distinct = list(dict(zip(sentences, range(len(sentences)), strict=True)).values())
    return [distinct[place] for place in _drawn(f"-1 {cluster}", len(distinct))]


def _drawn(seed: str, count: int) -> list[int]:
    return Generator(seed).sample(range(count), count)
