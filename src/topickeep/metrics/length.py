"""A summary's length."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from topickeep.metrics import Batch, Metric, Values
from topickeep.text.budget import count_words


class Length(Metric):
    names: ClassVar = ("words",)

    def score(self, batch: Batch, names: Sequence[str]) -> Values:
        return {"words": np.array([count_words(summary) for summary in batch.summaries], float)}

    def signature(self) -> str:
        return "words:spaced|punctuation:no|clitics:no"
