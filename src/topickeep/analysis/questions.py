"""The three questions of Sim et al., section 4."""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from topickeep.analysis.relative import relative
from topickeep.analysis.stats import Estimate, Values, interval, paired_test
from topickeep.io.scores import Score, Scores, aligned, of_metric, without
from topickeep.topics.kmeans import centres, nearest
from topickeep.topics.vectors import TopicVectors

EXTRACTIVE = 0.9  # A system whose copy rate reaches this is extractive.

# These index the axis of the topic counts that says which kind of text was counted.
SOURCES = 0
GOLD = 1

Answers = Iterator[tuple[str, Estimate]]  # each measure's name and value


def families(scores: Scores, rivals: list[str]) -> tuple[list[str], list[str]]:
    """The extractive and the abstractive systems, by what they do rather than by what they are called."""
    copy_rates = {
        system: score.values.mean() for system, score in of_metric(scores, "copy_rate").items() if system in rivals
    }
    extractive = [system for system, rate in copy_rates.items() if rate >= EXTRACTIVE]
    abstractive = [system for system, rate in copy_rates.items() if rate < EXTRACTIVE]
    return extractive, abstractive


def extractive_or_abstractive(scores: Scores, rivals: list[str], flagged: Collection[str]) -> Answers:
    """The abstractive systems' mean KL less the extractive ones', as it stands and with its confounds removed."""
    extractive, abstractive = families(scores, rivals)
    if not extractive or not abstractive:
        return
    unflagged = without(scores, flagged)
    divergences = {
        "gap": of_metric(scores, "kl"),
        "gap_excess": of_metric(scores, "kl_excess"),
        "gap_equal_length": of_metric(scores, "kl_equal_length"),
        "gap_excess_unflagged": of_metric(unflagged, "kl_excess"),
        "gap_equal_length_unflagged": of_metric(unflagged, "kl_equal_length"),
    }
    for measure, by_system in divergences.items():
        gap = _gap_between_families(by_system, extractive, abstractive)
        if gap is not None:
            yield measure, gap


def _gap_between_families(
    by_system: dict[str, Score], extractive: list[str], abstractive: list[str]
) -> Estimate | None:
    """The abstractive mean less the extractive mean, or None if no cluster has a score from every system."""
    systems = extractive + abstractive
    if any(system not in by_system for system in systems):
        return None
    values = aligned(*(by_system[system] for system in systems))  # clusters x seeds x systems
    if len(values) == 0:
        return None
    extractive_mean = values[..., : len(extractive)].mean(axis=-1)  # clusters x seeds
    abstractive_mean = values[..., len(extractive) :].mean(axis=-1)  # clusters x seeds
    test = paired_test(abstractive_mean - extractive_mean)
    return Estimate(test.mean, test.low, test.high)


def gold_follows_sources(scores: Scores) -> Answers:
    """How close gold is to its sources, measured against random sentences and an unrelated summary."""
    gold = scores["gold"]
    unrelated = scores["other_cluster"]
    if "js" in gold and "js" in unrelated:
        yield "gold_relative", relative(gold["js"], gold["js_random"], unrelated["js"])
        yield "gold_kl_excess", interval(gold["kl_excess"].values)


def topics_are_even(sources: TopicVectors, gold: TopicVectors) -> Answers:
    """How evenly the sources spread over the topics, and how far gold's spread is from theirs."""
    counts = _texts_per_topic(sources.known(), gold.known())  # clusters x seeds x (sources, gold) x topics
    source_counts = counts[:, :, SOURCES]  # clusters x seeds x topics
    yield "largest_topic_share", interval(source_counts, _largest_share)
    yield "effective_topics", interval(source_counts, _effective_topics)

    has_gold = counts[:, 0, GOLD].any(axis=1)  # clusters; every seed counts the same texts, so the first will do
    if has_gold.any():
        yield "gold_share_moved", interval(counts[has_gold], _share_moved)


def _texts_per_topic(sources: TopicVectors, gold: TopicVectors) -> NDArray[np.float32]:
    """Count each cluster's texts by their nearest K-Means centre, under every seed's model."""
    _, seeds, topics = sources.theta.shape
    row_of_cluster = {cluster_id: row for row, cluster_id in enumerate(dict.fromkeys(sources.ids))}
    has_sources = [cluster_id in row_of_cluster for cluster_id in gold.ids]
    gold = gold[np.flatnonzero(has_sources)]
    texts_by_kind = {SOURCES: sources, GOLD: gold} if gold.ids else {SOURCES: sources}

    counts = np.zeros((len(row_of_cluster), seeds, 2, topics), np.float32)  # the third axis is (sources, gold)
    for seed in range(seeds):
        topic_centres = centres(sources.theta[:, seed])  # topics x topics
        for kind, texts in texts_by_kind.items():
            rows = np.array([row_of_cluster[cluster_id] for cluster_id in texts.ids])  # texts
            nearest_topics = nearest(texts.theta[:, seed], topic_centres)  # texts
            np.add.at(counts[:, seed, kind], (rows, nearest_topics), 1)
    return counts


def _shares(mean_counts: Values) -> Values:
    """Scale the last axis, the topics, to sum to 1. Rounding can leave a resampled count just below zero."""
    counts = mean_counts.clip(0)
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True))


def _largest_share(mean_counts: Values) -> Values:
    return np.asarray(_shares(mean_counts).max(axis=-1))


def _effective_topics(mean_counts: Values) -> Values:
    """The number of equally large topics that would have the same entropy."""
    entropy = entr(_shares(mean_counts)).sum(axis=-1)
    return np.asarray(np.exp(entropy))


def _share_moved(mean_counts: Values) -> Values:
    """The share of gold that would have to change topic to match the sources: the total variation distance."""
    shares = _shares(mean_counts)  # ... x (sources, gold) x topics
    gaps = shares[..., GOLD, :] - shares[..., SOURCES, :]  # ... x topics
    return np.asarray(abs(gaps).sum(axis=-1) / 2)
