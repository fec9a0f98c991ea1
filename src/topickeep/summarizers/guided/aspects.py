"""How well each sentence answers the questions that guide a summary."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topickeep.core.records import Sentence
from topickeep.summarizers.guided.keywords import Thesaurus, terms
from topickeep.text.words import words

TIMES, PLACES = frozenset({"DATE", "TIME"}), frozenset({"GPE", "LOC", "FAC"})
ENTITY_TYPES = {
    "when|dates?|what time|how long": TIMES,
    "where|locations?": PLACES,
    "who|whom|whose": frozenset({"PERSON", "ORG", "NORP"}),
    "how many": frozenset({"CARDINAL", "QUANTITY", "PERCENT"}),
    "how much|costs?": frozenset({"MONEY", "QUANTITY", "PERCENT"}),
    "how (?:far|big|large|deep)": frozenset({"QUANTITY"}),
}


class Aspect(NamedTuple):
    name: str
    stems: frozenset[str]  # of the question's keywords and their synonyms
    phrases: frozenset[str]
    entity_types: frozenset[str]


def expand(name: str, question: str, thesaurus: Thesaurus) -> Aspect:
    asked = words(question)
    types = (labels for wording, labels in ENTITY_TYPES.items() if re.search(rf"\b({wording})\b", " ".join(asked)))
    return Aspect(
        name,
        frozenset(terms(question)).union(*map(thesaurus.stems, asked)),
        frozenset().union(*map(thesaurus.phrases, asked)),
        frozenset().union(*types),
    )


class Matches(NamedTuple):
    """Sentences x aspects. A sentence with n of an aspect's words scores n / (n + 1), which favours many aspects."""

    words: NDArray[np.float64]
    entities: NDArray[np.bool_]
    covered: NDArray[np.bool_]


def match(aspects: Sequence[Aspect], sentences: Sequence[Sentence], keywords: Sequence[set[str]]) -> Matches:
    """A question about a time or a place is covered by such an entity, and any other by one of its words."""
    lines = [f" {' '.join(sentence.lemmas)} " for sentence in sentences]
    labels = [{entity.label for entity in sentence.entities} for sentence in sentences]
    shape, text = (len(sentences), len(aspects)), "\n".join(lines)
    shared, entities, covered = np.zeros(shape), np.zeros(shape, bool), np.zeros(shape, bool)
    for column, aspect in enumerate(aspects):
        shared[:, column] = [len(aspect.stems & own) for own in keywords]
        for phrase in filter(text.__contains__, aspect.phrases):
            shared[:, column] += [f" {phrase} " in line for line in lines]
        entities[:, column] = [bool(aspect.entity_types & own) for own in labels]
        answers = (aspect.entity_types & (TIMES | PLACES)) if aspect.stems else aspect.entity_types
        covered[:, column] = [bool(answers & own) for own in labels] if answers else shared[:, column] > 0
    return Matches(shared / (shared + 1), entities, covered)
