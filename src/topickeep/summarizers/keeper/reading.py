"""A cluster's distinct sentences, and their grams."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from topickeep.summarizers.keeper.grams import Grams, Keys, Numbers, look_up
from topickeep.summarizers.keeper.quotations import in_quotation
from topickeep.text.sentences import LONGEST_QUOTATION, split_sentences
from topickeep.text.words import words

END_OF_QUOTATION = re.compile(r'\. ?["”] (?=[^\W\d])')
SEARCHED_CHARACTERS = 4 * LONGEST_QUOTATION  # of a sentence, for the end of a quotation


class Reading:
    """A sentence that occurs several times is kept where it first occurs. A sentence without words is left out."""

    sentences: list[str]
    documents: Numbers  # (sentences,): its document, numbered among those that have a sentence here
    places: Numbers  # (sentences,): its place in that document
    copies: Numbers  # (sentences,): how often the cluster has it

    grams: Grams  # every occurrence of a gram, with the sentences as its texts
    gram_rows: Numbers  # (occurrences,): the gram's row in the next two arrays
    keys: Keys  # (grams,): the distinct grams, sorted
    counts: Numbers  # (grams,): how often each occurs

    def __init__(self, documents: Sequence[str]) -> None:
        self.sentences = []
        document_numbers = []
        places = []
        copies: Counter[tuple[str, ...]] = Counter()
        for document_number, document in enumerate(documents):
            for place, sentence in enumerate(_sentences(document)):
                sentence_words = tuple(words(sentence))
                if not sentence_words:
                    continue
                if sentence_words not in copies:
                    self.sentences.append(sentence)
                    document_numbers.append(document_number)
                    places.append(place)
                copies[sentence_words] += 1

        _, self.documents = np.unique(np.array(document_numbers, np.intp), return_inverse=True)
        self.places = np.array(places, np.intp)
        self.copies = np.array(list(copies.values()))
        self.grams = Grams.of_words(list(copies))
        self.keys, self.gram_rows, self.counts = np.unique(self.grams.keys, return_inverse=True, return_counts=True)

    @property
    def document_count(self) -> int:
        return int(self.documents[-1]) + 1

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


def _sentences(document: str) -> Iterator[str]:
    """In lower-cased text, the splitter runs on past the end of a quotation, so its sentences are split there too."""
    for text in split_sentences(document):
        start = 0
        for quotation_end in END_OF_QUOTATION.finditer(text, 0, SEARCHED_CHARACTERS):
            sentence = text[start : quotation_end.end()]
            if not in_quotation(sentence):
                yield sentence.strip()
                start = quotation_end.end()
        yield text[start:]
