"""What keeper learns from the sources themselves: its own topic models, and which documents are boilerplate."""

import contextlib
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from topickeep.core.errors import InputError
from topickeep.core.progress import track
from topickeep.core.records import Cluster
from topickeep.summarizers.keeper.features import Floats
from topickeep.text.screening import boilerplate
from topickeep.topics.engines import cvb0
from topickeep.topics.vocabulary import learn

FIRST_SEED = 2**32  # a study's seeds must be lower, so no study can grade keeper with a model of keeper's
ALPHA = 0.1
# K, eta and sweeps. The mixture is meant to hold under any topic model, so these differ as widely as users' do.
SETTINGS = [(k, 0.1, 20) for k in (9, 12, 13, 16, 19, 23, 27, 32)] + [
    (k, 0.01, 10) for k in (11, 14, 16, 16, 21, 26, 31, 32)
]
MOST_CHARACTERS = 20_000_000  # fitted on; more would change the topics little


@dataclass(frozen=True)
class Survey:
    junk: dict[str, list[int]]  # the places of boilerplate documents, by cluster
    vocabulary: list[str]
    models: list[Floats]  # P(word | topic)

    @classmethod
    def of(cls, clusters: Sequence[Cluster]) -> Self:
        places = [(cluster.id, place) for cluster in clusters for place in range(len(cluster.documents))]
        texts, junk = [text for cluster in clusters for text in cluster.documents], dict[str, list[int]]()
        for number in np.flatnonzero(boilerplate([cluster.documents for cluster in clusters])) if texts else []:
            junk.setdefault(places[number][0], []).append(places[number][1])
        with contextlib.suppress(InputError):  # too few words for any topic
            corpus = learn(texts[:: math.ceil(sum(map(len, texts)) / MOST_CHARACTERS) or 1]) if texts else None
            if corpus:
                counts, numbered = corpus.counts(), track(enumerate(SETTINGS, FIRST_SEED), len(SETTINGS), "models")
                models = [cvb0.fit(counts, k, ALPHA, eta, seed, sweeps) for seed, (k, eta, sweeps) in numbered]
                return cls(junk, corpus.vocabulary, models)
        return cls(junk, [], [])

    def documents(self, cluster: Cluster) -> list[str]:
        junk = self.junk.get(cluster.id, [])
        return [text for place, text in enumerate(cluster.documents) if place not in junk] or cluster.documents

    def save(self, folder: Path) -> None:
        (folder / "survey.json").write_text(json.dumps([self.junk, self.vocabulary]))
        np.savez(folder / "models.npz", *self.models)

    @classmethod
    def load(cls, folder: Path) -> Self:
        junk, vocabulary = json.loads((folder / "survey.json").read_text())
        with np.load(folder / "models.npz") as arrays:
            return cls(junk, vocabulary, list(arrays.values()))
