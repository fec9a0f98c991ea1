"""Choose the number of topics by coherence (section 3.2), and name the chosen model's topics."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from topickeep.topics.models import Models, top_words
from topickeep.topics.vocabulary import Texts

LISTED_WORDS, LABEL_WORDS = 10, 3


class Coherence(NamedTuple):
    topics: int
    seed: int
    measure: str
    value: float  # the mean over the model's topics


class Topic(NamedTuple):
    topic: int  # counted from 1
    label: str
    words: str


def sweep_coherence(texts: Texts, sweep: Sequence[Models], words: int) -> list[Coherence]:
    """Every measure for every model of the sweep, from one count of the texts."""
    from topickeep.topics.coherence import coherence

    top_by_model = {}
    for models in sweep:
        for seed, phi in zip(models.seeds, models.phi, strict=True):
            top_by_model[models.topics, seed] = top_words(phi, words)
    by_topic = coherence(texts, np.concatenate(list(top_by_model.values())))
    rows = []
    start = 0
    for topics, seed in top_by_model:
        for measure, values in by_topic.items():
            rows.append(Coherence(topics, seed, measure, float(values[start : start + topics].mean())))
        start += topics
    return rows


def most_coherent(rows: Iterable[Coherence]) -> int:
    """The K with the best mean C_v. Of equals, the smallest."""
    c_v = defaultdict(list)
    for row in rows:
        if row.measure == "c_v":
            c_v[row.topics].append(row.value)
    return max(sorted(c_v), key=lambda topics: fmean(c_v[topics]))


def describe_topics(models: Models, vocabulary: list[str]) -> list[Topic]:
    """Topics have no identity across seeds, so the first seed's model gives every number and label."""
    described = []
    for number, top in enumerate(top_words(models.phi[0], LISTED_WORDS), 1):
        spelt = [vocabulary[word] for word in top]
        described.append(Topic(number, " ".join(spelt[:LABEL_WORDS]), " ".join(spelt)))
    return described
