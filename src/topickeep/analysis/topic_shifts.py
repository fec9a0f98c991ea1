"""The topics that a system drops or inflates."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from topickeep.analysis.stats import FEWEST_CLUSTERS, LEVEL, holm, mean_test
from topickeep.topics.vectors import TopicVectors

SMALLEST_SHIFT = 0.005  # A change of under half a percentage point is no finding, however steady it is.


class Shift(NamedTuple):
    """What a system's summaries do to one topic."""

    source_share: float  # the topic's mean weight in the sources
    shift: float  # its mean weight in the summaries, less that in the sources
    low: float
    high: float
    p_holm: float
    verdict: str  # "drops", "inflates", or "" if the shift is small, uncertain or from too few clusters


COLUMNS = list(Shift._fields)


def shifts(sources: TopicVectors, *runs: TopicVectors) -> Iterator[Shift]:
    """The shift of each topic of the first seed's model, in the order of the topics. `runs` are one system's."""
    for summaries in runs:
        sources = sources.pair(summaries.known())[0]
    if not sources.ids:
        return
    source_weights = sources.theta[:, 0].astype(float)  # clusters x topics
    summary_weights = [sources.pair(summaries)[1].theta[:, 0].astype(float) for summaries in runs]
    changes = np.stack(summary_weights, axis=-1) - source_weights[..., None]  # clusters x topics x runs
    clusters, topics, _ = changes.shape

    # Ranks would mislead here: a summary that keeps to its main topic lowers every other topic in most clusters.
    tests = [mean_test(changes[:, topic]) for topic in range(topics)]
    corrected = holm([test.p for test in tests]) if clusters >= FEWEST_CLUSTERS else np.full(topics, np.nan)
    for topic, test in enumerate(tests):
        source_share = source_weights[:, topic].mean()
        p_holm = corrected[topic]
        yield Shift(source_share, test.mean, test.low, test.high, p_holm, _verdict(test.mean, p_holm))


def _verdict(shift: float, p_holm: float) -> str:
    if p_holm < LEVEL and abs(shift) >= SMALLEST_SHIFT:
        return "inflates" if shift > 0 else "drops"
    return ""
