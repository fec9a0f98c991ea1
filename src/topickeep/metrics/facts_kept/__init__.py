"""How much of the sources' important facts a summary keeps, from 0 to 1. It needs no reference."""

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from pydantic import Field

from topickeep.core.errors import InputError
from topickeep.metrics import Batch, Metric, Sources, Values
from topickeep.neural.hub import Download, NameOrFolder
from topickeep.text.language import ENGLISH, language

if TYPE_CHECKING:
    from topickeep.metrics.facts_kept.coverage import Coverage


class FactsKept(Metric):
    model: NameOrFolder = Field(
        "cross-encoder/nli-deberta-v3-xsmall",
        description="A Hugging Face model that tells entailment from contradiction, by name or folder. "
        "It needs the extra `neural`.",
    )
    revision: str = Field("main", description="The model's commit or tag.")

    title: ClassVar = "Facts kept"
    higher_is_better: ClassVar = True
    reads_references: ClassVar = False
    reads_other_clusters: ClassVar = False
    parsed: ClassVar = True
    gpu: ClassVar = True
    seconds_per_megabyte: ClassVar = 60.0
    mem_mb: ClassVar = 4000

    def step(self) -> Download | None:
        return Download(name=self.model, revision=self.revision) if isinstance(self.model, str) else None

    def score_all(self, batch: Batch) -> Values:
        if language() != ENGLISH:
            raise InputError(f"facts_kept works only in English, but the dataset is in '{language()}'.")
        results = batch.sources.once(self._coverage).measure(batch.rows, batch.summaries)
        for cluster, (_, remarks) in zip(batch.clusters, results, strict=True):
            batch.remarks[cluster.id] = remarks
        return [value for value, _ in results]

    def _coverage(self, sources: Sources) -> "Coverage":
        from topickeep.metrics.facts_kept.coverage import Coverage
        from topickeep.neural.entailment import CONTRADICTION, Entailer

        assert sources.spacy_model, "the metric is `parsed`"
        entailer = Entailer(sources.model or Path(self.model))
        if CONTRADICTION not in entailer.columns:
            raise InputError(f"facts_kept needs a model that has a label for contradiction, which {self.model} lacks.")
        return Coverage(sources.clusters, sources.spacy_model, entailer)

    def signature(self) -> str:
        return f"facts:clauses|salience:count-position|junk:ignored|model:{Path(self.model).name}@{self.revision}"
