"""Fit, save and open the topic models behind the divergences and `topics_kept`, without a study."""

import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from topickeep.config.sections import Topics
from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.io.result_csv import write_csv
from topickeep.text.tokenized import Tokenized
from topickeep.topics.extracts import random_extracts
from topickeep.topics.fitting import Fitter
from topickeep.topics.kept.model import KeptModel
from topickeep.topics.models import Models
from topickeep.topics.preservation import Bags, SourceTopics
from topickeep.topics.selection import Topic, describe_topics, most_coherent, sweep_coherence
from topickeep.topics.vocabulary import learn, load_vocabulary, save_vocabulary

MODELS, VOCABULARY, TOPICS = "models.npz", "vocabulary.txt", "topics.csv"  # as in results/<dataset>/topic_model
KEPT_MODELS, KEPT_VOCABULARY = "kept_models.npz", "kept_vocabulary.txt"


class TopicModel(NamedTuple):
    models: Models
    vocabulary: list[str]

    @classmethod
    def fit(cls, documents: Tokenized, summaries: Sequence[str], settings: Topics) -> Self:
        summaries_seen = sorted(summaries) if settings.fit_on == "all" else []
        texts = learn(documents.followed_by(summaries_seen), settings.min_texts, settings.max_share)
        engine = importlib.import_module(settings.engine_module())
        fitter = Fitter(texts.counts(), engine, settings.eta, settings.passes())
        seeds = settings.seed_list()
        sweep = {k: fitter.fit(k, settings.alpha, seeds[: settings.sweep_seeds]) for k in sorted(set(settings.counts))}
        if len(sweep) == 1:
            (chosen,) = sweep
        else:
            chosen = most_coherent(sweep_coherence(texts, list(sweep.values()), settings.coherence_words))
        return cls(fitter.complete(sweep[chosen], seeds), texts.vocabulary)

    @classmethod
    def load(cls, folder: Path) -> Self:
        _check_has(folder, MODELS, VOCABULARY, TOPICS)
        return cls(Models.load(folder / MODELS), load_vocabulary(folder / VOCABULARY))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.models.save(folder / MODELS)
        save_vocabulary(folder / VOCABULARY, self.vocabulary)
        write_csv(folder / TOPICS, describe_topics(self.models, self.vocabulary), Topic._fields)

    def source_topics(self, ids: list[str], documents: Tokenized, budget: int) -> SourceTopics:
        means = Bags(ids, documents, self.vocabulary).infer(self.models).cluster_means()
        extracts = random_extracts(ids, documents, self.vocabulary, budget)
        return SourceTopics(ids, self.vocabulary, self.models, means, extracts)


def load_kept_model(folder: Path) -> KeptModel | None:
    """None for a folder that has only the divergences' models, as those of version 0.2.0 do."""
    if not (folder / KEPT_MODELS).exists():
        _check_has(folder, MODELS)
        log.info(f"{folder}: has no models for topics_kept, so they are fitted on this corpus.")
        return None
    _check_has(folder, KEPT_VOCABULARY)
    return KeptModel.load(folder / KEPT_MODELS, folder / KEPT_VOCABULARY)


def save_kept_model(model: KeptModel, folder: Path) -> None:
    model.save(folder / KEPT_MODELS, folder / KEPT_VOCABULARY)


def _check_has(folder: Path, *names: str) -> None:
    for name in names:
        if not (folder / name).is_file():
            raise InputError(f"{folder}: is not a saved topic model, since it lacks {name}.")
