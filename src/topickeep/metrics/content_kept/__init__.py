"""How much of the sources' important content a summary keeps, from 0 to 1. It needs no reference."""

from typing import TYPE_CHECKING, ClassVar

from topickeep.metrics import Batch, Metric, Sources, Values
from topickeep.text.language import language

if TYPE_CHECKING:
    from topickeep.metrics.content_kept.matching import Matching
    from topickeep.text.prose import FunctionWords


class ContentKept(Metric):
    title: ClassVar = "Content kept"
    higher_is_better: ClassVar = True
    reads_references: ClassVar = False
    seconds_per_megabyte: ClassVar[float] = 0.05
    mem_mb: ClassVar[int] = 0
    batch: ClassVar[int | None] = None

    @classmethod
    def name(cls) -> str:
        return "content_kept"

    def score_all(self, batch: Batch) -> Values:
        from topickeep.text.prose import fresh_share

        matching = self.match(batch)
        batch.dropped.update(zip((cluster.id for cluster in batch.clusters), matching.dropped(), strict=True))
        variety = batch.sources.once(function_words).variety(batch.tokens, batch.rows)
        return matching.kept() * fresh_share(batch.tokens) * variety

    def match(self, batch: Batch) -> "Matching":
        from topickeep.metrics.content_kept.importance import Importance
        from topickeep.metrics.content_kept.matching import Matching

        return Matching(batch.sources.once(Importance.of), batch.tokens, batch.rows)

    def signature(self) -> str:
        return f"salience:count-position|stem:{language()}|length:geometric|junk:ignored"


def function_words(sources: Sources) -> "FunctionWords":
    from topickeep.text.prose import FunctionWords

    return FunctionWords(sources.content.sources)
