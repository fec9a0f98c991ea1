"""The clusters that the report's explorer shows: each system's worst, and an even sample of the rest."""

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from topickeep.core.records import Cluster
from topickeep.report.passages import Sentence, cut, shown_source, shown_summary
from topickeep.report.wording import clusters
from topickeep.text.junk import Junk
from topickeep.text.keywords import Keywords
from topickeep.text.tokenized import Tokenized
from topickeep.text.words import words
from topickeep.topics.vectors import TopicVectors

WORST, SAMPLE = 10, 100  # clusters
DOCUMENTS = 20  # of a cluster
FEWEST_JUNK_CHARACTERS = 20  # A shorter notice could turn up in a summary by chance.
TOPICS, KEYWORDS = 4, 12
LEAST_WEIGHT = 0.005  # of a topic in the legend
SHOWN_METRICS = "topics_kept", "kl", "content_kept"
OTHER_METRICS = "junk_rate", "words"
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
    sources: Tokenized
    junk: Junk
    flags: dict[tuple[str, int], str]  # by cluster and document number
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
            room -= len(json.dumps(shown[-1], ensure_ascii=False).encode())
            if room < 0:
                break
        shown_ids = {cluster["id"] for cluster in shown}
        shown_systems = {summary["system"] for cluster in shown for summary in cluster["summaries"]}
        return {
            "selection": self._selection(len(shown), is_full=room < 0),
            "systems": [system for system in self.kept if system in shown_systems],
            "clusters": shown,
            "leftOut": [cluster_id for cluster_id in self.clusters if cluster_id not in shown_ids],
        }

    def _selection(self, count: int, is_full: bool) -> str:
        if count == len(self.clusters):
            return f"The page holds all of the dataset's {clusters(count)}."
        text = f"The page holds {count:,} of the dataset's {clusters(len(self.clusters))}"
        if count < len(self.kept):
            criteria = "Topics kept" if self.scores["faithfulness"].empty else "Topics kept and by faithfulness"
            limit = ", as far as it has room" if is_full else ""
            text += f": each row's {WORST} worst by {criteria}, and {SAMPLE} spread evenly{limit}"
        if unscored := len(self.clusters) - len(self.kept):
            text += f". It leaves out {clusters(unscored)} with no score, as when every source is junk"
        return f"{text}. summaries.parquet has every summary."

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
        places = np.linspace(0, len(self.kept) - 1, min(SAMPLE, len(self.kept))).round().astype(int)
        sample = self.kept.index[places].tolist()
        return list(dict.fromkeys(in_turns + sample))

    def _describe(self, cluster: Cluster) -> dict[str, Any]:
        systems = self.kept.loc[cluster.id].dropna().index
        texts = [self.summaries[system][cluster.id] for system in systems]
        keyword_uses = self._keywords.counts(cluster.id, texts, KEYWORDS)
        sentences = self._sentences(cluster.id)  # by document
        junk = [text for text, is_junk in chain(*sentences) if is_junk and len(text) >= FEWEST_JUNK_CHARACTERS]
        documents = [
            shown_source(text, sentences[place]) | {"flag": self.flags.get((cluster.id, place + 1), "")}
            for place, text in enumerate(cluster.documents[:DOCUMENTS])
        ]
        summaries = [
            {
                "system": system,
                "scores": self._scores_of(system, cluster.id),
                "unsupported": self._remarks_on(system, cluster.id, "faithfulness"),
                "droppedFacts": self._remarks_on(system, cluster.id, "facts_kept"),
                **shown_summary(texts[place], junk),
                "missed": cut(self.missed[system, cluster.id]),
                "kept": [uses[place] > 0 for uses in keyword_uses.values()],
            }
            for place, system in enumerate(systems)
        ]
        return {
            "id": cluster.id,
            "documents": documents,
            "documentCount": len(cluster.documents),
            "isFlagged": any((cluster.id, place + 1) in self.flags for place in range(len(cluster.documents))),
            "summaries": summaries,
            "keywords": list(keyword_uses),
            "topics": self._topics(cluster.id, ["".join(shown["parts"]) for shown in documents + summaries]),
        }

    @cached_property
    def _keywords(self) -> Keywords:
        return Keywords(list(self.clusters), self.sources)

    def _sentences(self, cluster_id: str) -> list[list[Sentence]]:
        row = self._keywords.rows[cluster_id]
        first, last = self.sources.group_starts[row : row + 2]  # in documents
        return [
            list(zip(self.sources.sentences[start:stop], self.junk.sentences[start:stop].tolist(), strict=True))
            for start, stop in pairwise(self.sources.text_starts[first : last + 1])
        ]

    def _scores_of(self, system: str, cluster_id: str) -> dict[str, float]:
        values = {
            metric: by_system.get(system, {}).get(cluster_id, np.nan) for metric, by_system in self._values.items()
        }
        return {metric: round(value, 4) for metric, value in values.items() if pd.notna(value)}

    @cached_property
    def _values(self) -> dict[str, dict[str, dict[str, float]]]:
        """By metric, system and cluster. Looking a value up here is many times quicker than in a DataFrame."""
        return {metric: table.to_dict() for metric, table in self.scores.items()}

    def _remarks_on(self, system: str, cluster_id: str, metric: str) -> list[dict[str, str]]:
        places = self._remark_rows.get((system, cluster_id, metric))
        if places is None:
            return []
        rows = self.remarks.iloc[places[:REMARKS]]
        return [{"text": cut(row.text), "evidence": cut(row.evidence)} for row in rows.itertuples()]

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
            if theta[topic] >= LEAST_WEIGHT
        ]
