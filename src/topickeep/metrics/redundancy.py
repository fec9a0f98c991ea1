"""How much of an update summary the reader has already seen."""

from typing import TYPE_CHECKING, ClassVar

from topickeep.metrics import Batch, Metric, Sources, Values
from topickeep.text.sentences import split_lines

if TYPE_CHECKING:
    from topickeep.metrics.copying.word_pairs import WordPairs


class Redundancy(Metric):
    title: ClassVar = "Redundancy"
    higher_is_better: ClassVar = False
    needs: ClassVar = "earlier_documents"
    reads_references: ClassVar = False
    seconds_per_megabyte: ClassVar = 0.03
    mem_mb: ClassVar = 0
    batch: ClassVar = None

    def score_all(self, batch: Batch) -> Values:
        from topickeep.text.tokenized import Tokenized

        seen = batch.sources.once(_earlier_pairs)
        return seen.share_known(Tokenized.one_a_group(batch.summaries, split_lines, seen.vocabulary), batch.rows)

    def signature(self) -> str:
        return "bigrams:in-earlier-documents|case:lower|stem:no"


def _earlier_pairs(sources: Sources) -> "WordPairs":
    from topickeep.metrics.copying.word_pairs import WordPairs
    from topickeep.text.tokenized import Tokenized

    return WordPairs(Tokenized.of([cluster.earlier_documents for cluster in sources.clusters]))
