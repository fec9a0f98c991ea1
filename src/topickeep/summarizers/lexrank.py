"""LexRank (Erkan and Radev 2004): centrality in the graph of idf-modified cosines."""

from typing import ClassVar

from pydantic import Field

from topickeep.summarizers import MOST_COMPARED, Cluster, Extractive


class LexRank(Extractive):
    threshold: float | None = Field(
        0.1, ge=0, lt=1, description="Link sentences whose cosine exceeds this; null weights each link by its cosine."
    )
    damping: float = Field(0.85, gt=0, le=0.99, description="The chance that the walk follows a link.")

    most_sentences: ClassVar = MOST_COMPARED

    def rank(self, sentences: list[str], cluster: Cluster) -> list[int]:
        from topickeep.text.centrality import best_first, pagerank
        from topickeep.text.vectors import dot_products, tfidf

        cosines = dot_products(tfidf(sentences))  # a sentence links to itself, as in the paper
        links = cosines if self.threshold is None else cosines > self.threshold
        return best_first(pagerank(links, self.damping))
