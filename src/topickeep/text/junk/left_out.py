"""The sentences that a summarizer leaves out, found once for a dataset so that no summary depends on its shard."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self

import numpy as np

from topickeep.core.records import Cluster
from topickeep.text.junk.detector import Junk, find_junk
from topickeep.text.junk.prefixes import without_prefixes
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
        return cls.among(clusters, sources, find_junk(sources))

    @classmethod
    def among(cls, clusters: Sequence[Cluster], sources: Tokenized, junk: Junk) -> Self:
        """For a caller that has already tokenized the clusters' documents and found their junk."""
        as_quoted = [
            sentence for cluster in clusters for text in cluster.documents for sentence in without_prefixes(text)
        ]
        is_unfit = unfit_for_summary(sources, junk, as_quoted)  # (the sentences of all clusters,)
        starts = sources.group_sentences
        places = {}
        for cluster, start, stop in zip(clusters, starts[:-1], starts[1:], strict=True):
            if is_unfit[start:stop].any():
                places[cluster.id] = np.flatnonzero(is_unfit[start:stop]).tolist()
        return cls(places)

    def documents(self, cluster: Cluster) -> list[str]:
        """The cluster's documents without those sentences and without prefixes. One with nothing left is gone."""
        documents = []
        for text, sentences in zip(cluster.documents, self.sentences(cluster), strict=True):
            is_untouched = sentences == split_sentences(text)
            documents.append(text if is_untouched else "\n\n".join(filter(None, sentences)))
        return list(filter(None, documents))

    def sentences(self, cluster: Cluster) -> list[list[str]]:
        """Each document's sentences as a summary may quote them. One that is left out is the empty string."""
        unfit_places = set(self.places.get(cluster.id, []))
        places = count()
        documents = []
        for text in cluster.documents:
            documents.append(["" if next(places) in unfit_places else sentence for sentence in without_prefixes(text)])
        return documents

    def save(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps(self.places))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(json.loads((folder / FILE).read_bytes()))
