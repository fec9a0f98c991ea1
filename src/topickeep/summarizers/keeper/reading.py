"""A cluster's distinct sentences, and their grams."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from topickeep.summarizers.keeper.grams import Grams, Numbers, look_up
from topickeep.summarizers.keeper.trimming import in_quotation
from topickeep.text.sentences import LONGEST_QUOTATION, split_sentences
from topickeep.text.words import words

END_OF_QUOTATION = re.compile(r'\. ?["”] (?=[^\W\d])')


class Reading:
    def __init__(self, documents: Sequence[str]) -> None:
        first: dict[tuple[str, ...], tuple[str, int, int]] = {}
        copies: Counter[tuple[str, ...]] = Counter()
        for number, document in enumerate(documents):
            for place, sentence in enumerate(_sentences(document)):
                if key := tuple(words(sentence)):
                    first.setdefault(key, (sentence, number, place))
                    copies[key] += 1
        self.sentences = [sentence for sentence, _, _ in first.values()]
        numbers, self.places = np.array([found[1:] for found in first.values()], np.intp).reshape(-1, 2).T
        self.documents: Numbers = np.unique(numbers, return_inverse=True)[1]
        self.copies = np.array(list(copies.values()))
        self.grams = Grams.of_words(list(first))
        # `keys` lists the distinct grams, and `which` gives each occurrence's place in that list.
        self.keys, self.which, self.counts = np.unique(self.grams.keys, return_inverse=True, return_counts=True)

    def counts_in(self, texts: Sequence[str]) -> NDArray[np.intp]:
        """How often those texts have each of this cluster's grams."""
        places, found = look_up(self.keys, Grams.of(texts).keys)
        return np.bincount(places[found], minlength=len(self.keys))

    def spread(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """How many documents have each gram, and how often each occurrence's own document has it."""
        placed = self.which * len(self.sentences) + self.documents[self.grams.texts]
        distinct, which, counts = np.unique(placed, return_inverse=True, return_counts=True)
        return np.bincount(distinct // len(self.sentences)), counts[which]


def _sentences(document: str) -> Iterator[str]:
    """In lower-cased text, the splitter runs on past the end of a quotation."""
    for text in split_sentences(document):
        start = 0
        for end in END_OF_QUOTATION.finditer(text, 0, 4 * LONGEST_QUOTATION):
            if not in_quotation(text[start : end.end()]):
                yield text[start : end.end()].strip()
                start = end.end()
        yield text[start:]
