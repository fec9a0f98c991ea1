"""The topic models behind `topics_kept`.

They are not those behind KL. Those follow the paper, so they learn junk as topics, and their K moves with the seeds.
"""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from topickeep.text.tokenized import Tokenized
from topickeep.topics.engines import cvb0
from topickeep.topics.fitting import Fitter
from topickeep.topics.models import Models
from topickeep.topics.vocabulary import learn, load_vocabulary, save_vocabulary

TOPICS = 30
TOPICS_FOR_A_CLUSTER = 3  # A few clusters do not span all subjects, so the other topics stay empty.
ALPHA, ETA = 0.1, 0.1
SWEEPS = 20
# Fits to a small corpus differ more, and cost little. So each seed gets several, up to this many clusters in all.
MOST_FITS_FOR_A_SEED, CLUSTERS_FOR_A_SEED = 4, 1000
SEED_STEP = 2**40  # between the fits of one seed; a study's own seeds are lower


class KeptModel(NamedTuple):
    models: Models
    vocabulary: list[str]

    @classmethod
    def fit(cls, sources: Tokenized, seeds: list[int], min_texts: int | None) -> Self:
        """From sources without junk."""
        texts = learn(sources, min_texts, max_share=1)
        clusters = int(np.count_nonzero(np.diff(sources.group_starts)))
        topics = min(TOPICS, TOPICS_FOR_A_CLUSTER * clusters)
        fits = min(max(CLUSTERS_FOR_A_SEED // clusters, 1), MOST_FITS_FOR_A_SEED)
        all_seeds = [seed + number * SEED_STEP for seed in seeds for number in range(fits)]
        return cls(Fitter(texts.counts(), cvb0, ETA, SWEEPS).fit(topics, ALPHA, all_seeds), texts.vocabulary)

    @property
    def seeds(self) -> int:
        """How many of the study's seeds there are. The models of each are neighbours."""
        return sum(seed < SEED_STEP for seed in self.models.seeds)

    @classmethod
    def load(cls, models: Path, vocabulary: Path) -> Self:
        return cls(Models.load(models), load_vocabulary(vocabulary))

    def save(self, models: Path, vocabulary: Path) -> None:
        self.models.save(models)
        save_vocabulary(vocabulary, self.vocabulary)

    def word_profiles(self) -> NDArray[np.float32]:
        """Models x words x topics: each word's share in each topic, less an even share.

        One more row, of zeros, stands for every content word that the models do not know.
        """
        phi = self.models.phi
        models, words, fitted_topics = phi.shape
        profiles = np.zeros((models, words + 1, TOPICS), np.float32)
        profiles[:, :words, :fitted_topics] = phi / phi.sum(axis=2, keepdims=True)
        profiles[:, :words] -= 1 / TOPICS
        return profiles
