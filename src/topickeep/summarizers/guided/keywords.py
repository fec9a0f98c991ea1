"""A sentence's stemmed keywords, and their expansion by WordNet."""

from functools import cache

import Stemmer

from topickeep.core.records import Sentence
from topickeep.text.annotation.wordnet import WordNet
from topickeep.text.words import stop_words, words

# The stop list has these, but a question may turn on one: "What was the cause?"
STOP_WORDS = stop_words() - {"cause", "causes", "changes", "help", "need", "needs", "value"}
STEMMER = Stemmer.Stemmer("english", 0)


@cache
def terms(text: str) -> tuple[str, ...]:
    """The stems of a short text, without stop words."""
    return tuple(STEMMER.stemWord(word) for word in words(text) if word not in STOP_WORDS)


def keywords(sentence: Sentence) -> list[str]:
    """From lemmas, which join "struck" to "strike"."""
    return [term for lemma in sentence.lemmas for term in terms(lemma)]


class Thesaurus:
    """Synsets up to level 1: a word's synonyms, and not theirs in turn."""

    def __init__(self, wordnet: WordNet, senses: int) -> None:
        self.wordnet, self.senses = wordnet, senses
        self.stems = cache(self._stems)

    def expand(self, sentence: Sentence) -> set[str]:
        """The stems of its keywords' synonyms."""
        return set().union(*map(self.stems, sentence.lemmas, sentence.tags))

    def phrases(self, word: str, tag: str = "") -> set[str]:
        """Synonyms of several words, as "take place" is of "happen"."""
        return {synonym for synonym in self._synonyms(word, tag) if len(words(synonym)) > 1}

    def _stems(self, word: str, tag: str = "") -> frozenset[str]:
        return frozenset().union(*map(terms, {*self._synonyms(word, tag)} - self.phrases(word, tag)))

    def _synonyms(self, word: str, tag: str) -> tuple[str, ...]:
        if tag.startswith("NNP") or not terms(word):  # Mr Bush is no shrub
            return ()
        return self.wordnet.synonyms(word, tag[:2], self.senses)
