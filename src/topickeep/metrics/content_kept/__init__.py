"""How much of the sources' important content a summary keeps, from 0 to 1. It needs no reference."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from topickeep.metrics import Batch, Metric, Values
from topickeep.text.language import language

if TYPE_CHECKING:
    from topickeep.metrics.content_kept.matching import Matching


class ContentKept(Metric):
    names: ClassVar = ("content_kept",)
    tokenized: ClassVar = True

    def score(self, batch: Batch, names: Sequence[str]) -> Values:
        from topickeep.metrics.content_kept.prose import fresh_share, function_word_variety

        matching, (own, sources, rows) = self.match(batch), batch.encoded
        batch.dropped += [(cluster.id, *lost) for cluster, lost in zip(batch.clusters, matching.dropped(), strict=True)]
        return {"content_kept": matching.kept() * fresh_share(own) * function_word_variety(own, sources, rows)}

    def match(self, batch: Batch) -> "Matching":
        from topickeep.metrics.content_kept.matching import Matching

        return Matching(*batch.encoded)

    def signature(self) -> str:
        return f"salience:count-position|stem:{language()}|length:geometric"
