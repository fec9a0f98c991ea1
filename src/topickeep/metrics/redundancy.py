"""How much of an update summary the reader has already seen."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from topickeep.metrics import Batch, Metric, Values
from topickeep.metrics.copying import copy_rate
from topickeep.text.sentences import split_lines


class Redundancy(Metric):
    names: ClassVar = ("redundancy",)
    needs: ClassVar = "earlier_documents"

    def score(self, batch: Batch, names: Sequence[str]) -> Values:
        from topickeep.text.tokenized import Tokenized

        earlier = Tokenized.of([cluster.earlier_documents for cluster in batch.clusters], lambda text: [text])
        own = Tokenized.of([[summary] for summary in batch.summaries], split_lines, earlier.vocabulary)
        return {"redundancy": copy_rate(own, earlier, np.arange(len(batch.summaries)))}

    def signature(self) -> str:
        return "bigrams:in-earlier-documents|case:lower|stem:no"
