"""Learn salience from clusters with references.

To save memory, the clusters are divided into parts, and a part's examples are made afresh whenever it comes up.
"""

import math
from collections.abc import Sequence

import numpy as np

from topickeep.core.errors import InputError
from topickeep.core.progress import track
from topickeep.core.records import Cluster
from topickeep.summarizers.keeper.features import features
from topickeep.summarizers.keeper.grams import Floats, Mask
from topickeep.summarizers.keeper.network import Adam, random_layers
from topickeep.summarizers.keeper.priors import REFERENCE_USES, Priors, tally
from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.salience import USES, Learned, Scale
from topickeep.text.words import words

SEED = 0
HIDDEN_UNITS = (128, 64)
FIRST_LEARNING_RATE = 3e-3  # It falls in a straight line towards zero.
CHARACTERS_IN_A_PART = 1_000_000
PASSES = 2
FEWEST_PARTS_LEARNED = 12  # A small split gets more passes.
MOST_PARTS_LEARNED = 240  # This bounds the time that a large split takes.

Part = list[Cluster]


def learn(clusters: Sequence[Cluster]) -> Learned:
    with_references = [cluster for cluster in clusters if cluster.references and any(map(words, cluster.documents))]
    if not with_references:
        raise InputError("no cluster of the train split has a reference and words. Set keeper's `learn: false`.")
    parts = _random_parts(with_references)
    priors = Priors.count(parts)

    passes = max(PASSES, math.ceil(FEWEST_PARTS_LEARNED / len(parts)))
    schedule = (parts * passes)[:MOST_PARTS_LEARNED]
    for number, part in enumerate(track(schedule, len(schedule), "parts learned")):
        values, labels = _examples(part, priors)
        generator = np.random.RandomState(SEED)  # NumPy promises never to change this generator's numbers.
        if number == 0:
            scale = Scale.of(values)
            feature_count = values.shape[1]
            optimiser = Adam(random_layers([feature_count, *HIDDEN_UNITS, USES], generator))
        scale = scale.widened(values)
        learning_rate = FIRST_LEARNING_RATE * (1 - number / len(schedule))
        optimiser.train(scale.standardised(values), labels, learning_rate, generator)
    return Learned(priors, scale, optimiser.layers)


def _random_parts(clusters: Sequence[Cluster]) -> list[Part]:
    characters = sum(sum(map(len, cluster.documents)) for cluster in clusters)
    part_count = min(math.ceil(characters / CHARACTERS_IN_A_PART), len(clusters))
    order = np.random.default_rng(SEED).permutation(len(clusters))
    parts = []
    for numbers in np.array_split(order, part_count):
        parts.append([clusters[number] for number in numbers])
    return parts


def _examples(part: Part, priors: Priors) -> tuple[Floats, Mask]:
    """Each gram of each cluster is an example, with its features and whether the reference has it over n times."""
    values = []
    reference_uses = []
    for cluster in part:
        reading = Reading(cluster.documents)
        cluster_tally = tally(reading, cluster.references)
        # A cluster's priors come from the other clusters alone, as a test cluster's do.
        values.append(features(reading, priors.leaving_out(reading.keys, cluster_tally)))
        reference_uses.append(cluster_tally[:, REFERENCE_USES])
    labels = np.concatenate(reference_uses)[:, None] > np.arange(USES)  # (examples, USES)
    return np.concatenate(values), labels
