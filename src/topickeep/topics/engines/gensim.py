"""gensim's online variational Bayes. LdaModel, because a seeded LdaMulticore differs between runs."""

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
from numpy.typing import NDArray
from scipy.sparse import csr_array, csr_matrix

NAME = "gensim's online variational Bayes"
SWEEPS = 10
COST = 40


def fit(counts: csr_array, topics: int, alpha: float, eta: float, seed: int, sweeps: int) -> NDArray[np.float32]:
    model = LdaModel(
        list(Sparse2Corpus(csr_matrix(counts), documents_columns=False)),
        num_topics=topics,
        id2word={word: str(word) for word in range(counts.shape[1])},
        alpha=alpha,
        eta=eta,
        passes=sweeps,
        eval_every=None,
        random_state=seed,
    )
    return np.ascontiguousarray(model.get_topics().T, np.float32)
