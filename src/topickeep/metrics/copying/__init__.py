"""How much of a summary is copied, and from which documents."""

from typing import ClassVar

from topickeep.metrics import Batch, Measure, Metric, Values

COVERAGE = ("covers_first", "covers_second", "covers_later")


class Copying(Metric):
    reads_references: ClassVar = False
    seconds_per_megabyte: ClassVar = 0.03
    mem_mb: ClassVar = 0
    batch: ClassVar = None

    @classmethod
    def measures(cls) -> dict[str, Measure]:
        return {
            "copy_rate": Measure("Copied", None),
            "covers_first": Measure("First document covered", None),
            "covers_second": Measure("Second document covered", None),
            "covers_later": Measure("Later documents covered", None),
        }

    def score_all(self, batch: Batch) -> dict[str, Values]:
        from topickeep.metrics.copying.coverage import Coverage
        from topickeep.metrics.copying.word_pairs import WordPairs

        values: dict[str, Values] = {}
        if "copy_rate" in batch.names:
            values["copy_rate"] = batch.sources.once(WordPairs.of_documents).share_known(batch.tokens, batch.rows)
        if set(COVERAGE) & set(batch.names):
            shares = batch.sources.once(Coverage).shares(batch.tokens, batch.rows)
            values.update(zip(COVERAGE, shares, strict=True))
        return values

    def signature(self) -> str:
        return "copy:bigrams|covers:own-content-words|case:lower|stem:no"
