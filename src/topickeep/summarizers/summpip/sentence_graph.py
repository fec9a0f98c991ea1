"""The sentence graph and its four link rules."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from topickeep.core.records import Sentence
from topickeep.summarizers.summpip.word_vectors import WordVectors, unit
from topickeep.text.words import stop_words, words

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

    def graph(self, sentences: Sequence[Sentence], places: Sequence[tuple[int, int]]) -> NDArray[np.bool_]:
        """Symmetric, without self-links. A sentence's place is its document's number and its own number there."""
        links = share_an_entity(sentences) | self.are_similar(sentences)
        for later, ((document, number), place) in enumerate(pairwise(places), 1):
            if place == (document, number + 1):
                first, second = sentences[later - 1], sentences[later]
                links[later - 1, later] |= opens_with_a_marker(second) or self.names_an_event(first, second)
        links = np.triu(links, 1)
        return links | links.T

    def names_an_event(self, first: Sentence, second: Sentence) -> bool:
        """Deverbal noun reference: "they attacked", then "the attack" or "the assault"."""
        derived = {noun for verb in _lemmas(first, "VB") - LIGHT_VERBS for noun in self.derived_nouns(verb)}
        nouns = _lemmas(second, "NN")
        cosines = self.vectors.of(sorted(derived)) @ self.vectors.of(sorted(nouns)).T
        return bool(derived & nouns or (cosines > self.word_similarity).any())

    def are_similar(self, sentences: Sequence[Sentence]) -> NDArray[np.bool_]:
        """By the cosine between the means of their content words' vectors."""
        stop = stop_words()
        content = ([word for word in words(sentence.text) if word not in stop] for sentence in sentences)
        means = unit(np.array([self.vectors.of(tokens).sum(axis=0) for tokens in content]))
        return np.asarray(means @ means.T > self.sentence_similarity)


def opens_with_a_marker(sentence: Sentence) -> bool:
    return bool(MARKERS.match(" ".join(words(sentence.text))))


def share_an_entity(sentences: Sequence[Sentence]) -> NDArray[np.bool_]:
    """Entity continuation: the same words, of the same type."""
    mentions = defaultdict(list)
    for index, sentence in enumerate(sentences):
        for start, end, label in sentence.entities:
            mentions[" ".join(sentence.words[start:end]).lower(), label].append(index)
    links = np.zeros((len(sentences), len(sentences)), bool)
    for indices in mentions.values():
        links[np.ix_(indices, indices)] = True
    return links


def _lemmas(sentence: Sentence, kind: str) -> set[str]:
    return {lemma for lemma, tag in zip(sentence.lemmas, sentence.tags, strict=True) if tag.startswith(kind)}
