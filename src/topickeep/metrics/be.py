"""Basic Elements (Hovy et al. 2006) over spaCy's parses. NIST's came from Minipar, so the values do not compare."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from topickeep.core.records import Sentence
from topickeep.metrics import Batch, Metric, Values
from topickeep.rouge.settings import RougeSettings

GRAMMAR = {"ROOT", "punct", "det", "aux", "auxpass", "case", "cc", "mark", "expl", "prep", "agent"}


def elements(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Head and modifier, as lemmas. A preposition's object modifies the preposition's own head."""
    for word, (head, relation) in enumerate(zip(sentence.heads, sentence.relations, strict=True)):
        if relation not in GRAMMAR and any(map(str.isalnum, sentence.lemmas[word])):
            yield sentence.lemmas[sentence.heads[head] if relation == "pobj" else head], sentence.lemmas[word]


class BasicElements(Metric):
    names: ClassVar = ("be", "be_recall", "be_precision")
    needs: ClassVar = "references"
    parsed: ClassVar = True

    def score(self, batch: Batch, names: Sequence[str]) -> Values:
        """With each element as one word, this is ROUGE-1."""
        from topickeep.rouge.scoring import score

        numbers: dict[tuple[str, str], int] = {}

        def spelt(text: list[Sentence]) -> str:
            return " ".join(str(numbers.setdefault(pair, len(numbers))) for part in text for pair in elements(part))

        references = [list(map(spelt, cluster.annotation.references)) for cluster in batch.clusters]
        found = score(list(map(spelt, batch.parses)), references, ["rouge1"], RougeSettings(stemming=False))
        return {name: found[name.replace("be", "rouge1")] for name in self.names}

    def signature(self) -> str:
        return "elements:head-modifier|parser:spaCy|lemmas:yes|refs:pooled|NIST-comparable:no"
