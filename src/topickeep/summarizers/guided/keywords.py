"""A sentence's stemmed keywords, and their expansion by WordNet."""

from functools import cache

import Stemmer

from topickeep.core.records import Sentence
from topickeep.text.annotation.wordnet import WordNet
from topickeep.text.words import stop_words, words

# These words are taken off the stop list, because a question may turn on one: "What was the cause?"
STOP_WORDS = stop_words() - {"cause", "causes", "changes", "help", "need", "needs", "value"}
STEMMER = Stemmer.Stemmer("english", 0)  # It needs no cache of its own, since `terms` has one.


@cache
def terms(text: str) -> tuple[str, ...]:
    """The stems of a short text, without stop words."""
    return tuple(STEMMER.stemWord(word) for word in words(text) if word not in STOP_WORDS)


def keywords(sentence: Sentence) -> list[str]:
    """The sentence's terms. They come from its lemmas, which join "struck" to "strike"."""
    return [term for lemma in sentence.lemmas for term in terms(lemma)]


class Thesaurus:
    """Synsets up to level 1: a word's synonyms, and not theirs in turn. A `tag` is a Penn tag, or empty for any."""

    def __init__(self, wordnet: WordNet, senses: int) -> None:
        self.wordnet = wordnet
        self.senses = senses
        self.stems = cache(self._stems)

    def expand(self, sentence: Sentence) -> set[str]:
        """The stems of the synonyms of a sentence's keywords."""
        stems: set[str] = set()
        for lemma, tag in zip(sentence.lemmas, sentence.tags, strict=True):
            stems |= self.stems(lemma, tag)
        return stems

    def phrases(self, word: str, tag: str = "") -> set[str]:
        """The synonyms that have several words, as "take place" is a synonym of "happen"."""
        return {synonym for synonym in self._synonyms(word, tag) if _is_phrase(synonym)}

    def _stems(self, word: str, tag: str = "") -> frozenset[str]:
        """The stems of the synonyms that are single words."""
        stems: set[str] = set()
        for synonym in self._synonyms(word, tag):
            if not _is_phrase(synonym):
                stems.update(terms(synonym))
        return frozenset(stems)

    def _synonyms(self, word: str, tag: str) -> tuple[str, ...]:
        """A stop word has none. Nor has a name, since Mr Bush is no shrub."""
        if tag.startswith("NNP") or not terms(word):
            return ()
        return self.wordnet.synonyms(word, tag[:2], self.senses)


def _is_phrase(text: str) -> bool:
    return len(words(text)) > 1
