"""The topics that a system drops or inflates."""

from collections.abc import Iterator
from typing import NamedTuple

from topickeep.analysis.stats import LEVEL, holm, paired_test
from topickeep.topics.vectors import TopicVectors


class Shift(NamedTuple):
    """What a system's summaries do to one topic."""

    source_share: float  # the topic's mean weight in the sources
    shift: float  # its mean weight in the summaries, less that in the sources
    low: float
    high: float
    p_holm: float
    verdict: str  # "drops", "inflates", or "" if the shift is not significant


COLUMNS = list(Shift._fields)


def shifts(sources: TopicVectors, summaries: TopicVectors) -> Iterator[Shift]:
    """The shift of each topic of the first seed's model, in the order of the topics."""
    sources, summaries = sources.pair(summaries.known())
    if not sources.ids:
        return
    source_weights = sources.theta[:, 0].astype(float)  # clusters x topics
    summary_weights = summaries.theta[:, 0].astype(float)  # clusters x topics
    changes = summary_weights - source_weights  # clusters x topics
    _, topics = changes.shape

    tests = [paired_test(changes[:, topic, None]) for topic in range(topics)]
    corrected = holm([test.p for test in tests])
    for topic, test in enumerate(tests):
        source_share = source_weights[:, topic].mean()
        p_holm = corrected[topic]
        yield Shift(source_share, test.mean, test.low, test.high, p_holm, _verdict(test.mean, p_holm))


def _verdict(shift: float, p_holm: float) -> str:
    if p_holm >= LEVEL:
        return ""
    return "inflates" if shift > 0 else "drops"
