"""One cluster's facts, each with its share of the weight. All systems share this."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from topickeep.metrics.facts_kept.clauses import clauses
from topickeep.metrics.facts_kept.passages import Passage, passages, terms, wording
from topickeep.metrics.facts_kept.turns import speakers
from topickeep.text.annotation.annotator import Annotator
from topickeep.text.junk import find_junk
from topickeep.text.prose import FunctionWords
from topickeep.text.salience import POWER, prominence
from topickeep.text.sentences import split_sentences
from topickeep.text.tokenized import Tokenized
from topickeep.text.words import words

MOST_PASSAGES = 200  # Only the heaviest are parsed into facts.


class Fact(NamedTuple):
    text: str
    core: str
    terms: tuple[str, ...]
    passage: Passage  # the first that states it
    weight: float


class SourceFacts:
    """`facts` is heaviest first, and its weights sum to 1. `passages` is all of the sources but their junk."""

    def __init__(self, documents: Sequence[str], annotator: Annotator) -> None:
        distinct_documents = list(dict.fromkeys(documents))  # A page that was scraped twice is one witness.
        tokens = Tokenized.of([distinct_documents], split_sentences)
        self.function_words = FunctionWords(tokens)
        self.speakers = list(dict.fromkeys(name for document in documents for name in speakers(document)))

        self.passages: list[Passage] = []
        prominences: list[float] = []
        for document_passages in _passages_by_document(distinct_documents, tokens):
            self.passages += document_passages
            prominences += prominence(np.arange(len(document_passages))).tolist()
        self.facts = by_share(_facts(self.passages, prominences, annotator))


def by_share(facts: Sequence[Fact]) -> list[Fact]:
    """Heaviest first, with weights that sum to 1."""
    total = sum(fact.weight for fact in facts)
    shares = [fact._replace(weight=fact.weight / total) for fact in facts]
    return sorted(shares, key=lambda fact: -fact.weight)


def _passages_by_document(documents: Sequence[str], tokens: Tokenized) -> list[list[Passage]]:
    """Without junk, and without a sentence that its own document has had already."""
    is_junk = find_junk(tokens).sentences
    by_document = []
    for document, (start, stop) in zip(documents, pairwise(tokens.text_starts.tolist()), strict=True):
        if names := speakers(document):
            document_passages = passages(document, names)
        else:
            sentences = [tokens.sentences[number] for number in range(start, stop) if not is_junk[number]]
            document_passages = [passage for sentence in sentences for passage in Passage.all_in(sentence)]
        by_document.append(list(dict.fromkeys(document_passages)))
    return by_document


def _facts(all_passages: Sequence[Passage], prominences: Sequence[float], annotator: Annotator) -> list[Fact]:
    """Clauses with the same wording are one fact, whose weight is their sum."""
    mentions: dict[str, float] = defaultdict(float)
    for passage, passage_prominence in zip(all_passages, prominences, strict=True):
        for term in passage.terms:
            mentions[term] += passage_prominence

    weights = np.multiply(prominences, [_recurrence(passage.terms, mentions) for passage in all_passages])
    heaviest = np.sort(np.argsort(-weights, kind="stable")[:MOST_PASSAGES]).tolist()
    parses = annotator.texts([all_passages[place].text for place in heaviest], parse=True)

    facts: dict[str, Fact] = {}
    for place, sentences in zip(heaviest, parses, strict=True):
        for text, core in (clause for sentence in sentences for clause in clauses(sentence)):
            weight = prominences[place] * _recurrence(terms(text), mentions)
            if weight and len(words(text)) > 1:
                fact = facts.get(wording(text), Fact(text, core, terms(text), all_passages[place], 0.0))
                facts[wording(text)] = fact._replace(weight=fact.weight + weight)
    return list(facts.values())


def _recurrence(text_terms: Sequence[str], mentions: Mapping[str, float]) -> float:
    """A term weighs its mentions to the `POWER`, as in `content_kept`, and this is what each mention gets of that."""
    return float(sum(mentions.get(term, 0) ** (POWER - 1) for term in text_terms))
