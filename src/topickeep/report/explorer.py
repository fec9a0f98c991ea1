"""The clusters that the report's explorer shows: each system's worst, and an even sample of the rest."""

import json
from dataclasses import dataclass
from functools import cached_property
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
SHOWN_METRICS = "topics_kept", "kl", "content_kept"
MEANING_METRICS = "faithfulness", "facts_kept"  # shown, with their remarks, where a study has them
UNRELATED = "other_cluster"
REMARKS = 40  # of a summary by one metric


@dataclass(frozen=True)
class Explorer:
    clusters: dict[str, Cluster]
    summaries: dict[str, dict[str, str]]  # by system, then by cluster
    scores: dict[str, pd.DataFrame]  # clusters x systems, by metric
    missed: dict[tuple[str, str], str]  # by system and cluster, the source sentence that the summary lacks most
    remarks: pd.DataFrame
    keywords: Keywords
    source_topics: TopicVectors
    phi: NDArray[np.float32]  # words x topics
    word_numbers: dict[str, int]
    topic_labels: list[str]

    @cached_property
    def kept(self) -> pd.DataFrame:
        """`topics_kept`, of the summaries that have every score that is shown."""
        kept = self.scores["topics_kept"]
        for metric in SHOWN_METRICS:
            kept = kept.where(self.scores[metric].reindex_like(kept).notna())
        return kept.dropna(how="all")

    def contents(self, room: int) -> dict[str, Any]:
        """As many clusters as fit in about `room` bytes."""
        shown = []
        for cluster_id in self._most_telling_first():
            shown.append(self._describe(self.clusters[cluster_id]))
            room -= len(json.dumps(shown[-1]))
            if room < 0:
                break
        criteria = "topics kept" if self.scores["faithfulness"].empty else "topics kept and by faithfulness,"
        limit = ", as far as the page has room" if room < 0 else ""
        selection = (
            f"{len(shown):,} of {len(self.kept):,} clusters: each row's {WORST} worst by {criteria} and {SAMPLE}"
            f" spread evenly over the dataset{limit}. At most {DOCUMENTS} sources are shown, and {CHARACTERS:,}"
            " characters of each. A word is marked with its likeliest topic, if that is among the cluster's four"
            " largest."
        )
        shown_systems = {summary["system"] for cluster in shown for summary in cluster["summaries"]}
        systems = [system for system in self.kept if system in shown_systems]
        return {"selection": selection, "systems": systems, "clusters": shown}

    def _most_telling_first(self) -> list[str]:
        """Every system's worst cluster comes first, then every second worst, so that a full page is fair to all."""
        tables = [
            self.kept,
            self.scores["faithfulness"].reindex(self.kept.index).drop(columns=UNRELATED, errors="ignore"),
        ]
        worst_by_system = [
            table[system].dropna().nsmallest(WORST).index.tolist() for table in tables for system in table
        ]
        in_turns = [worst[place] for place in range(WORST) for worst in worst_by_system if place < len(worst)]
        sample = self.kept.index[np.linspace(0, len(self.kept) - 1, SAMPLE).astype(int)].tolist()
        return list(dict.fromkeys(in_turns + sample))

    def _describe(self, cluster: Cluster) -> dict[str, Any]:
        systems = self.kept.loc[cluster.id].dropna().index
        texts = [self.summaries[system][cluster.id] for system in systems]
        keyword_uses = self.keywords.counts(cluster.id, texts, KEYWORDS)
        documents = list(map(_cut, cluster.documents[:DOCUMENTS]))
        summaries = [
            {
                "system": system,
                **self._scores_of(system, cluster.id),
                "unsupported": self._remarks_on(system, cluster.id, "faithfulness"),
                "dropped_facts": self._remarks_on(system, cluster.id, "facts_kept"),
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

    def _scores_of(self, system: str, cluster_id: str) -> dict[str, float]:
        values = {metric: table[system].get(cluster_id) for metric, table in self.scores.items() if system in table}
        return {metric: value for metric, value in values.items() if pd.notna(value)}

    def _remarks_on(self, system: str, cluster_id: str, metric: str) -> list[dict[str, str]]:
        rows = self.remarks.iloc[self._remark_rows.get((system, cluster_id, metric), [])[:REMARKS]]
        return [{"text": _cut(row.text), "evidence": _cut(row.evidence)} for row in rows.itertuples()]

    @cached_property
    def _remark_rows(self) -> dict[tuple[str, str, str], NDArray[np.intp]]:
        return dict(self.remarks.groupby(["system", "id", "metric"]).indices)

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
