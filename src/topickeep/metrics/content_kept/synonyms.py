"""Credit for a source word that a summary replaces with one of like meaning."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from topickeep.core.progress import track
from topickeep.metrics.content_kept.matching import Matching
from topickeep.neural.hub import load
from topickeep.text.tokenized import owners

LEAST_COSINE = 0.6
BATCH = 256


def credit_synonyms(matching: Matching, encoder: Path) -> None:
    """Only a word that the sources lack can stand in, and for one term at most. A number has no synonym."""
    forms = sorted(matching.numbers.items(), key=lambda item: (-len(item[0]), item[0]))
    spelling = {term: word for word, term in forms if word.isalpha()}  # the shortest
    weights, used = matching.weights, matching.used
    has_spelling = np.isin(np.arange(weights.shape[1]), list(spelling))
    new = ((used.sign() - used.sign() * weights.sign()) * has_spelling).tocsr()
    new.eliminate_zeros()
    lacking = (matching.credit == 0) & has_spelling[weights.indices] & (np.diff(new.indptr) > 0)[matching.owners]
    terms = np.union1d(new.indices, weights.indices[lacking])
    vectors = embed([spelling[term] for term in terms.tolist()], encoder)
    for row in np.unique(owners(new.indptr)):
        entries = weights.indptr[row] + np.flatnonzero(lacking[weights.indptr[row] : weights.indptr[row + 1]])
        if len(entries):
            theirs, ours = weights.indices[entries], new.indices[new.indptr[row] : new.indptr[row + 1]]
            cosines = vectors[np.searchsorted(terms, ours)] @ vectors[np.searchsorted(terms, theirs)].T
            nearest = cosines.max(axis=1).clip(max=1)
            np.maximum.at(matching.credit, entries[cosines.argmax(axis=1)], nearest * (nearest > LEAST_COSINE))


def embed(words: Sequence[str], encoder: Path) -> NDArray[np.float32]:
    """Unit vectors. Each word is read alone, since a corpus has far fewer distinct words than tokens."""
    import torch

    tokenizer, model = load("AutoTokenizer", encoder), load("AutoModel", encoder).eval()
    vectors = np.empty((len(words), model.config.hidden_size), np.float32)
    pieces = tokenizer(list(words), truncation=True, max_length=16)["input_ids"] if words else []
    lengths = np.array(list(map(len, pieces)))
    groups = (np.flatnonzero(lengths == length) for length in np.unique(lengths))  # so that none is padded
    batches = [group[start : start + BATCH] for group in groups for start in range(0, len(group), BATCH)]
    with torch.inference_mode():
        for batch in track(batches, len(batches), "batches of words"):
            states = model(input_ids=torch.tensor([pieces[word] for word in batch])).last_hidden_state
            vectors[batch] = torch.nn.functional.normalize(states.mean(dim=1).float()).numpy()
    return vectors
