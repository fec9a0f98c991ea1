"""BERTScore (Zhang et al. 2020): how well a summary's tokens and a reference's match, in an encoder's eyes."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal

from pydantic import Field, PositiveInt

from topickeep.core.errors import InputError
from topickeep.core.plugins import UserPath
from topickeep.core.progress import log
from topickeep.metrics import Batch, Measure, Metric, Sources, Values
from topickeep.neural.hub import Download, NameOrFolder
from topickeep.store.digests import digest
from topickeep.text.language import ENGLISH, language

if TYPE_CHECKING:
    from topickeep.metrics.bertscore.matching import Matcher

ENGLISH_MODEL = "FacebookAI/roberta-large"
# The layer that the bert-score package takes from each of the models in common use.
LAYERS = {
    "roberta-large": 17,
    "roberta-base": 10,
    "distilroberta-base": 5,
    "bert-base-uncased": 9,
    "bert-large-uncased": 18,
    "distilbert-base-uncased": 5,
    "bert-base-multilingual-cased": 9,
    "bert-base-chinese": 8,
    "xlm-roberta-base": 9,
    "xlm-roberta-large": 17,
    "deberta-large-mnli": 18,
    "deberta-xlarge-mnli": 40,
    "bart-large-mnli": 11,
    "scibert_scivocab_uncased": 8,
}


class BertScore(Metric):
    model: NameOrFolder = Field(ENGLISH_MODEL, description="An encoder on the Hugging Face hub, or a folder.")
    revision: str = Field("main", description="Its commit or tag.")
    layer: PositiveInt | None = Field(
        None, description="The layer whose output is compared. By default, the bert-score package's for that model."
    )
    idf: bool = Field(False, description="Weigh each token by its rarity among the dataset's references.")
    baseline: UserPath | None = Field(
        None, description="The bert-score package's file of baselines for that model, by which to rescale."
    )
    prefix_space: bool = Field(
        True, description="For RoBERTa's kind of tokenizer. bert-score adds it under transformers 4, and not under 5."
    )
    precision: Literal["float32", "auto"] = Field(
        "float32", description="`auto` takes 16 bits where the device is faster with them, and changes the last digits."
    )

    needs: ClassVar = "references"
    gpu: ClassVar = True
    seconds_per_megabyte: ClassVar = 5.0
    mem_mb: ClassVar = 3500
    batch: ClassVar = 64

    @property
    def reads_other_clusters(self) -> bool:  # type: ignore[override]
        return self.idf

    @classmethod
    def name(cls) -> str:
        return "bertscore"

    @classmethod
    def measures(cls) -> dict[str, Measure]:
        return {
            "bertscore": Measure("BERTScore", higher_is_better=True),
            "bertscore_precision": Measure("BERTScore precision", higher_is_better=True),
            "bertscore_recall": Measure("BERTScore recall", higher_is_better=True),
        }

    def step(self) -> Download | None:
        self.chosen_layer()  # If it is unknown, that is said before the download.
        return Download(name=self.model, revision=self.revision) if isinstance(self.model, str) else None

    def chosen_layer(self) -> int:
        layer = self.layer or LAYERS.get(Path(self.model).name)
        if layer is None:
            raise InputError(f"bertscore: set `layer`, since no usual one is known for {self.model}.")
        return layer

    def score_all(self, batch: Batch) -> Mapping[str, Values]:
        references = [cluster.references for cluster in batch.clusters]
        precision, recall, f = batch.sources.once(self._matcher).score(batch.summaries, references).T
        return {"bertscore": f, "bertscore_precision": precision, "bertscore_recall": recall}

    def signature(self) -> str:
        settings = {
            "model": Path(self.model).name,
            "layer": self.chosen_layer(),
            "idf": "yes" if self.idf else "no",
            "baseline": digest(self.baseline)[:8] if self.baseline else "none",
            "prefix-space": "yes" if self.prefix_space else "no",
            "precision": self.precision,
        }
        return "|".join(["metric:bertscore", *(f"{name}:{value}" for name, value in settings.items())])

    def _matcher(self, sources: Sources) -> "Matcher":
        from topickeep.metrics.bertscore.embedding import Embedder
        from topickeep.metrics.bertscore.matching import Matcher, read_baseline

        if self.model == ENGLISH_MODEL and language() != ENGLISH:
            log.warning("bertscore's default model knows only English. Set `model: bert-base-multilingual-cased`.")
        layer = self.chosen_layer()
        baseline = read_baseline(self.baseline, layer) if self.baseline else None
        folder = self.model if isinstance(self.model, Path) else sources.model
        assert folder, "a download comes first"
        embedder = Embedder(folder, layer, self.prefix_space, exact=self.precision == "float32")
        all_references = [text for cluster in sources.clusters for text in cluster.references]
        return Matcher(embedder, all_references if self.idf else None, baseline)
