"""The sources' terms, weighted by how often and how early they are mentioned. All systems share this."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from topickeep.metrics import Sources
from topickeep.rouge.stemming import wordnet_irregular
from topickeep.text.language import ENGLISH, language
from topickeep.text.ragged import count_known, owners, places_within
from topickeep.text.salience import HALF_PLACE, POWER, prominence
from topickeep.text.tokenized import Tokenized
from topickeep.text.words import stemmer, stop_words


class Importance:
    def __init__(self, documents: Tokenized, half_place: float = HALF_PLACE, power: float = POWER) -> None:
        self.documents = documents
        base_forms = base_forms_of(documents.vocabulary)
        self.term_of_base = {base: term for term, base in enumerate(dict.fromkeys(base_forms.values()))}
        self.term_of_word = {word: self.term_of_base[base] for word, base in base_forms.items()}
        self.terms = documents.terms(self.term_of_word)  # for each token
        width = len(self.term_of_base) + 1  # never zero, even where there is no content word
        self.sentence_has = count_known(self.terms, documents.sentence_starts, width).sign()  # sentences x terms
        mention_weights = prominence(places_within(documents.text_starts), half_place) * _is_first_copy(documents)
        sentences = np.arange(len(mention_weights))
        shape = len(documents.group_starts) - 1, len(sentences)
        mentions = csr_array((mention_weights, sentences, documents.group_sentences), shape)  # clusters x sentences
        self.weights = (mentions @ self.sentence_has).power(power).sorted_indices()  # clusters x terms

    @classmethod
    def of(cls, sources: Sources) -> Self:
        return cls(sources.content.sources)

    def term_numbers(self, vocabulary: list[str]) -> dict[str, int]:
        """For a vocabulary that extends the sources'. Terms that the sources lack get further numbers."""
        term_of_base = dict(self.term_of_base)
        new_forms = base_forms_of(vocabulary[len(self.documents.vocabulary) :])
        new_terms = {word: term_of_base.setdefault(base, len(term_of_base)) for word, base in new_forms.items()}
        return self.term_of_word | new_terms

    def spellings(self, clusters: NDArray[np.integer], terms: NDArray[np.integer]) -> list[str]:
        """Each term as its cluster first spells it."""
        keys, first_words = self._first_mentions
        places = np.searchsorted(keys, self._keys(clusters, terms))
        return [self.documents.vocabulary[word] for word in first_words[places].tolist()]

    @cached_property
    def _first_mentions(self) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        is_content = self.terms >= 0
        clusters = owners(self.documents.group_tokens)[is_content]
        keys, first = np.unique(self._keys(clusters, self.terms[is_content]), return_index=True)
        return keys, self.documents.tokens[is_content][first]

    def _keys(self, clusters: NDArray[np.integer], terms: NDArray[np.integer]) -> NDArray[np.int64]:
        return np.asarray(clusters.astype(np.int64) * self.weights.shape[1] + terms)


def base_forms_of(vocabulary: Sequence[str]) -> dict[str, str]:
    """Each content word's stem, which also joins "struck" to "strike" and "children" to "child"."""
    stem = stemmer()
    irregular = wordnet_irregular() if language() == ENGLISH else {}
    skipped = stop_words() - {"won"}  # it is on the list as part of "won't"
    base_forms = {}
    for word in vocabulary:
        if word not in skipped:
            word_stem = stem(word)
            regular = irregular.get(word) or irregular.get(word_stem)  # by its stem too, so "shots" follows "shot"
            base_forms[word] = stem(regular) if regular else word_stem
    return base_forms


def _is_first_copy(documents: Tokenized) -> NDArray[np.bool_]:
    """For each sentence. A caption or an article that was scraped twice is no more important for it."""
    is_first = []
    for start, stop in pairwise(documents.group_sentences.tolist()):
        seen = set()
        for sentence in documents.sentences[start:stop]:
            is_first.append(sentence not in seen)
            seen.add(sentence)
    return np.array(is_first, bool)
