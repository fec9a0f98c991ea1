"""A summary's length."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from topickeep.metrics import Batch, Metric, Values
from topickeep.text.budget import count_words


class Length(Metric):
    names: ClassVar = ("words",)

    def score(self, batch: Batch, names: Sequence[str]) -> Values:
        lengths = batch.encoded[0].lengths() if batch.dataset else list(map(count_words, batch.summaries))
        return {"words": np.array(lengths, float)}

    def signature(self) -> str:
        return "words:spaced|punctuation:no|clitics:no"
