"""ROUGE, as topickeep.rouge computes it."""

from collections.abc import Mapping
from typing import ClassVar, Self

from topickeep.metrics import Batch, Measure, Metric, Sources, Values
from topickeep.rouge.settings import MEASURES, RougeSettings
from topickeep.text.sentences import split_lines

SIDES = {"": "", "_recall": " recall", "_precision": " precision"}  # a name's suffix, and its title's


class Rouge(RougeSettings, Metric):
    needs: ClassVar = "references"
    seconds_per_megabyte: ClassVar = 0.06
    mem_mb: ClassVar = 0
    batch: ClassVar = None

    @classmethod
    def measures(cls) -> dict[str, Measure]:
        return {
            f"{measure}{suffix}": Measure(f"ROUGE-{measure.removeprefix('rouge')}{side}", higher_is_better=True)
            for measure in MEASURES
            for suffix, side in SIDES.items()
        }

    def score_all(self, batch: Batch) -> Mapping[str, Values]:
        from topickeep.rouge.scoring import score

        split_references = batch.sources.once(_split_references)
        references = [[split_references[text] for text in cluster.references] for cluster in batch.clusters]
        summaries = [_one_sentence_a_line(text) for text in batch.summaries]
        measures = list(dict.fromkeys(name.partition("_")[0] for name in batch.names))
        return score(summaries, references, measures, self)

    def for_gold(self) -> Self:
        """One reference is left out already."""
        return self.model_copy(update={"jackknife": False})


def _split_references(sources: Sources) -> dict[str, str]:
    return {text: _one_sentence_a_line(text) for cluster in sources.clusters for text in cluster.references}


def _one_sentence_a_line(text: str) -> str:
    return "\n".join(split_lines(text))
