"""The word-level heatmap's numbers, for gold and the best and worst system by KL, and its cluster's keywords."""

from pathlib import Path

import numpy as np
import pandas as pd

from topickeep.core.errors import InputError
from topickeep.io import parquet
from topickeep.io.result_csv import read_csv, write_csv
from topickeep.io.scores import of_metric, read_scores
from topickeep.text.keywords import Keywords
from topickeep.topics.heatmap import word_distances
from topickeep.topics.models import Models, top_words
from topickeep.topics.vectors import TopicVectors
from topickeep.topics.vocabulary import load_vocabulary

WORDS, KEYWORDS = 10, 20


def run(
    out: Path,
    clusters: Path,
    summaries: dict[str, Path],
    model: Path,
    sources: Path,
    systems: dict[str, Path],
    scores: dict[str, Path],
    rivals: list[str],
    cluster: str | None,
    topic: int | None,
) -> None:
    found = of_metric(read_scores({name: [folder] for name, folder in scores.items()}), "kl")
    kl = pd.DataFrame({name: score.means() for name, score in found.items()})
    roles = _panels(kl, rivals)
    cluster = _typical(kl[list(roles)]) if cluster is None else cluster
    if cluster not in kl.index:
        raise InputError(f"heatmap_cluster: the dataset has no scored cluster '{cluster}'.")
    means = TopicVectors.load(sources / "means.parquet")
    source = means.theta[means.ids.index(cluster), 0]
    if topic and topic > len(source):
        raise InputError(f"heatmap_topic: there is no topic {topic}, since the model has {len(source)}.")
    k = topic - 1 if topic else int(source.argmax())
    weights = {("sources", "perfect"): source[k]}
    for name, role in roles.items():
        vectors = TopicVectors.load(systems[name] / "theta.parquet")
        if cluster in vectors.ids:
            weights[name, role] = vectors.theta[vectors.ids.index(cluster), 0, k]
    phi = Models.load(model / "models.npz").phi[0]
    top, vocabulary = top_words(phi, WORDS)[k], load_vocabulary(model)
    about = {
        "id": cluster,
        "topic": k + 1,
        "label": read_csv(model / "topics.csv").label[k],
        "source_weight": source[k],
    }
    rows = [
        {"system": name, "role": role, **about, "summary_weight": weight}
        | {"source_word": vocabulary[top[q]], "summary_word": vocabulary[top[r]], "distance": distance}
        for (name, role), weight in weights.items()
        for (q, r), distance in np.ndenumerate(word_distances(source[k], weight, phi[top, k]))
    ]
    write_csv(out / "heatmap.csv", rows)
    write_csv(out / "keywords.csv", _keywords(clusters, summaries, cluster), ["system", "id", "word", "count"])


def _keywords(clusters: Path, summaries: dict[str, Path], cluster: str) -> list[tuple[str, str, str, int]]:
    sources = {each.id: " ".join(each.documents) for each in parquet.read_clusters(clusters)}
    found = {"sources": sources[cluster]} | {
        name: parquet.read_summaries(path).get(cluster) for name, path in summaries.items()
    }
    texts = {name: text for name, text in found.items() if text is not None}
    counts = Keywords(sources).counts(cluster, list(texts.values()), KEYWORDS)
    return [(name, cluster, word, used[place]) for place, name in enumerate(texts) for word, used in counts.items()]


def _panels(kl: pd.DataFrame, rivals: list[str]) -> dict[str, str]:
    ranked = kl[[name for name in rivals if name in kl] or ["lead", "random"]].mean().sort_values(kind="stable").index
    extremes = {ranked[0]: "lowest KL", ranked[-1]: "highest KL"} if len(ranked) > 1 else {ranked[0]: "only system"}
    roles = {"gold": "reference", **extremes, "other_cluster": "unrelated"}
    return {name: role for name, role in roles.items() if name in kl}


def _typical(kl: pd.DataFrame) -> str:
    """Of the clusters that the most panels share, the one where all of them are nearest to their median."""
    shared = kl[kl.count(axis=1) == kl.count(axis=1).max()]
    return str((shared.rank(pct=True) - 0.5).abs().mean(axis=1).idxmin())
