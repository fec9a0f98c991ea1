"""A cluster's distinct sentences, and their grams."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from topickeep.summarizers.keeper.grams import Grams, Keys, Mask, Numbers, look_up
from topickeep.summarizers.keeper.quotations import in_quotation
from topickeep.text.sentences import LONGEST_QUOTATION, split_sentences
from topickeep.text.words import words

END_OF_QUOTATION = re.compile(r'\. ?["”] (?=[^\W\d])')
SEARCHED_CHARACTERS = 4 * LONGEST_QUOTATION  # of a sentence, for the end of a quotation


class Reading:
    """A sentence that occurs several times is kept where it first occurs. A sentence without words is left out.

    Junk stays in, since salience is learned from sources as they come. It is only never quoted.
    """

    sentences: list[str]
    documents: Numbers  # (sentences,): its document, numbered among those that have a sentence here
    places: Numbers  # (sentences,): its place in that document
    copies: Numbers  # (sentences,): how often the cluster has it
    is_quotable: Mask  # (sentences,)

    grams: Grams  # every occurrence of a gram, with the sentences as its texts
    gram_rows: Numbers  # (occurrences,): the gram's row in the next two arrays
    keys: Keys  # (grams,): the distinct grams, sorted
    counts: Numbers  # (grams,): how often each occurs

    def __init__(self, documents: Sequence[str], quotable: Sequence[Sequence[str]] | None = None) -> None:
        """`quotable` is what `LeftOut.sentences` gives for those documents."""
        first_copies: dict[tuple[str, ...], _Sentence] = {}
        copies: Counter[tuple[str, ...]] = Counter()
        for sentence in _sentences(documents, quotable):
            if sentence_words := tuple(words(sentence.text)):
                copies[sentence_words] += 1
                earlier_copy = first_copies.setdefault(sentence_words, sentence)
                if sentence.is_quotable and not earlier_copy.is_quotable:  # A junk document may repeat an article.
                    del first_copies[sentence_words]
                    first_copies[sentence_words] = sentence

        kept = first_copies.values()
        self.sentences = [sentence.text for sentence in kept]
        _, self.documents = np.unique(np.array([sentence.document for sentence in kept], np.intp), return_inverse=True)
        self.places = np.array([sentence.place for sentence in kept], np.intp)
        self.is_quotable = np.array([sentence.is_quotable for sentence in kept], bool)
        self.copies = np.array([copies[sentence_words] for sentence_words in first_copies])
        self.grams = Grams.of_words(list(first_copies))
        self.keys, self.gram_rows, self.counts = np.unique(self.grams.keys, return_inverse=True, return_counts=True)

    @property
    def document_count(self) -> int:
        return int(self.documents[-1]) + 1

    def by_document(self) -> list[list[str]]:
        documents: list[list[str]] = [[] for _ in range(self.document_count)]
        for sentence, document in zip(self.sentences, self.documents.tolist(), strict=True):
            documents[document].append(sentence)
        return documents

    def counts_in(self, texts: Sequence[str]) -> Numbers:
        """How often those texts have each of this cluster's grams."""
        rows, in_cluster = look_up(self.keys, Grams.of(texts).keys)
        return np.bincount(rows[in_cluster], minlength=len(self.keys))

    def spread(self) -> tuple[Numbers, Numbers]:
        """For each gram, how many documents have it; and for each occurrence, how often its document has that gram."""
        # A cell is one gram in one document, in a table of (grams, documents) whose empty cells are never stored.
        cells = self.gram_rows * self.document_count + self.documents[self.grams.texts]  # (occurrences,)
        filled_cells, cell_rows, cell_counts = np.unique(cells, return_inverse=True, return_counts=True)
        documents_with_gram = np.bincount(filled_cells // self.document_count)
        return documents_with_gram, cell_counts[cell_rows]


class _Sentence(NamedTuple):
    text: str
    document: int
    place: int
    is_quotable: bool


def _sentences(documents: Sequence[str], quotable: Sequence[Sequence[str]] | None) -> Iterator[_Sentence]:
    for number, document in enumerate(documents):
        originals = split_sentences(document)
        places = count()
        for original, as_quoted in zip(originals, quotable[number] if quotable else originals, strict=True):
            for text in _split_after_quotations(as_quoted or original):
                yield _Sentence(text, number, next(places), is_quotable=bool(as_quoted))


def _split_after_quotations(text: str) -> Iterator[str]:
    """In lower-cased text, the sentence splitter runs on past the end of a quotation."""
    start = 0
    for quotation_end in END_OF_QUOTATION.finditer(text, 0, SEARCHED_CHARACTERS):
        sentence = text[start : quotation_end.end()]
        if not in_quotation(sentence):
            yield sentence.strip()
            start = quotation_end.end()
    yield text[start:]
