"""Credit for a source word that a summary replaces with one of like meaning."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from topickeep.metrics.content_kept.matching import Matching
from topickeep.neural.hub import load

LEAST_COSINE = 0.6
BATCH = 256
MOST_PIECES = 16  # of one word
Vectors = NDArray[np.float32]


class Encoder:
    """Unit vectors of single words. Each is read alone and once, since a corpus has few distinct words."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = load("AutoTokenizer", folder)
        self.model = load("AutoModel", folder).eval()
        self.known: dict[str, Vectors] = {}

    def embed(self, words: Sequence[str]) -> Vectors:
        new_words = [word for word in dict.fromkeys(words) if word not in self.known]
        if new_words:
            self.known.update(zip(new_words, self._read(new_words), strict=True))
        return np.array([self.known[word] for word in words])

    def _read(self, words: list[str]) -> Vectors:
        import torch

        pieces = self.tokenizer(words, truncation=True, max_length=MOST_PIECES)["input_ids"]
        lengths = np.array(list(map(len, pieces)))
        vectors = np.empty((len(words), self.model.config.hidden_size), np.float32)
        for length in np.unique(lengths):  # words of one length go together, so that none is padded
            same_length = np.flatnonzero(lengths == length)
            for start in range(0, len(same_length), BATCH):
                batch = same_length[start : start + BATCH]
                with torch.inference_mode():
                    states = self.model(input_ids=torch.tensor([pieces[word] for word in batch])).last_hidden_state
                vectors[batch] = torch.nn.functional.normalize(states.mean(dim=1).float()).numpy()
        return vectors


def credit_synonyms(matching: Matching, encoder: Encoder) -> None:
    """Only a word that the sources lack can stand in, and for one term at most. A number has no synonym."""
    longest_first = sorted(matching.numbers, key=lambda word: (-len(word), word))
    spelling = {matching.numbers[word]: word for word in longest_first if word.isalpha()}  # the shortest stays
    weights = matching.weights
    has_spelling = np.isin(np.arange(weights.shape[1]), list(spelling))
    uses = matching.used.sign()
    new_terms = ((uses - uses * weights.sign()) * has_spelling).tocsr()  # summaries x terms
    new_terms.eliminate_zeros()
    has_new_term = np.diff(new_terms.indptr) > 0
    is_lacking = (matching.credit == 0) & has_spelling[weights.indices] & has_new_term[matching.summary_of_entry]
    terms = np.union1d(new_terms.indices, weights.indices[is_lacking])
    vectors = encoder.embed([spelling[term] for term in terms.tolist()])

    for summary in np.unique(matching.summary_of_entry[is_lacking]):
        start, stop = weights.indptr[summary : summary + 2]
        lacking_entries = start + np.flatnonzero(is_lacking[start:stop])
        lacking_vectors = vectors[np.searchsorted(terms, weights.indices[lacking_entries])]
        start, stop = new_terms.indptr[summary : summary + 2]
        new_vectors = vectors[np.searchsorted(terms, new_terms.indices[start:stop])]
        cosines = new_vectors @ lacking_vectors.T  # new terms x lacking terms
        best_cosines = cosines.max(axis=1).clip(max=1)
        credit = np.where(best_cosines > LEAST_COSINE, best_cosines, 0)
        np.maximum.at(matching.credit, lacking_entries[cosines.argmax(axis=1)], credit)
