"""The word-level heatmap's numbers, for gold and the best and worst system by KL, and its cluster's keywords."""

from pathlib import Path

import numpy as np
import pandas as pd

from topickeep.analysis.examples import panels, typical_cluster
from topickeep.analysis.runs import Rows, pooled
from topickeep.core.errors import InputError
from topickeep.io.clusters import read_clusters
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.io.scores import of_metric, read_each
from topickeep.io.summaries import read_summaries
from topickeep.stages import Outputs
from topickeep.text.keywords import Keywords
from topickeep.text.tokenized import Tokenized
from topickeep.topics.heatmap import word_distances
from topickeep.topics.models import Models, top_words
from topickeep.topics.vectors import TopicVectors
from topickeep.topics.vocabulary import load_vocabulary

WORDS, KEYWORDS = 10, 20
COLUMNS = ["system", "role", "id", "topic", "label", "source_weight", "summary_weight"]
COLUMNS += ["source_word", "summary_word", "distance"]


def run(
    output: Outputs,
    clusters: Path,
    tokens: Path,
    vocabulary: Path,
    models: Path,
    topics: Path,
    means: Path,
    summaries: list[Path],
    vectors: list[Path],
    scores: list[Path],
    systems: list[str],
    rows: Rows,
    rivals: list[str],
    cluster: str | None,
    topic: int | None,
) -> None:
    """A row of several runs is chosen by their mean, and shown by the first of them."""
    first_runs = {row: systems.index(next(iter(labels.values()))) for row, labels in rows.items()}
    kl_by_system = of_metric(pooled(read_each(systems, scores), rows), "kl")
    kl = pd.DataFrame({system: score.means() for system, score in kl_by_system.items()})  # clusters x systems
    roles = panels(kl, rivals)
    cluster = typical_cluster(kl[list(roles)]) if cluster is None else cluster
    if cluster not in kl.index:
        raise InputError(f"heatmap_cluster: the dataset has no scored cluster '{cluster}'.")
    source_theta = TopicVectors.load(means).of(cluster)
    if topic and topic > len(source_theta):
        raise InputError(f"heatmap_topic: there is no topic {topic}, since the model has {len(source_theta)}.")
    k = topic - 1 if topic else int(source_theta.argmax())

    weights = {("sources", "perfect"): source_theta[k]}
    for system, role in roles.items():
        system_vectors = TopicVectors.load(vectors[first_runs[system]])
        if cluster in system_vectors.ids:
            weights[system, role] = system_vectors.of(cluster)[k]

    phi = Models.load(models).phi[0]
    top = top_words(phi, WORDS)[k]
    known_words = load_vocabulary(vocabulary)
    words = [known_words[word] for word in top]
    about = cluster, k + 1, read_csv(topics).label[k], source_theta[k]
    cells = []
    for panel, weight in weights.items():
        distances = word_distances(source_theta[k], weight, phi[top, k])
        for (source_word, summary_word), distance in np.ndenumerate(distances):
            cells.append((*panel, *about, weight, words[source_word], words[summary_word], distance))
    write_csv(output.heatmap, cells, COLUMNS)
    keywords = _keywords(cluster, clusters, tokens, {row: summaries[place] for row, place in first_runs.items()})
    write_csv(output.keywords, keywords, ["system", "id", "word", "count"])


def _keywords(cluster_id: str, clusters: Path, tokens: Path, summaries: dict[str, Path]) -> list[tuple[object, ...]]:
    documents = {cluster.id: cluster.documents for cluster in read_clusters(clusters)}
    texts = {"sources": " ".join(documents[cluster_id])}
    for system, path in summaries.items():
        if (summary := read_summaries(path).get(cluster_id)) is not None:
            texts[system] = summary
    counts = Keywords(list(documents), Tokenized.load(tokens)).counts(cluster_id, list(texts.values()), KEYWORDS)
    return [(name, cluster_id, word, uses[place]) for place, name in enumerate(texts) for word, uses in counts.items()]
