"""Each `small` network on whole texts: training tokens for each second of one core, and where the time goes."""

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from speed import Row
from speed._running import train

import numpy as np
import torch

from topickeep.core import plugins
from topickeep.neural.lessons import Pair, lessons
from topickeep.neural.model import Model
from topickeep.neural.trainer import Trainer
from topickeep.neural.vocabulary import Vocabulary, tokenize
from topickeep.summarizers import Summarizer


def rows(data: Path, work: Path) -> Iterator[Row]:
    clusters = train(data)[:1000]
    pairs = [
        Pair(list(map(tokenize, each.documents)), tokenize(each.references[0])) for each in clusters if each.references
    ]
    for name in "pointer_generator", "hi_map", "transformer", "copy_transformer":
        system = plugins.find(Summarizer, name, "method")(preset="small", training={"copy_steps": 0, "short_steps": 0})
        vocabulary = Vocabulary.learn((text for pair in pairs for text in pair.documents), system.shape.vocabulary)
        trainer = Trainer(Model.new(name, system.shape, vocabulary), system.training, "cpu", work)
        taken = islice(lessons(pairs, system.training, system.shape.source_tokens, 300), 12)
        first, last, *batches = (lesson.examples(vocabulary, np.random.default_rng(0)) for lesson in taken)
        trainer.update(first, 1)
        start = time.process_time()
        for batch in batches:
            trainer.update(batch, 1)
        seconds, tokens = (
            time.process_time() - start,
            sum(len(each.source + each.target) for own in batches for each in own),
        )
        with torch.profiler.profile() as profile:
            trainer.update(last, 1)
        costs = {
            event.key.removeprefix("aten::")
            .strip("_")
            .removeprefix("scaled_dot_product_")
            .replace("_for_cpu", ""): event.self_cpu_time_total
            for event in profile.key_averages()
        }
        top = sorted(costs, key=costs.__getitem__, reverse=True)[:2]
        note = ", ".join(
            [
                f"{tokens / seconds:,.0f} tokens a second",
                *(f"{key} {costs[key] / sum(costs.values()):.0%}" for key in top),
            ]
        )
        yield Row(f"Training a `small` `{name}`", f"{len(batches)} batches", seconds, note=note)
