"""Topic vectors for one system's summaries, or for the source documents, which every model of the sweep sees too."""

from collections.abc import Sequence
from pathlib import Path

from topickeep.core.progress import log
from topickeep.io import parquet
from topickeep.topics.inference import Bags
from topickeep.topics.models import Models
from topickeep.topics.vocabulary import load_vocabulary


def run(
    out: Path, model: Path, clusters: Path | None = None, summaries: Path | None = None, sweep: Sequence[Path] = ()
) -> None:
    if clusters:
        texts = [(cluster.id, text) for cluster in parquet.read_clusters(clusters) for text in cluster.documents]
    elif summaries:
        texts = list(parquet.read_summaries(summaries).items())
    bags = Bags.of(texts, load_vocabulary(model))
    vectors = bags.infer(Models.load(model / "models.npz"))
    if unknown := [key for key, count in zip(vectors.ids, vectors.known_words, strict=True) if not count]:
        log.warning(f"{len(unknown):,} text(s) have no word that the topic model knows, first in '{unknown[0]}'.")
    vectors.save(out / "theta.parquet")
    if clusters:
        vectors.cluster_means().save(out / "means.parquet")
    for models in Models.sweep(sweep):
        bags.infer(models).cluster_means().save(out / f"means-{models.topics}-{models.alpha}.parquet")
