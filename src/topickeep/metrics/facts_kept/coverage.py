"""The steps, put together. This holds the models, and each cluster's facts once they have been asked for."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from topickeep.core.records import Cluster, Remark
from topickeep.metrics.facts_kept.aspects import focused
from topickeep.metrics.facts_kept.facts import SourceFacts
from topickeep.metrics.facts_kept.keeping import Keeping, judge
from topickeep.metrics.facts_kept.remarks import dropped
from topickeep.neural.entailment import Entailer
from topickeep.text.annotation.annotator import Annotator
from topickeep.text.prose import fresh_share
from topickeep.text.tokenized import Tokenized


class Coverage:
    def __init__(self, clusters: Sequence[Cluster], spacy_model: Path, entailer: Entailer) -> None:
        self.clusters = clusters
        self.entailer = entailer
        self.annotator = Annotator(spacy_model)
        if self.annotator.nlp.has_pipe("ner"):
            self.annotator.nlp.disable_pipe("ner")  # Clauses need no entities.
        self.known: dict[int, SourceFacts] = {}

    def measure(self, rows: Sequence[int], summaries: Sequence[str]) -> list[tuple[float | None, list[Remark]]]:
        """Each summary's score and the facts that it dropped. `rows` gives its place in `clusters`."""
        keepings = [Keeping(self.source_facts(row), summary) for row, summary in zip(rows, summaries, strict=True)]
        judge(keepings, self.entailer)
        results = []
        for row, summary, keeping in zip(rows, summaries, keepings, strict=True):
            credits = keeping.credits()
            remarks = dropped(keeping.facts, credits, self.clusters[row].documents)
            results.append((_score(keeping.sources, credits, summary), remarks))
        return results

    def source_facts(self, row: int) -> SourceFacts:
        if row not in self.known:
            cluster = self.clusters[row]
            sources = SourceFacts(cluster.documents, self.annotator)
            sources.facts = focused(sources.facts, cluster.aspects)
            self.known[row] = sources
        return self.known[row]


def _score(sources: SourceFacts, credits: Sequence[float], summary: str) -> float | None:
    """The weight kept, with `content_kept`'s discounts for a text that repeats itself or only lists keywords."""
    if not sources.facts:
        return None
    kept = np.dot([fact.weight for fact in sources.facts], credits)
    tokens = Tokenized.one_a_group([summary])
    discount = fresh_share(tokens)[0] * sources.function_words.variety(tokens, [0])[0]
    return min(float(kept * discount), 1.0)  # Rounding can take a sum of shares past 1.
