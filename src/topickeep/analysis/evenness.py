"""Whether texts are spread evenly over the topics: the third question of Sim et al., section 4.

In a finite sample, every measure here shows some unevenness even where there is none. An interval round it would miss
the truth, so each measure is instead set against what chance alone gives.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.special import entr

from topickeep.analysis.stats import DRAWS, FEWEST_CLUSTERS, LEVEL, Test, Values
from topickeep.topics.kmeans import centres, nearest
from topickeep.topics.vectors import TopicVectors

BY_CHANCE = "_by_chance"  # This ends the name of a measure's baseline.
ROUNDING = 1e-6  # A draw that is this close to the observed value equals it.

Answers = Iterator[tuple[str, Test]]  # each measure's name, then its value, range and p-value, or NaN for none


class Texts(NamedTuple):
    """Where each text comes from, and its topic under each seed."""

    clusters: NDArray[np.intp]  # texts; the clusters are numbered from 0, and each has a source
    topics: NDArray[np.intp]  # texts x seeds


def topics_are_even(sources: TopicVectors, gold: TopicVectors) -> Answers:
    """How evenly the sources spread over the topics, and how far gold's spread is from theirs."""
    sources = sources.known()
    number_of_cluster = {cluster_id: number for number, cluster_id in enumerate(dict.fromkeys(sources.ids))}
    gold = gold.known()
    gold = gold[np.flatnonzero([cluster_id in number_of_cluster for cluster_id in gold.ids])]
    _, seeds, topic_count = sources.theta.shape
    centres_by_seed = [centres(sources.theta[:, seed]) for seed in range(seeds)]

    source_texts = _assigned(sources, number_of_cluster, centres_by_seed)
    yield from spread_of_sources(source_texts, topic_count)
    if gold.ids:
        yield from spread_of_gold(source_texts, _assigned(gold, number_of_cluster, centres_by_seed), topic_count)


def _assigned(vectors: TopicVectors, number_of_cluster: dict[str, int], centres_by_seed: list[Values]) -> Texts:
    """Give each text the topic of its nearest K-Means centre, under every seed's model."""
    clusters = np.array([number_of_cluster[cluster_id] for cluster_id in vectors.ids])
    topics = [nearest(vectors.theta[:, seed], seed_centres) for seed, seed_centres in enumerate(centres_by_seed)]
    return Texts(clusters, np.column_stack(topics))


def spread_of_sources(sources: Texts, topic_count: int, draws: int = DRAWS) -> Answers:
    """The largest topic's share and the effective number of topics, against topics that are all equally likely.

    A draw adds one random number to all the topic numbers of a cluster, wrapping round. Documents that share a topic
    thus stay together, and so do seeds that found the same topics.
    """
    clusters = int(sources.clusters.max()) + 1
    topics = _numbered_alike(sources.topics, topic_count)  # texts x seeds
    counts = _counts(Texts(sources.clusters, topics), clusters, topic_count)  # clusters x seeds x topics
    shares = counts.sum(axis=0, dtype=np.float64) / len(topics)  # seeds x topics
    drawn_shares = _rotated_totals(counts, draws) / len(topics)  # draws x seeds x topics

    largest = shares.max(axis=-1).mean()
    drawn_largest = drawn_shares.max(axis=-1).mean(axis=-1)  # draws
    yield from _against_chance("largest_topic_share", largest, drawn_largest, clusters, uneven_side=1)
    effective = _effective_topics(shares).mean()
    drawn_effective = _effective_topics(drawn_shares).mean(axis=-1)  # draws
    yield from _against_chance("effective_topics", effective, drawn_effective, clusters, uneven_side=-1)


def _numbered_alike(topics: NDArray[np.intp], topic_count: int) -> NDArray[np.intp]:
    """Renumber each seed's topics to agree with the first seed's on as many texts as possible."""
    renumbered = np.empty_like(topics)  # texts x seeds
    for seed, seed_topics in enumerate(topics.T):
        overlaps = np.zeros((topic_count, topic_count))  # this seed's topics x the first seed's
        np.add.at(overlaps, (seed_topics, topics[:, 0]), 1)
        _, new_numbers = linear_sum_assignment(overlaps, maximize=True)
        renumbered[:, seed] = new_numbers[seed_topics]
    return renumbered


def _rotated_totals(counts: NDArray[np.float32], draws: int) -> Values:
    """The counts summed over the clusters, each rotated at random along its topics: draws x seeds x topics."""
    clusters, seeds, topic_count = counts.shape
    rng = np.random.default_rng(0)
    rotations = rng.integers(topic_count, size=(draws, clusters), dtype=np.int16)
    totals = np.zeros((draws, seeds, topic_count))
    for rotation in range(topic_count):
        totals += np.roll(np.tensordot(rotations == rotation, counts, axes=1), rotation, axis=-1)
    return totals


def _effective_topics(shares: Values) -> Values:
    """The number of equally large topics that would have the same entropy."""
    return np.asarray(np.exp(entr(shares).sum(axis=-1)))


def spread_of_gold(sources: Texts, gold: Texts, topic_count: int, draws: int = DRAWS) -> Answers:
    """The share of gold that would have to change topic to match the sources, against one spread for both.

    A draw reverses the gap between gold and sources in a random half of the clusters, under every seed alike.
    """
    all_clusters = int(sources.clusters.max()) + 1
    with_gold = np.unique(gold.clusters)
    source_parts = _parts(_counts(sources, all_clusters, topic_count)[with_gold])  # clusters x seeds x topics
    gold_parts = _parts(_counts(gold, all_clusters, topic_count)[with_gold])  # clusters x seeds x topics
    gaps = gold_parts - source_parts  # clusters x seeds x topics

    # A cluster of many documents weighs more among the sources than in gold. That alone is no gap in topics.
    common_shares = (source_parts + gold_parts).sum(axis=0) / 2  # seeds x topics
    gaps -= gaps.sum(axis=-1, keepdims=True) * common_shares

    rng = np.random.default_rng(0)
    signs = 2 * rng.integers(2, size=(draws, len(gaps)), dtype=np.int8) - 1  # draws x clusters
    moved = _share_moved(gaps.sum(axis=0)).mean()
    drawn_moved = _share_moved(np.tensordot(signs, gaps, axes=1)).mean(axis=-1)  # draws
    yield from _against_chance("gold_share_moved", moved, drawn_moved, len(gaps), uneven_side=1)


def _parts(counts: NDArray[np.float32]) -> Values:
    """What each cluster adds to each topic's share of all the texts."""
    return np.asarray(counts / counts.sum(axis=(0, 2), keepdims=True, dtype=np.float64))


def _share_moved(gaps: Values) -> Values:
    """The total variation distance, from the gaps between two sets of shares."""
    return np.asarray(abs(gaps).sum(axis=-1) / 2)


def _counts(texts: Texts, clusters: int, topic_count: int) -> NDArray[np.float32]:
    """Each cluster's texts by topic: clusters x seeds x topics."""
    _, seeds = texts.topics.shape
    counts = np.zeros((clusters, seeds, topic_count), np.float32)
    np.add.at(counts, (texts.clusters[:, None], np.arange(seeds), texts.topics), 1)
    return counts


def _against_chance(name: str, observed: float, drawn: Values, clusters: int, uneven_side: int) -> Answers:
    """The observed value with its one-sided p-value, then the draws' mean and the range that holds 95% of them."""
    if clusters < FEWEST_CLUSTERS:
        yield name, Test(float(observed), np.nan, np.nan, np.nan)
        return
    as_uneven = int((uneven_side * (drawn - observed) > -ROUNDING).sum())
    yield name, Test(float(observed), np.nan, np.nan, (as_uneven + 1) / (len(drawn) + 1))
    low, high = np.quantile(drawn, [LEVEL / 2, 1 - LEVEL / 2]).tolist()
    yield name + BY_CHANCE, Test(float(drawn.mean()), low, high, np.nan)
