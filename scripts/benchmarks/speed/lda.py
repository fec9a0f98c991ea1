"""How soon CVB0 reaches the held-out perplexity of tomotopy and gensim, on one core. Means over two seeds."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from common import load, timed
from speed import Row

import numpy as np
import tomotopy
from numpy.typing import NDArray
from scipy.sparse import csr_array
from studies import TEST

from topickeep.topics.coherence import coherence
from topickeep.topics.engines import cvb0, gensim
from topickeep.topics.inference import infer
from topickeep.topics.models import top_words
from topickeep.topics.vocabulary import learn

TOPICS, ALPHA, ETA, SEEDS = 25, 0.1, 0.1, range(2)


def fit_tomotopy(counts: csr_array, seed: int) -> tuple[float, NDArray[np.float32]]:
    model = tomotopy.LDAModel(k=TOPICS, alpha=ALPHA, eta=ETA, seed=seed)
    for text in counts:
        if text.nnz:
            model.add_doc(np.repeat(text.indices, text.data.astype(int)).astype(str).tolist())
    seconds, _ = timed(lambda: model.train(500, workers=1))
    fitted = np.array([model.get_topic_word_dist(k) for k in range(TOPICS)]).T
    phi = np.tile(fitted.min(axis=0), (counts.shape[1], 1))
    phi[list(map(int, model.used_vocabs))] = fitted
    return seconds, phi / phi.sum(axis=0)


def rows(data: Path, work: Path) -> Iterator[Row]:
    clusters = load(data / TEST)
    texts = learn([text for cluster in clusters for text in cluster.documents + cluster.references])
    counts, rng = texts.counts(), np.random.default_rng(0)
    held_out = rng.random(counts.shape[0]) < 0.1
    train, seen, unseen = counts[~held_out], counts[held_out], counts[held_out]
    seen.data = rng.binomial(seen.data.astype(int), 0.5).astype(float)  # document completion
    unseen.data -= seen.data

    def measure(fits: list[tuple[float, NDArray[np.float32]]]) -> NDArray[np.float64]:
        results = []
        for seconds, phi in fits:
            theta, cells = infer(seen, phi[None], ALPHA)[:, 0], unseen.tocoo()
            perplexity = np.exp(
                -np.average(np.log((theta[cells.row] * phi[cells.col]).sum(axis=1)), weights=cells.data)
            )
            results.append((seconds, perplexity, coherence(texts, top_words(phi, 10))["npmi"].mean()))
        return np.mean(results, axis=0)

    @cache
    def ours(sweeps: int) -> NDArray[np.float64]:
        return measure([timed(cvb0.fit, train, TOPICS, ALPHA, ETA, seed, sweeps) for seed in SEEDS])

    cvb0.fit(train[:10], TOPICS, ALPHA, ETA, 0, 1)  # compiled once for each installation
    peers = {
        "tomotopy, 500 sweeps": lambda seed: fit_tomotopy(train, seed),
        "gensim, 10 passes": lambda seed: timed(gensim.fit, train, TOPICS, 1 / TOPICS, 1 / TOPICS, seed, 10),
    }
    for name, fit in peers.items():
        peer = measure([fit(seed) for seed in SEEDS])
        for goal, needs_npmi in ("perplexity", False), ("perplexity and NPMI", True):
            good = (n for n in range(5, 125, 5) if ours(n)[1] <= peer[1] and (ours(n)[2] >= peer[2] or not needs_npmi))
            sweeps = next(good, 120)
            seconds, perplexity, npmi = ours(sweeps)
            note = f"{sweeps} sweeps: {perplexity:,.0f} and {npmi:.3f}, against {peer[1]:,.0f} and {peer[2]:.3f}"
            yield Row(f"LDA, to the peer's {goal}", "5,622 cut", seconds, peer=name, peer_warm=peer[0], note=note)
