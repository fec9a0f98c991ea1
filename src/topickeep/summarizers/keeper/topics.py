"""keeper's own topic models, and what the search needs to work out the `topics_kept` of any choice of passages.

A text's topic profile is the mean of its words' profiles. So every product of two profiles that the score needs is a
sum of products between single passages, and those are worked out once for a cluster.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from topickeep.core.errors import InputError
from topickeep.summarizers.keeper.grams import Floats
from topickeep.summarizers.keeper.search import Topics
from topickeep.text.content import Content
from topickeep.text.ragged import owners
from topickeep.text.tokenized import Tokenized
from topickeep.text.words import words
from topickeep.topics.kept.model import KeptModel
from topickeep.topics.kept.profiles import NO_ROW, SAMPLE_WORDS, WordRows
from topickeep.topics.kept.scoring import TopicsKept
from topickeep.topics.vocabulary import numbered

FIRST_SEED = 2**32  # A study's seeds must be lower, so no study can grade keeper with one of keeper's own models.
SEEDS = range(FIRST_SEED, FIRST_SEED + 8)
MOST_WORDS = 3_000_000  # The models are fitted on about so many at most. More would change the topics little.
NAMES_FILE, ARRAYS_FILE = "topics.json", "topics.npz"


@dataclass(frozen=True)
class TopicModels:
    """The models stand side by side, as one model of all their topics."""

    ids: list[str]
    vocabulary: list[str]
    word_profiles: Floats  # (words + 1, models x topics)
    source_profiles: Floats  # (clusters, models x topics)
    source_variances: Floats  # (clusters,)

    @classmethod
    def fit(cls, ids: list[str], content: Content) -> Self:
        try:
            model = KeptModel.fit(_sample(content.sources), list(SEEDS), min_texts=None)
        except InputError:  # There are too few words for any topic.
            zeros = np.zeros((len(ids) + 1, 1), np.float32)
            return cls(ids, [], word_profiles=zeros[:1], source_profiles=zeros[1:], source_variances=zeros[1:, 0])
        metric = TopicsKept(ids, content, model)
        word_profiles = np.hstack(list(metric.word_profiles))
        source_profiles = metric.source_means.reshape(len(ids), -1)
        return cls(ids, model.vocabulary, word_profiles, source_profiles, metric.variances.sum(axis=1))

    def save(self, folder: Path) -> None:
        (folder / NAMES_FILE).write_text(json.dumps([self.ids, self.vocabulary]))
        np.savez(folder / ARRAYS_FILE, self.word_profiles, self.source_profiles, self.source_variances)

    @classmethod
    def load(cls, folder: Path) -> Self:
        ids, vocabulary = json.loads((folder / NAMES_FILE).read_bytes())
        with np.load(folder / ARRAYS_FILE) as arrays:
            return cls(ids, vocabulary, *arrays.values())

    def products(self, cluster_id: str, passages: Sequence[str]) -> Topics:
        cluster = self._cluster_rows[cluster_id]
        source_profile = self.source_profiles[cluster]
        rows_by_passage = [self._content_rows(text) for text in passages]
        vectors = np.array([self.word_profiles[rows].sum(axis=0) for rows in rows_by_passage])
        return Topics(
            sizes=np.array([len(rows) for rows in rows_by_passage]),
            with_passages=vectors @ vectors.T,
            with_sources=vectors @ source_profile,
            source_square=float(source_profile @ source_profile),
            sampling_noise=float(self.source_variances[cluster]) / SAMPLE_WORDS,
        )

    def _content_rows(self, text: str) -> list[int]:
        rows = map(self._word_rows.__getitem__, words(text))
        return [row for row in rows if row != NO_ROW]

    @cached_property
    def _word_rows(self) -> WordRows:
        return WordRows(self.vocabulary)

    @cached_property
    def _cluster_rows(self) -> dict[str, int]:
        return numbered(self.ids)


def _sample(sources: Tokenized) -> Tokenized:
    """Only every so many clusters of a large corpus."""
    stride = max(math.ceil(len(sources.tokens) / MOST_WORDS), 1)
    return sources.with_sentences(owners(sources.group_sentences) % stride == 0)
