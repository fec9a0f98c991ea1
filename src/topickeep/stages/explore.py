"""The clusters that the report's explorer shows: each system's worst, and an even sample of the rest."""

import json
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from topickeep.core.records import Cluster
from topickeep.io import parquet
from topickeep.io.result_csv import read_csv
from topickeep.io.scores import of_metric, read_scores
from topickeep.text.keywords import Keywords
from topickeep.text.words import words
from topickeep.topics.models import Models
from topickeep.topics.vectors import TopicVectors
from topickeep.topics.vocabulary import load_vocabulary

WORST, SAMPLE, DOCUMENTS, CHARACTERS, TOPICS, KEYWORDS = 10, 60, 10, 6000, 4, 12


def run(
    out: Path,
    clusters: Path,
    summaries: dict[str, Path],
    scores: dict[str, Path],
    kept: dict[str, Path],
    model: Path,
    sources: Path,
    rivals: list[str],
    size: int,
) -> None:
    found = of_metric(read_scores({name: [folder] for name, folder in scores.items()}), "kl")
    kl = pd.DataFrame({name: found[name].means() for name in dict.fromkeys([*rivals, *found]) if name in found})
    by_id = {cluster.id: cluster for cluster in parquet.read_clusters(clusters)}
    texts, means = (
        {name: parquet.read_summaries(summaries[name]) for name in kl},
        TopicVectors.load(sources / "means.parquet"),
    )
    keywords = Keywords({key: " ".join(cluster.documents) for key, cluster in by_id.items()})
    phi, labels = Models.load(model / "models.npz").phi[0], read_csv(model / "topics.csv").label
    numbers = {word: number for number, word in enumerate(load_vocabulary(model))}

    content = of_metric(read_scores({name: [kept[name]] for name in kl}), "content_kept")
    content_kept = {name: score.means() for name, score in content.items()}
    dropped = {name: parquet.read(kept[name] / "dropped.parquet").to_pandas().set_index("id") for name in kl}

    def topics(cluster: str, shown: list[str]) -> list[dict[str, Any]]:
        """The cluster's largest topics, each with the words that are more likely its own than any other's."""
        theta = means.theta[means.ids.index(cluster), 0]
        known = sorted(numbers.keys() & words(" ".join(shown)))
        owners = (phi[[numbers[word] for word in known]] * theta).argmax(axis=1)
        return [
            {"name": f"{k + 1} {labels[k]}", "weight": float(theta[k]), "words": list(compress(known, owners == k))}
            for k in np.argsort(-theta)[:TOPICS]
        ]

    def described(cluster: Cluster) -> dict[str, Any]:
        own = {name: texts[name][cluster.id] for name in kl.loc[cluster.id].dropna().index}
        counts = keywords.counts(cluster.id, list(own.values()), KEYWORDS)
        documents = list(map(_cut, cluster.documents[:DOCUMENTS]))
        rows = [
            {
                "system": name,
                "kl": kl[name][cluster.id],
                "content_kept": content_kept[name][cluster.id],
                "text": _cut(text),
                "missed": _cut(dropped[name].sentence[cluster.id]),
                "kept": [used[n] > 0 for used in counts.values()],
            }
            for n, (name, text) in enumerate(own.items())
        ]
        shown = topics(cluster.id, documents + list(own.values()))
        return {"id": cluster.id, "documents": documents, "summaries": rows, "keywords": list(counts), "topics": shown}

    # Every system's worst cluster comes first, then every second worst, so that a full page is fair to all.
    worst = [kl[name].dropna().nlargest(WORST).index.tolist() for name in kl]
    sample = kl.index[np.linspace(0, len(kl) - 1, SAMPLE).astype(int)].tolist()
    chosen = []
    for key in dict.fromkeys([own[place] for place in range(WORST) for own in worst if place < len(own)] + sample):
        chosen.append(described(by_id[key]))
        if (size := size - len(json.dumps(chosen[-1]))) < 0:
            break
    selection = (
        f"{len(chosen):,} of {len(kl):,} clusters: each row's {WORST} worst by KL and {SAMPLE} spread evenly over the"
        f" dataset{', as far as the page has room' if size < 0 else ''}. At most {DOCUMENTS} sources are shown, and"
        f" {CHARACTERS:,} characters of each. A word is marked with its likeliest topic, if that is among the cluster's"
        " four largest."
    )
    shown = [name for name in kl if any(row["system"] == name for cluster in chosen for row in cluster["summaries"])]
    (out / "explorer.json").write_text(json.dumps({"selection": selection, "systems": shown, "clusters": chosen}))


def _cut(text: str) -> str:
    return text if len(text) <= CHARACTERS else f"{text[:CHARACTERS]} […]"
