"""Fit, save and open the topic model behind the divergences, without a study."""

import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from topickeep.config.sections import Topics
from topickeep.core.errors import InputError
from topickeep.io.result_csv import write_csv
from topickeep.text.tokenized import Tokenized
from topickeep.topics.extracts import random_extracts
from topickeep.topics.fitting import Fitter
from topickeep.topics.models import Models
from topickeep.topics.preservation import Bags, SourceTopics
from topickeep.topics.selection import Topic, describe_topics, most_coherent, sweep_coherence
from topickeep.topics.vocabulary import learn, load_vocabulary, save_vocabulary

MODELS, VOCABULARY, TOPICS = "models.npz", "vocabulary.txt", "topics.csv"  # as in results/<dataset>/topic_model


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
        for name in MODELS, VOCABULARY, TOPICS:
            if not (folder / name).is_file():
                raise InputError(f"{folder}: is not a saved topic model, since it lacks {name}.")
        return cls(Models.load(folder / MODELS), load_vocabulary(folder / VOCABULARY))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.models.save(folder / MODELS)
        save_vocabulary(folder / VOCABULARY, self.vocabulary)
        write_csv(folder / TOPICS, describe_topics(self.models, self.vocabulary), Topic._fields)

    def source_topics(self, ids: list[str], documents: Tokenized) -> SourceTopics:
        means = Bags(ids, documents, self.vocabulary).infer(self.models).cluster_means()
        return SourceTopics(ids, self.vocabulary, self.models, means, random_extracts(ids, documents, self.vocabulary))
