"""How many words a summary has, how many of them are copied, and from which documents."""

from typing import ClassVar

from topickeep.metrics import Batch, Measure, Metric, Values
from topickeep.text.budget import count_words

COVERAGE = ("covers_first", "covers_second", "covers_later")


class Copying(Metric):
    reads_references: ClassVar = False
    seconds_per_megabyte: ClassVar = 0.06
    mem_mb: ClassVar = 0
    batch: ClassVar = None

    @classmethod
    def measures(cls) -> dict[str, Measure]:
        return {
            "words": Measure("Words", None),
            "copy_rate": Measure("Copied", None),
            "covers_first": Measure("First document covered", None),
            "covers_second": Measure("Second document covered", None),
            "covers_later": Measure("Later documents covered", None),
            "first_lean": Measure("Lean to the first document", None),
            "redundancy": Measure("Redundancy", higher_is_better=False),
        }

    def score_all(self, batch: Batch) -> dict[str, Values]:
        values: dict[str, Values] = {}
        if "words" in batch.names:
            values["words"] = map(count_words, batch.summaries)
        if set(batch.names) != {"words"}:  # Counting words alone needs no tokens, nor the libraries for them.
            values |= self._from_tokens(batch)
        return values

    def _from_tokens(self, batch: Batch) -> dict[str, Values]:
        from topickeep.metrics.copying.coverage import Coverage
        from topickeep.metrics.copying.lean import Lean
        from topickeep.metrics.copying.redundancy import redundancy
        from topickeep.metrics.copying.word_pairs import WordPairs

        values: dict[str, Values] = {}
        if "copy_rate" in batch.names:
            values["copy_rate"] = batch.sources.once(WordPairs.of_documents).share_known(batch.tokens, batch.rows)
        if set(COVERAGE) & set(batch.names):
            shares = batch.sources.once(Coverage).shares(batch.tokens, batch.rows)
            values.update(zip(COVERAGE, shares, strict=True))
        if "first_lean" in batch.names:
            values["first_lean"] = batch.sources.once(Lean).of(batch.tokens, batch.rows)
        if "redundancy" in batch.names:
            values["redundancy"] = redundancy(batch)
        return values

    def signature(self) -> str:
        return "words:spaced|copy:bigrams|covers:own-content-words,no-junk|case:lower|stem:no"
