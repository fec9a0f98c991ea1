"""The sentence graph and its four link rules."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topickeep.core.records import Sentence
from topickeep.summarizers.summpip.word_vectors import WordVectors, unit
from topickeep.text.words import stop_words, words

Place = tuple[int, int]  # the number of a sentence's document, and its own number there

LIGHT_VERBS = {"be", "do", "have", "get"}
MARKERS = re.compile(
    r"(accordingly|additionally|afterward|afterwards|also|alternatively|and|as a result|as such|besides|but"
    r"|by contrast|consequently|conversely|even so|finally|for example|for instance|further|furthermore|hence"
    r"|however|in addition|in contrast|in fact|in other words|in particular|in turn|indeed|instead|later|likewise"
    r"|meanwhile|moreover|nevertheless|nonetheless|on the contrary|on the other hand|or|otherwise|similarly|so"
    r"|specifically|still|subsequently|then|therefore|thus|yet)\b"
)


@dataclass(frozen=True)
class Linker:
    vectors: WordVectors
    derived_nouns: Callable[[str], Iterable[str]]
    word_similarity: float
    sentence_similarity: float

    def graph(self, sentences: Sequence[Sentence], places: Sequence[Place]) -> NDArray[np.bool_]:
        """Which sentences are linked: sentences x sentences, symmetric, and without links from one to itself."""
        links = share_an_entity(sentences) | self.are_similar(sentences)
        for index in range(len(sentences) - 1):
            if _are_neighbours(places[index], places[index + 1]):
                first = sentences[index]
                second = sentences[index + 1]
                if opens_with_a_marker(second) or self.names_an_event(first, second):
                    links[index, index + 1] = True
        forward_links = np.triu(links, 1)
        return forward_links | forward_links.T

    def names_an_event(self, first: Sentence, second: Sentence) -> bool:
        """Deverbal noun reference: "they attacked", then "the attack" or "the assault"."""
        derived_nouns: set[str] = set()
        for verb in _lemmas(first, "VB") - LIGHT_VERBS:
            derived_nouns.update(self.derived_nouns(verb))
        nouns = _lemmas(second, "NN")
        if derived_nouns & nouns:
            return True
        cosines = self.vectors.of(sorted(derived_nouns)) @ self.vectors.of(sorted(nouns)).T  # derived nouns x nouns
        return bool((cosines > self.word_similarity).any())

    def are_similar(self, sentences: Sequence[Sentence]) -> NDArray[np.bool_]:
        """Sentence similarity: the cosine between the means of their content words' vectors is high."""
        stop_list = stop_words()
        vector_sums = []
        for sentence in sentences:
            content_words = [word for word in words(sentence.text) if word not in stop_list]
            vector_sums.append(self.vectors.of(content_words).sum(axis=0))
        directions = unit(np.array(vector_sums))  # sentences x dimensions
        return np.asarray(directions @ directions.T > self.sentence_similarity)


def opens_with_a_marker(sentence: Sentence) -> bool:
    """Discourse markers: the sentence begins with a word such as "however"."""
    plain_text = " ".join(words(sentence.text))
    return bool(MARKERS.match(plain_text))


def share_an_entity(sentences: Sequence[Sentence]) -> NDArray[np.bool_]:
    """Entity continuation: both mention an entity with the same words and the same type."""
    sentences_by_entity = defaultdict(list)
    for index, sentence in enumerate(sentences):
        for entity in sentence.entities:
            name = " ".join(sentence.words[entity.start : entity.end]).lower()
            sentences_by_entity[name, entity.label].append(index)

    links = np.zeros((len(sentences), len(sentences)), bool)
    for indices in sentences_by_entity.values():
        links[np.ix_(indices, indices)] = True
    return links


def _are_neighbours(first: Place, second: Place) -> bool:
    document, number = first
    return second == (document, number + 1)


def _lemmas(sentence: Sentence, tag_start: str) -> set[str]:
    return {lemma for lemma, tag in zip(sentence.lemmas, sentence.tags, strict=True) if tag.startswith(tag_start)}
