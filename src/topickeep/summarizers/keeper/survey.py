"""What keeper learns from the sources themselves: its own topic models, and which sentences are junk."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from topickeep.core.errors import InputError
from topickeep.core.progress import track
from topickeep.core.records import Cluster
from topickeep.summarizers.keeper.grams import Floats
from topickeep.text.junk import find_junk, holds_furniture
from topickeep.text.sentences import split_sentences
from topickeep.text.tokenized import Tokenized
from topickeep.topics.engines import cvb0
from topickeep.topics.vocabulary import learn


class Setting(NamedTuple):
    """How one of the topic models is fitted."""

    topics: int
    eta: float
    sweeps: int


# The mixture is meant to hold under any topic model, so these settings differ as widely as users' do.
SETTINGS = [
    *(Setting(topics, eta=0.1, sweeps=20) for topics in (9, 12, 13, 16, 19, 23, 27, 32)),
    *(Setting(topics, eta=0.01, sweeps=10) for topics in (11, 14, 16, 16, 21, 26, 31, 32)),
]
ALPHA = 0.1
FIRST_SEED = 2**32  # A study's seeds must be lower, so no study can grade keeper with one of keeper's own models.
MOST_CHARACTERS = 20_000_000  # The models are fitted on about so many at most. More would change the topics little.


@dataclass(frozen=True)
class Survey:
    junk: dict[str, list[int]]  # by a cluster's id, the places of the sentences to leave out, counted through it
    vocabulary: list[str]
    models: list[Floats]  # P(word | topic) as (words, topics), for each of SETTINGS; none if there are too few words

    @classmethod
    def of(cls, clusters: Sequence[Cluster]) -> Self:
        texts = [text for cluster in clusters for text in cluster.documents]
        if not texts:
            return cls(junk={}, vocabulary=[], models=[])
        junk = _left_out(clusters)

        stride = max(math.ceil(sum(map(len, texts)) / MOST_CHARACTERS), 1)
        try:
            corpus = learn(Tokenized.one_a_group(texts[::stride]))
        except InputError:  # There are too few words for any topic.
            return cls(junk, vocabulary=[], models=[])

        counts = corpus.counts()  # (texts, words)
        models = []
        for seed, setting in track(enumerate(SETTINGS, FIRST_SEED), len(SETTINGS), "models"):
            models.append(cvb0.fit(counts, setting.topics, ALPHA, setting.eta, seed, setting.sweeps))
        return cls(junk, corpus.vocabulary, models)

    def documents(self, cluster: Cluster) -> list[str]:
        """The cluster's documents without their junk, or as they are if nothing else would be left."""
        junk_places = set(self.junk.get(cluster.id, []))
        places = count()
        documents = []
        for text in cluster.documents:
            sentences = split_sentences(text)
            kept = [sentence for sentence in sentences if next(places) not in junk_places]
            documents.append(text if kept == sentences else "\n\n".join(kept))
        return list(filter(None, documents))

    def save(self, folder: Path) -> None:
        (folder / "survey.json").write_text(json.dumps([self.junk, self.vocabulary]))
        np.savez(folder / "models.npz", *self.models)

    @classmethod
    def load(cls, folder: Path) -> Self:
        junk, vocabulary = json.loads((folder / "survey.json").read_text())
        with np.load(folder / "models.npz") as arrays:
            return cls(junk, vocabulary, list(arrays.values()))


def _left_out(clusters: Sequence[Cluster]) -> dict[str, list[int]]:
    sources = Tokenized.of([cluster.documents for cluster in clusters], split_sentences)
    # A sentence that furniture has run into is no junk to a measure, but it would spoil a summary.
    is_left_out = find_junk(sources).sentences | holds_furniture(sources)  # (the sentences of all clusters,)
    by_cluster = np.split(is_left_out, sources.group_sentences[1:-1])
    return {
        cluster.id: np.flatnonzero(mask).tolist()
        for cluster, mask in zip(clusters, by_cluster, strict=True)
        if mask.any() and not mask.all()
    }
