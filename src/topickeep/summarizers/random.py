"""Control: sentences drawn at random from the cluster."""

from random import Random as Generator
from typing import ClassVar

from pydantic import Field

from topickeep.summarizers import Cluster, Extractive


class Random(Extractive):
    seed: int = Field(0, description="With the cluster's id, decides the draw.")

    light: ClassVar = True

    def rank(self, sentences: list[str], cluster: Cluster) -> list[int]:
        generator = Generator(f"{self.seed} {cluster.id}")
        return generator.sample(range(len(sentences)), len(sentences))
