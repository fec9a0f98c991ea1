"""How soon CVB0 reaches the held-out perplexity of tomotopy and gensim, on one core. Means over two seeds."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from common import load, timed
from speed import Row

import numpy as np
import tomotopy
from numpy.typing import NDArray
from scipy.sparse import csr_array
from studies import TEST

from topickeep.text.tokenized import Tokenized
from topickeep.topics.coherence import coherence
from topickeep.topics.engines import cvb0, gensim
from topickeep.topics.inference import infer
from topickeep.topics.models import top_words
from topickeep.topics.vocabulary import Texts, learn

TOPICS = 25
ALPHA = 0.1
ETA = 0.1
SEEDS = range(2)
SWEEPS_TRIED = range(5, 125, 5)
HELD_OUT_SHARE = 0.1  # of the texts
Fit = tuple[float, NDArray[np.float32]]  # the seconds taken, and P(word | topic) as words x topics


class Outcome(NamedTuple):
    seconds: float
    perplexity: float
    npmi: float


class Completion:
    """Document completion: from half of a held-out text's words, a model predicts the other half."""

    def __init__(self, texts: Texts) -> None:
        self.texts = texts
        counts = texts.counts()  # texts x words
        rng = np.random.default_rng(0)
        is_held_out = rng.random(counts.shape[0]) < HELD_OUT_SHARE
        self.train = counts[~is_held_out]
        self.seen = counts[is_held_out]
        self.seen.data = rng.binomial(self.seen.data.astype(int), 0.5).astype(float)
        self.unseen = counts[is_held_out]
        self.unseen.data -= self.seen.data

    def perplexity(self, phi: NDArray[np.float32]) -> float:
        theta = infer(self.seen, phi[None], ALPHA)[:, 0]  # texts x topics
        cells = self.unseen.tocoo()
        probabilities = (theta[cells.row] * phi[cells.col]).sum(axis=1)
        return np.exp(-np.average(np.log(probabilities), weights=cells.data))

    def judge(self, fit: Callable[[csr_array, int], Fit]) -> Outcome:
        """The means over the seeds."""
        outcomes = []
        for seed in SEEDS:
            seconds, phi = fit(self.train, seed)
            npmi = coherence(self.texts, top_words(phi, 10))["npmi"].mean()
            outcomes.append(Outcome(seconds, self.perplexity(phi), npmi))
        return Outcome(*np.mean(outcomes, axis=0))


def fit_cvb0(counts: csr_array, seed: int, sweeps: int) -> Fit:
    return timed(cvb0.fit, counts, TOPICS, ALPHA, ETA, seed, sweeps)


def fit_gensim(counts: csr_array, seed: int) -> Fit:
    default_prior = 1 / TOPICS
    return timed(gensim.fit, counts, TOPICS, default_prior, default_prior, seed, 10)


def fit_tomotopy(counts: csr_array, seed: int) -> Fit:
    model = tomotopy.LDAModel(k=TOPICS, alpha=ALPHA, eta=ETA, seed=seed)
    for text in counts:
        if text.nnz:
            word_numbers = np.repeat(text.indices, text.data.astype(int))
            model.add_doc(word_numbers.astype(str).tolist())
    seconds, _ = timed(lambda: model.train(500, workers=1))
    fitted = np.array([model.get_topic_word_dist(topic) for topic in range(TOPICS)]).T  # words that it saw x topics
    phi = np.tile(fitted.min(axis=0), (counts.shape[1], 1))  # any other word gets its topic's least weight
    phi[list(map(int, model.used_vocabs))] = fitted
    return seconds, phi / phi.sum(axis=0)


def rows(data: Path, work: Path) -> Iterator[Row]:
    groups = [cluster.documents + cluster.references for cluster in load(data / TEST)]
    completion = Completion(learn(Tokenized.of(groups)))
    fit_cvb0(completion.train[:10], seed=0, sweeps=1)  # compiled once for each installation

    @cache
    def after(sweeps: int) -> Outcome:
        return completion.judge(partial(fit_cvb0, sweeps=sweeps))

    def sweeps_to_match(peer: Outcome, needs_npmi: bool) -> int:
        for sweeps in SWEEPS_TRIED:
            ours = after(sweeps)
            is_coherent_enough = ours.npmi >= peer.npmi or not needs_npmi
            if ours.perplexity <= peer.perplexity and is_coherent_enough:
                return sweeps
        return SWEEPS_TRIED[-1]

    for name, fit in ("tomotopy, 500 sweeps", fit_tomotopy), ("gensim, 10 passes", fit_gensim):
        peer = completion.judge(fit)
        for goal, needs_npmi in ("perplexity", False), ("perplexity and NPMI", True):
            sweeps = sweeps_to_match(peer, needs_npmi)
            ours = after(sweeps)
            note = (
                f"{sweeps} sweeps: {ours.perplexity:,.0f} and {ours.npmi:.3f}, "
                f"against {peer.perplexity:,.0f} and {peer.npmi:.3f}"
            )
            job = f"LDA, to the peer's {goal}"
            yield Row(job, "5,622 cut", ours.seconds, peer=name, peer_warm=peer.seconds, note=note)
