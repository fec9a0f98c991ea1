"""A cluster's topic mixture under each of keeper's topic models, in the form that the search takes."""

from collections.abc import Sequence

import numpy as np

from topickeep.summarizers.keeper.grams import Floats
from topickeep.summarizers.keeper.search import MODELS, TOPICS, Mixture
from topickeep.summarizers.keeper.survey import ALPHA, SETTINGS, Survey
from topickeep.text.tokenized import Tokenized
from topickeep.topics.inference import infer
from topickeep.topics.vocabulary import count_words, numbered

MOST_TOPICS = max(setting.topics for setting in SETTINGS)  # Smaller models are padded with zeros to this size.
MAIN_TOPICS = TOPICS - 1  # The search sees a cluster's largest topics one by one, and all the others pooled.
TINY = 1e-9  # keeps the pooled topic's weight above zero


class Mixtures:
    def __init__(self, survey: Survey) -> None:
        self.vocabulary = survey.vocabulary
        self.models = survey.models
        self.word_numbers = numbered(self.vocabulary)
        self.phi = np.zeros((len(self.vocabulary), MOST_TOPICS, MODELS), np.float32)
        for model, phi in enumerate(self.models):
            self.phi[:, : phi.shape[1], model] = phi

    def targets(self, clusters: Sequence[Sequence[str]]) -> Floats:
        """The mean of each cluster's documents' topic vectors, as (clusters, MOST_TOPICS, MODELS).

        Documents without a known word are left out. If that is all of them, the target is zero.
        """
        texts = [text for documents in clusters for text in documents]
        counts = count_words(Tokenized.of(clusters), self.vocabulary)  # (documents, words)
        theta = np.zeros((len(texts), MOST_TOPICS, MODELS), np.float32)
        for model, phi in enumerate(self.models):
            theta[:, : phi.shape[1], model] = infer(counts, phi[None], ALPHA)[:, 0]

        has_known_word = counts.sum(axis=1) > 0  # (documents,)
        cluster_of = np.repeat(np.arange(len(clusters)), [len(documents) for documents in clusters])
        sums = np.zeros((len(clusters), MOST_TOPICS, MODELS), np.float32)
        np.add.at(sums, cluster_of[has_known_word], theta[has_known_word])
        document_counts = sums.sum(axis=1, keepdims=True)  # Each vector adds up to 1.
        return np.asarray(sums / document_counts.clip(min=1))

    def of(self, passages: Tokenized, target: Floats) -> Mixture:
        """What the search needs to compare a choice of those passages with one cluster's target."""
        word_numbers = passages.terms(self.word_numbers)  # (tokens,), with -1 for an unknown word
        known_tokens = np.flatnonzero(word_numbers >= 0)
        used_words, phi_rows = np.unique(word_numbers[known_tokens], return_inverse=True)
        pooled_phi, pooled_target = _pool_minor_topics(self.phi[used_words], target)

        # The pooled topic has the prior of all the topics in it.
        alphas = np.full((TOPICS, MODELS), ALPHA, np.float32)
        alphas[-1] *= [setting.topics - MAIN_TOPICS for setting in SETTINGS]
        return Mixture(
            starts=np.searchsorted(known_tokens, passages.group_tokens),
            tokens=phi_rows.astype(np.uint32),
            places=passages.places()[known_tokens] - 1,
            phi=np.ascontiguousarray(pooled_phi.reshape(len(used_words), TOPICS * MODELS), np.float32),
            target=pooled_target.ravel(),
            alphas=alphas.ravel(),
        )


def _pool_minor_topics(phi: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Cut each model down from MOST_TOPICS to TOPICS: the target's main topics, and then all the others as one.

    `phi` is (words, topics, MODELS) and `target` is (topics, MODELS), both before and after.
    """
    models = np.arange(MODELS)
    main_topics = np.argsort(-target, axis=0)[:MAIN_TOPICS]  # (MAIN_TOPICS, MODELS)
    main_target = target[main_topics, models]
    main_phi = phi[:, main_topics, models]  # (words, MAIN_TOPICS, MODELS)

    # The pooled topic mixes the others' words in the proportions that the target has.
    minor_target = target.copy()
    minor_target[main_topics, models] = 0
    minor_weight = minor_target.sum(axis=0) + TINY  # (MODELS,)
    minor_phi = np.einsum("wkm,km->wm", phi, minor_target / minor_weight)  # (words, MODELS)

    pooled_phi = np.concatenate([main_phi, minor_phi[:, None]], axis=1)
    pooled_target = np.vstack([main_target, minor_weight])
    return pooled_phi, pooled_target
