"""Basic Elements (Hovy et al. 2006) over spaCy's parses. NIST's came from Minipar, so the values do not compare."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from topickeep.core.records import Sentence
from topickeep.metrics import Batch, Measure, Metric, Sources, Values
from topickeep.rouge.settings import RougeSettings
from topickeep.text.annotation.annotator import Annotator

GRAMMAR = {"ROOT", "punct", "det", "aux", "auxpass", "case", "cc", "mark", "expl", "prep", "agent"}


class BasicElements(Metric):
    needs: ClassVar = "references"
    parsed: ClassVar = True
    seconds_per_megabyte: ClassVar = 25.0
    batch: ClassVar = 256
    reads_other_clusters: ClassVar = False

    @classmethod
    def measures(cls) -> dict[str, Measure]:
        return {
            "be": Measure("BE", higher_is_better=True),
            "be_recall": Measure("BE recall", higher_is_better=True),
            "be_precision": Measure("BE precision", higher_is_better=True),
        }

    def score_all(self, batch: Batch) -> Mapping[str, Values]:
        """With each element as one word, this is ROUGE-1."""
        from topickeep.rouge.scoring import score

        speller = batch.sources.once(_Speller)
        summaries = speller.spell(batch.summaries)
        references = [speller.spell_references(tuple(cluster.references)) for cluster in batch.clusters]
        rouge = score(summaries, references, ["rouge1"], RougeSettings(stemming=False))
        return {name: rouge[name.replace("be", "rouge1")] for name in batch.names}

    def signature(self) -> str:
        return "elements:head-modifier|parser:spaCy|lemmas:yes|refs:pooled|NIST-comparable:no"


def elements(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Head and modifier, as lemmas. A preposition's object modifies the preposition's own head."""
    for modifier, head, relation in zip(sentence.lemmas, sentence.heads, sentence.relations, strict=True):
        if relation not in GRAMMAR and any(map(str.isalnum, modifier)):
            modified = sentence.heads[head] if relation == "pobj" else head
            yield sentence.lemmas[modified], modifier


class _Speller:
    """Writes a text as the numbers of its elements. A cluster's references are parsed once for all systems."""

    def __init__(self, sources: Sources) -> None:
        assert sources.spacy_model, "the metric is `parsed`"
        self.annotator = Annotator(sources.spacy_model)
        self.numbers: dict[tuple[str, str], int] = {}
        self.references: dict[tuple[str, ...], list[str]] = {}

    def spell(self, texts: Sequence[str]) -> list[str]:
        spelt = []
        for sentences in self.annotator.texts(texts, parse=True):
            text_elements = [element for sentence in sentences for element in elements(sentence)]
            numbers = [self.numbers.setdefault(element, len(self.numbers)) for element in text_elements]
            spelt.append(" ".join(map(str, numbers)))
        return spelt

    def spell_references(self, references: tuple[str, ...]) -> list[str]:
        if references not in self.references:
            self.references[references] = self.spell(references)
        return self.references[references]
