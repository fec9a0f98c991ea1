"""A cluster's topic mixture under each of keeper's topic models, in the form that the search takes."""

from collections.abc import Sequence

import numpy as np

from topickeep.summarizers.keeper.features import Floats
from topickeep.summarizers.keeper.search import MODELS, TOPICS, Mixture
from topickeep.summarizers.keeper.survey import ALPHA, SETTINGS, Survey
from topickeep.text.tokenized import Tokenized
from topickeep.topics.inference import infer
from topickeep.topics.vocabulary import encode

WIDEST = max(k for k, _, _ in SETTINGS)


class Mixtures:
    def __init__(self, survey: Survey) -> None:
        self.vocabulary, self.models = survey.vocabulary, survey.models
        self.numbers = {word: number for number, word in enumerate(self.vocabulary)}
        self.phi = np.zeros((len(self.vocabulary), WIDEST, MODELS), np.float32)
        for number, phi in enumerate(self.models):
            self.phi[:, : phi.shape[1], number] = phi

    def targets(self, clusters: Sequence[Sequence[str]]) -> Floats:
        """Clusters x topics x models: the mean of the documents' vectors. It is zero if none has a known word."""
        counts = encode([text for documents in clusters for text in documents], self.vocabulary)[:, :-1]
        known, theta = counts.sum(axis=1) > 0, np.zeros((counts.shape[0], WIDEST, MODELS), np.float32)
        for number, phi in enumerate(self.models):
            theta[:, : phi.shape[1], number] = infer(counts, phi[None], ALPHA)[:, 0]
        sums = np.zeros((len(clusters), WIDEST, MODELS), np.float32)
        np.add.at(sums, np.repeat(np.arange(len(clusters)), list(map(len, clusters)))[known], theta[known])
        return np.asarray(sums / sums.sum(axis=1, keepdims=True).clip(1))

    def of(self, passages: Tokenized, target: Floats) -> Mixture:
        numbers = passages.terms(self.numbers)
        known = np.flatnonzero(numbers >= 0)
        used, tokens = np.unique(numbers[known], return_inverse=True)
        order, models = np.argsort(-target, axis=0), np.arange(MODELS)
        largest, own = order[: TOPICS - 1], self.phi[used]
        others = target.copy()
        others[largest, models] = 0
        rest = others.sum(axis=0) + 1e-9
        phi = np.concatenate([own[:, largest, models], np.einsum("wkm,km->wm", own, others / rest)[:, None]], axis=1)
        alphas = np.full((TOPICS, MODELS), ALPHA, np.float32)
        alphas[-1] *= [k - (TOPICS - 1) for k, _, _ in SETTINGS]
        return Mixture(
            np.searchsorted(known, passages.group_tokens),
            tokens.astype(np.uint32),
            passages.places()[known] - 1,
            np.ascontiguousarray(phi.reshape(len(used), TOPICS * MODELS), np.float32),
            np.vstack([target[largest, models], rest]).ravel(),
            alphas.ravel(),
        )
