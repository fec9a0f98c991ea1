"""The clusters that the report's explorer shows: each system's worst, and an even sample of the rest."""

import json
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from topickeep.core.records import Cluster
from topickeep.text.keywords import Keywords
from topickeep.text.words import words
from topickeep.topics.vectors import TopicVectors

WORST, SAMPLE = 10, 60  # clusters
DOCUMENTS, CHARACTERS = 10, 6000  # of a cluster, and of a text
TOPICS, KEYWORDS = 4, 12


@dataclass(frozen=True)
class Explorer:
    clusters: dict[str, Cluster]
    summaries: dict[str, dict[str, str]]  # by system, then by cluster
    kl: pd.DataFrame  # clusters x systems
    content_kept: pd.DataFrame  # likewise
    missed: dict[tuple[str, str], str]  # by system and cluster, the source sentence that the summary lacks most
    keywords: Keywords
    source_topics: TopicVectors
    phi: NDArray[np.float32]  # words x topics
    word_numbers: dict[str, int]
    topic_labels: list[str]

    def contents(self, room: int) -> dict[str, Any]:
        """As many clusters as fit in about `room` bytes."""
        shown = []
        for cluster_id in self._most_telling_first():
            shown.append(self._describe(self.clusters[cluster_id]))
            room -= len(json.dumps(shown[-1]))
            if room < 0:
                break
        selection = (
            f"{len(shown):,} of {len(self.kl):,} clusters: each row's {WORST} worst by KL and {SAMPLE} spread evenly"
            f" over the dataset{', as far as the page has room' if room < 0 else ''}. At most {DOCUMENTS} sources are"
            f" shown, and {CHARACTERS:,} characters of each. A word is marked with its likeliest topic, if that is"
            " among the cluster's four largest."
        )
        shown_systems = {summary["system"] for cluster in shown for summary in cluster["summaries"]}
        systems = [system for system in self.kl if system in shown_systems]
        return {"selection": selection, "systems": systems, "clusters": shown}

    def _most_telling_first(self) -> list[str]:
        """Every system's worst cluster comes first, then every second worst, so that a full page is fair to all."""
        worst_by_system = [self.kl[system].dropna().nlargest(WORST).index.tolist() for system in self.kl]
        in_turns = [worst[place] for place in range(WORST) for worst in worst_by_system if place < len(worst)]
        sample = self.kl.index[np.linspace(0, len(self.kl) - 1, SAMPLE).astype(int)].tolist()
        return list(dict.fromkeys(in_turns + sample))

    def _describe(self, cluster: Cluster) -> dict[str, Any]:
        systems = self.kl.loc[cluster.id].dropna().index
        texts = [self.summaries[system][cluster.id] for system in systems]
        keyword_uses = self.keywords.counts(cluster.id, texts, KEYWORDS)
        documents = list(map(_cut, cluster.documents[:DOCUMENTS]))
        summaries = [
            {
                "system": system,
                "kl": self.kl[system][cluster.id],
                "content_kept": self.content_kept[system][cluster.id],
                "text": _cut(texts[place]),
                "missed": _cut(self.missed[system, cluster.id]),
                "kept": [uses[place] > 0 for uses in keyword_uses.values()],
            }
            for place, system in enumerate(systems)
        ]
        return {
            "id": cluster.id,
            "documents": documents,
            "summaries": summaries,
            "keywords": list(keyword_uses),
            "topics": self._topics(cluster.id, documents + texts),
        }

    def _topics(self, cluster_id: str, texts: list[str]) -> list[dict[str, Any]]:
        """The cluster's largest topics, each with the words that are more likely its own than any other's."""
        theta = self.source_topics.of(cluster_id)
        known_words = sorted(self.word_numbers.keys() & words(" ".join(texts)))
        likeliest_topics = (self.phi[[self.word_numbers[word] for word in known_words]] * theta).argmax(axis=1)
        return [
            {
                "name": f"{topic + 1} {self.topic_labels[topic]}",
                "weight": float(theta[topic]),
                "words": list(compress(known_words, likeliest_topics == topic)),
            }
            for topic in np.argsort(-theta)[:TOPICS]
        ]


def _cut(text: str) -> str:
    return text if len(text) <= CHARACTERS else f"{text[:CHARACTERS]} […]"
