"""Each `small` network on whole texts: training tokens for each second of one core, and where the time goes."""

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from speed import Row
from speed._running import train
from speed.interfaces import NETWORKS

import numpy as np
import torch

from topickeep.core import plugins
from topickeep.neural.lessons import Pair, lessons
from topickeep.neural.model import Model
from topickeep.neural.trainer import Trainer
from topickeep.neural.vocabulary import Example, Vocabulary, tokenize
from topickeep.summarizers import Summarizer

TIMED_BATCHES = 10
TARGET_TOKENS = 300


def costliest_operations(trainer: Trainer, batch: list[Example]) -> list[str]:
    """The two that take most of one update, each with its share."""
    with torch.profiler.profile() as profile:
        trainer.update(trainer.prepare(batch), 1)
    costs = {short_name(event.key): event.self_cpu_time_total for event in profile.key_averages()}
    total = sum(costs.values())
    costliest = sorted(costs, key=costs.get, reverse=True)[:2]
    return [f"{operation} {costs[operation] / total:.0%}" for operation in costliest]


def short_name(operation: str) -> str:
    name = operation.removeprefix("aten::").strip("_")
    return name.removeprefix("scaled_dot_product_").replace("_for_cpu", "")


def network_row(name: str, pairs: list[Pair], work: Path) -> Row:
    method = plugins.find(Summarizer, name, "method")
    system = method(preset="small", training={"copy_steps": 0, "short_steps": 0})
    documents = (document for pair in pairs for document in pair.documents)
    vocabulary = Vocabulary.learn(documents, system.shape.vocabulary)
    model = Model.new(name, system.shape, vocabulary)
    trainer = Trainer(model, system.training, "cpu", work)

    all_lessons = lessons(pairs, system.training, system.shape.source_tokens, TARGET_TOKENS)
    first_lessons = islice(all_lessons, 2 + TIMED_BATCHES)
    batches = [lesson.examples(vocabulary, np.random.default_rng(0)) for lesson in first_lessons]
    warm_up_batch, profiled_batch, *timed_batches = batches
    trainer.update(trainer.prepare(warm_up_batch), 1)
    start = time.process_time()
    for batch in timed_batches:
        trainer.update(trainer.prepare(batch), 1)
    seconds = time.process_time() - start

    tokens = sum(len(example.source) + len(example.target) for batch in timed_batches for example in batch)
    notes = [f"{tokens / seconds:,.0f} tokens a second", *costliest_operations(trainer, profiled_batch)]
    return Row(f"Training a `small` `{name}`", f"{len(timed_batches)} batches", seconds, note=", ".join(notes))


def rows(data: Path, work: Path) -> Iterator[Row]:
    pairs = []
    for cluster in train(data)[:1000]:
        documents = list(map(tokenize, cluster.documents))
        pairs.append(Pair(documents, tokenize(cluster.references[0])))
    for name in NETWORKS:
        yield network_row(name, pairs, work)
