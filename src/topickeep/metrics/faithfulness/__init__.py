"""The share of a summary's claims that its sources support, from 0 to 1. It needs no reference."""

from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, ClassVar

from pydantic import Field

from topickeep.core.errors import InputError
from topickeep.metrics import Batch, Metric, Remark, Sources, Values
from topickeep.neural.hub import Download, NameOrFolder
from topickeep.text.language import ENGLISH, language

if TYPE_CHECKING:
    from topickeep.metrics.faithfulness.checking import Checker

DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
LEAST_SUPPORT = 0.5  # A claim with less is named as unsupported.


class Faithfulness(Metric):
    model: NameOrFolder = Field(
        DEFAULT_MODEL,
        description="A Hugging Face entailment model, by name or folder. The default reads only English. "
        "It needs the extra `neural`.",
    )
    revision: str = Field("main", description="The model's commit or tag.")

    title: ClassVar = "Faithfulness"
    higher_is_better: ClassVar = True
    reads_references: ClassVar = False
    reads_other_clusters: ClassVar = False
    gpu: ClassVar = True
    seconds_per_megabyte: ClassVar = 30.0  # About half a million tokens. It is an estimate for a V100, with a margin.
    mem_mb: ClassVar = 3000

    def step(self) -> Download | None:
        return Download(name=self.model, revision=self.revision) if isinstance(self.model, str) else None

    def check_language(self, code: str) -> None:
        if code != ENGLISH and self.model == DEFAULT_MODEL:
            raise InputError(
                f"faithfulness's default model reads only English, but the dataset is in '{code}'. "
                "Set its option `model` to an entailment model for that language."
            )

    def score_all(self, batch: Batch) -> Values:
        self.check_language(language())
        verdicts_by_summary = batch.sources.once(self._checker).check(batch.rows, batch.summaries)
        for cluster, verdicts in zip(batch.clusters, verdicts_by_summary, strict=True):
            unsupported = [verdict for verdict in verdicts if verdict.value < LEAST_SUPPORT]
            batch.remarks[cluster.id] = sorted(unsupported, key=lambda verdict: verdict.value)
        return [_share(verdicts) for verdicts in verdicts_by_summary]

    def _checker(self, sources: Sources) -> "Checker":
        from topickeep.metrics.faithfulness.checking import Checker

        return Checker(sources.tokens, sources.model or Path(self.model))

    def signature(self) -> str:
        return f"claims:sentences|evidence:90-220-350|model:{Path(self.model).name}@{self.revision}"


def _share(verdicts: list[Remark]) -> float:
    """A summary that claims nothing gets 0, so that a system gains nothing by failing to write one."""
    return fmean(verdict.value for verdict in verdicts) if verdicts else 0.0
