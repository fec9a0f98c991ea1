"""Fit LDA (section 3.1) for several seeds."""

from dataclasses import dataclass
from types import ModuleType

import numpy as np
from scipy.sparse import csr_array

from topickeep.core.progress import track
from topickeep.topics.models import Models


@dataclass(frozen=True)
class Fitter:
    counts: csr_array  # texts x words
    engine: ModuleType  # a module of topics/engines
    eta: float
    sweeps: int

    def fit(self, topics: int, alpha: float, seeds: list[int]) -> Models:
        """Each model has its topics in falling order of the words that they explain."""
        frequency = self.counts.sum(axis=0)
        models = np.empty((len(seeds), len(frequency), topics), np.float32)
        for index, seed in enumerate(track(seeds, len(seeds), "seeds")):
            phi = self.engine.fit(self.counts, topics, alpha, eta=self.eta, seed=seed, sweeps=self.sweeps)
            words_explained = (frequency[:, None] * phi / phi.sum(axis=1, keepdims=True)).sum(axis=0)
            models[index] = phi[:, np.argsort(-words_explained)]
        return Models(models, seeds, alpha)

    def complete(self, models: Models, seeds: list[int]) -> Models:
        """`models` has the first of those seeds. Fit the rest."""
        further = self.fit(models.topics, models.alpha, seeds[len(models.seeds) :])
        return Models(np.concatenate([models.phi, further.phi]), seeds, models.alpha)
