"""The topics that a system drops or inflates."""

from collections.abc import Iterator

from topickeep.analysis.stats import LEVEL, holm, paired_test
from topickeep.topics.vectors import TopicVectors

COLUMNS = ["source_share", "shift", "low", "high", "p_holm", "verdict"]


def shifts(sources: TopicVectors, summaries: TopicVectors) -> Iterator[tuple[float, float, float, float, float, str]]:
    """For each topic of the first seed's model: its mean weight in the sources, and how far the summaries move it."""
    source, summary = (vectors.theta[:, 0].astype(float) for vectors in sources.pair(summaries.known()))
    tests = [paired_test(column[:, None]) for column in (summary - source).T] if len(source) else []
    for topic, (test, p) in enumerate(zip(tests, holm([test.p for test in tests]), strict=True)):
        yield source[:, topic].mean(), *test[:3], p, "" if p >= LEVEL else "inflates" if test.mean > 0 else "drops"
