"""Learn salience from clusters with references. The clusters are read afresh on each pass, to save memory."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier

from topickeep.core.errors import InputError
from topickeep.core.progress import track
from topickeep.core.records import Cluster
from topickeep.summarizers.keeper.features import Floats, features
from topickeep.summarizers.keeper.grams import Keys
from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.salience import USES, Learned, Priors

HIDDEN, BATCH, RATE = (128, 64), 1024, 3e-3
CHARACTERS_AT_ONCE = 1_000_000
PASSES, LEAST_PARTS, MOST_PARTS = 2, 12, 240  # the last bounds the time that a large split takes
FEWEST_CLUSTERS = 2  # in which a gram must occur to have a prior


def learn(clusters: Sequence[Cluster]) -> Learned:
    clusters = [cluster for cluster in clusters if cluster.references]
    if not clusters:
        raise InputError("no cluster of the train split has a reference. To do without, set keeper's `learn: false`.")
    order, size = np.random.default_rng(0).permutation(len(clusters)), sum(sum(map(len, c.documents)) for c in clusters)
    places = np.array_split(order, min(math.ceil(size / CHARACTERS_AT_ONCE), len(clusters)))
    parts = [[clusters[place] for place in part] for part in places]
    priors = _count(parts)
    parts *= max(PASSES, math.ceil(LEAST_PARTS / len(parts)))
    del parts[MOST_PARTS:]
    network, learned = MLPClassifier(HIDDEN, learning_rate_init=RATE, random_state=0), None
    for number, part in enumerate(track(parts, len(parts), "parts learned")):
        values, uses = map(np.concatenate, zip(*(_example(cluster, priors) for cluster in part), strict=True))
        if learned is None:
            learned = Learned(
                priors, np.array([values.mean(0), values.std(0) + 1e-3, values.min(0), values.max(0)]), []
            )
        else:  # scikit-learn has no public way to lower Adam's rate
            network._optimizer.learning_rate_init = RATE * (1 - number / len(parts))
        learned.scale[2:] = np.minimum(learned.scale[2], values.min(0)), np.maximum(learned.scale[3], values.max(0))
        network.batch_size = min(BATCH, len(values))
        network.partial_fit(learned.scaled(values), uses[:, None] > np.arange(USES), classes=np.arange(USES))
    assert learned
    learned.layers.extend(map(np.vstack, zip(network.coefs_, network.intercepts_, strict=True)))
    return learned


def _own_record(cluster: Cluster) -> tuple[Reading, Floats]:
    reading = Reading(cluster.documents)
    uses = reading.counts_in(cluster.references[:1])
    return reading, np.column_stack([np.ones(len(uses)), uses > 0, reading.counts, uses]).astype(np.float32)


def _example(cluster: Cluster, priors: Priors) -> tuple[Floats, NDArray[np.float32]]:
    """A cluster's priors come from the other clusters alone, as a test cluster's do."""
    reading, own = _own_record(cluster)
    others = priors.of(reading.keys) - own
    return features(reading, np.where(others[:, :1] >= FEWEST_CLUSTERS, others, 0)), own[:, 3]


def _count(parts: Sequence[Sequence[Cluster]]) -> Priors:
    keys: list[Keys] = [np.zeros(1, np.int64)]  # no gram has this key; it keeps the table from being empty
    rows = [np.full((1, 4), FEWEST_CLUSTERS, np.float32)]
    for part in track(parts, len(parts), "parts counted"):
        for reading, own in map(_own_record, part):
            keys.append(reading.keys)
            rows.append(own)
        if part is parts[-1] or sum(map(len, keys[1:])) > max(len(keys[0]) / 2, 10**6):
            distinct, which = np.unique(np.concatenate(keys), return_inverse=True)
            sums = [np.bincount(which, column).astype(np.float32) for column in np.concatenate(rows).T]
            keys, rows = [distinct], [np.column_stack(sums)]
    common = rows[0][:, 0] >= FEWEST_CLUSTERS
    return Priors(keys[0][common], rows[0][common])
