"""Choose the topic models' words, and encode the texts that they are fitted on."""

from pathlib import Path

from topickeep.io import parquet
from topickeep.topics.vocabulary import learn


def run(out: Path, clusters: Path, summaries: list[Path], min_texts: int | None, max_share: float) -> None:
    texts = [document for cluster in parquet.read_clusters(clusters) for document in cluster.documents]
    texts += sorted(text for folder in summaries for text in parquet.read_summaries(folder).values())
    learn(texts, min_texts, max_share).save(out)
