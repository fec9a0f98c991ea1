"""Fit LDA for several seeds."""

from types import ModuleType
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from topickeep.core.progress import track
from topickeep.topics.models import Models


def fit(counts: csr_array, engine: ModuleType, topics: int, seeds: list[int], alpha: float, **settings: Any) -> Models:
    """Each model has its topics in falling order of the words that they explain."""
    frequency = counts.sum(axis=0)
    models = np.empty((len(seeds), counts.shape[1], topics), np.float32)
    for index, seed in enumerate(track(seeds, len(seeds), "seeds")):
        phi = engine.fit(counts, topics, alpha, seed=seed, **settings)
        models[index] = phi[:, np.argsort(-(frequency[:, None] * phi / phi.sum(axis=1, keepdims=True)).sum(axis=0))]
    return Models(models, seeds, alpha)
