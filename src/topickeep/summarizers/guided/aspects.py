"""How well each sentence answers the questions that guide a summary."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topickeep.core.records import Sentence
from topickeep.summarizers.guided.keywords import Thesaurus, terms
from topickeep.text.words import words

TIMES = frozenset({"DATE", "TIME"})
PLACES = frozenset({"GPE", "LOC", "FAC"})

# The types of entity that answer a question, by a regular expression for the question's wording.
ENTITY_TYPES = {
    "when|dates?|what time|how long": TIMES,
    "where|locations?": PLACES,
    "who|whom|whose": frozenset({"PERSON", "ORG", "NORP"}),
    "how many": frozenset({"CARDINAL", "QUANTITY", "PERCENT"}),
    "how much|costs?": frozenset({"MONEY", "QUANTITY", "PERCENT"}),
    "how (?:far|big|large|deep)": frozenset({"QUANTITY"}),
}


class Aspect(NamedTuple):
    """A question, as the words and entities that may answer it."""

    name: str
    stems: frozenset[str]  # of the question's keywords and their synonyms
    phrases: frozenset[str]  # the synonyms that have several words
    entity_types: frozenset[str]


def expand(name: str, question: str, thesaurus: Thesaurus) -> Aspect:
    question_words = words(question)
    stems = set(terms(question))
    phrases: set[str] = set()
    for word in question_words:
        stems |= thesaurus.stems(word)
        phrases |= thesaurus.phrases(word)

    plain_question = " ".join(question_words)
    entity_types: set[str] = set()
    for wording, types in ENTITY_TYPES.items():
        if re.search(rf"\b({wording})\b", plain_question):
            entity_types |= types
    return Aspect(name, frozenset(stems), frozenset(phrases), frozenset(entity_types))


class Matches(NamedTuple):
    """Each of these is sentences x aspects."""

    words: NDArray[np.float64]  # With n of an aspect's words the score is n / (n + 1), which favours many aspects.
    entities: NDArray[np.bool_]  # whether the sentence has an entity of a type that the aspect asks for
    covered: NDArray[np.bool_]  # whether the sentence counts as an answer


def match(aspects: Sequence[Aspect], sentences: Sequence[Sentence], keywords: Sequence[set[str]]) -> Matches:
    """Compare every sentence with every aspect. `keywords` holds each sentence's stems."""
    lemma_lines = [_spaced(" ".join(sentence.lemmas)) for sentence in sentences]
    all_lemmas = "\n".join(lemma_lines)
    sentence_types = [_entity_types(sentence) for sentence in sentences]

    shape = (len(sentences), len(aspects))
    shared_words = np.zeros(shape)
    has_entity = np.zeros(shape, bool)
    covered = np.zeros(shape, bool)
    for column, aspect in enumerate(aspects):
        shared_words[:, column] = [len(aspect.stems & stems) for stems in keywords]
        for phrase in aspect.phrases:
            if phrase in all_lemmas:  # Most phrases occur nowhere, and one search rules those out.
                spaced_phrase = _spaced(phrase)
                shared_words[:, column] += [1 if spaced_phrase in line else 0 for line in lemma_lines]

        has_entity[:, column] = [bool(aspect.entity_types & types) for types in sentence_types]

        covering_types = _covering_types(aspect)
        if covering_types:
            covered[:, column] = [bool(covering_types & types) for types in sentence_types]
        else:
            covered[:, column] = shared_words[:, column] > 0
    return Matches(shared_words / (shared_words + 1), has_entity, covered)


def _covering_types(aspect: Aspect) -> frozenset[str]:
    """The types of entity that cover a question. If there are none, one of the question's words covers it.

    A question about a time or a place is covered by such an entity. One without keywords, such as "Who?", is covered
    by any entity that it asks for.
    """
    if aspect.stems:
        return aspect.entity_types & (TIMES | PLACES)
    return aspect.entity_types


def _entity_types(sentence: Sentence) -> set[str]:
    return {entity.label for entity in sentence.entities}


def _spaced(text: str) -> str:
    """With a space at each end, a phrase matches only whole words."""
    return f" {text} "
