"""A summary's length."""

from typing import ClassVar

from topickeep.metrics import Batch, Metric, Values
from topickeep.text.budget import count_words


class Words(Metric):
    title: ClassVar = "Words"
    higher_is_better: ClassVar = None
    reads_references: ClassVar = False
    seconds_per_megabyte: ClassVar = 0.02
    mem_mb: ClassVar = 0
    batch: ClassVar = None

    def score_all(self, batch: Batch) -> Values:
        return map(count_words, batch.summaries)

    def signature(self) -> str:
        return "words:spaced|punctuation:no|clitics:no"
