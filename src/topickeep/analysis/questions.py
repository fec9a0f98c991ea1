"""The three questions of Sim et al., section 4."""

from collections.abc import Collection, Iterator

import numpy as np
from scipy.special import entr

from topickeep.analysis.relative import relative
from topickeep.analysis.stats import Estimate, Values, interval, paired_test
from topickeep.io.scores import Scores, aligned, of_metric, without
from topickeep.topics.kmeans import centres, nearest
from topickeep.topics.vectors import TopicVectors

EXTRACTIVE = 0.9  # the least copy rate of an extractive system
Answers = Iterator[tuple[str, Estimate]]


def families(scores: Scores, rivals: list[str]) -> tuple[list[str], list[str]]:
    """The extractive and the abstractive systems, by what they do rather than by what they are called."""
    rates = {name: score.values.mean() for name, score in of_metric(scores, "copy_rate").items() if name in rivals}
    return [name for name in rates if rates[name] >= EXTRACTIVE], [name for name in rates if rates[name] < EXTRACTIVE]


def extractive_or_abstractive(scores: Scores, rivals: list[str], flagged: Collection[str]) -> Answers:
    """The abstractive systems' mean KL less the extractive ones', as it stands and with its confounds removed."""
    extractive, abstractive = families(scores, rivals)
    unflagged = without(scores, flagged)
    for name, metric, subset in [
        ("gap", "kl", scores),
        ("gap_excess", "kl_excess", scores),
        ("gap_equal_length", "kl_equal_length", scores),
        ("gap_excess_unflagged", "kl_excess", unflagged),
        ("gap_equal_length_unflagged", "kl_equal_length", unflagged),
    ]:
        found = of_metric(subset, metric)
        if extractive and abstractive and found.keys() >= {*extractive, *abstractive}:
            values = aligned(*(found[system] for system in extractive + abstractive))
            if len(values):
                gap = values[..., len(extractive) :].mean(axis=-1) - values[..., : len(extractive)].mean(axis=-1)
                yield name, Estimate(*paired_test(gap)[:3])


def gold_follows_sources(scores: Scores) -> Answers:
    gold, unrelated = scores["gold"], scores["other_cluster"]
    if "js" in gold and "js" in unrelated:
        yield "gold_relative", relative(gold["js"], gold["js_random"], unrelated["js"])
        yield "gold_kl_excess", interval(gold["kl_excess"].values)


def topics_are_even(sources: TopicVectors, gold: TopicVectors) -> Answers:
    """From texts per topic under every seed's model."""
    sources, gold = sources.known(), gold.known()
    _, seeds, topics = sources.theta.shape
    rows = {key: row for row, key in enumerate(dict.fromkeys(sources.ids))}
    gold = gold[np.flatnonzero([key in rows for key in gold.ids])]
    counts = np.zeros((len(rows), seeds, 2, topics), np.float32)
    for seed in range(seeds):
        found = centres(sources.theta[:, seed])
        for side, texts in enumerate([sources, gold] if gold.ids else [sources]):
            owners = np.array([rows[key] for key in texts.ids])
            np.add.at(counts[:, seed, side], (owners, nearest(texts.theta[:, seed], found)), 1)

    def shares(means: Values) -> Values:
        return np.asarray(means.clip(0) / means.clip(0).sum(axis=-1, keepdims=True))

    yield "largest_topic_share", interval(counts[:, :, 0], lambda means: shares(means).max(axis=-1))
    yield "effective_topics", interval(counts[:, :, 0], lambda means: np.exp(entr(shares(means)).sum(axis=-1)))
    if gold.ids:
        both = counts[counts[:, 0, 1].any(axis=1)]
        yield (
            "gold_share_moved",
            interval(both, lambda means: abs(np.diff(shares(means), axis=-2)).sum(axis=(-1, -2)) / 2),
        )
