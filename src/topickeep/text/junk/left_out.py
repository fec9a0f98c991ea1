"""The sentences that a summarizer leaves out, found once for a dataset so that no summary depends on its shard."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self

import numpy as np

from topickeep.core.records import Cluster
from topickeep.text.junk.detector import find_junk
from topickeep.text.junk.unfit import unfit_for_summary
from topickeep.text.sentences import split_sentences
from topickeep.text.tokenized import Tokenized

FILE = "left_out.json"


@dataclass(frozen=True)
class LeftOut:
    places: dict[str, list[int]]  # by a cluster's id, the places of its unfit sentences, counted through the cluster

    @classmethod
    def of(cls, clusters: Sequence[Cluster]) -> Self:
        sources = Tokenized.of([cluster.documents for cluster in clusters], split_sentences)
        is_unfit = unfit_for_summary(sources, find_junk(sources))  # (the sentences of all clusters,)
        starts = sources.group_sentences
        places = {}
        for cluster, start, stop in zip(clusters, starts[:-1], starts[1:], strict=True):
            if is_unfit[start:stop].any():
                places[cluster.id] = np.flatnonzero(is_unfit[start:stop]).tolist()
        return cls(places)

    def documents(self, cluster: Cluster) -> list[str]:
        """The cluster's documents without those sentences. A document that has no other is gone."""
        unfit_places = set(self.places.get(cluster.id, []))
        places = count()
        documents = []
        for text in cluster.documents:
            sentences = split_sentences(text)
            kept = [sentence for sentence in sentences if next(places) not in unfit_places]
            documents.append(text if kept == sentences else "\n\n".join(kept))
        return list(filter(None, documents))

    def save(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps(self.places))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(json.loads((folder / FILE).read_bytes()))
