import numpy as np
import pytest

from topickeep.analysis.stats import FEWEST_CLUSTERS
from topickeep.analysis.topic_shifts import shifts
from topickeep.topics.vectors import TopicVectors

SOURCE = np.array([0.5, 0.3, 0.2])


def vectors(theta):
    ones = np.ones(len(theta), int)
    return TopicVectors([f"c{row}" for row in range(len(theta))], ones, ones, np.array(theta, np.float32)[:, None])


def verdicts(changes):
    return [shift.verdict for shift in shifts(vectors([SOURCE] * len(changes)), vectors(SOURCE + changes))]


@pytest.mark.parametrize(
    ("clusters", "change", "expected"),
    [
        (FEWEST_CLUSTERS, 0.2, ["drops", "inflates", ""]),
        (FEWEST_CLUSTERS - 1, 0.2, ["", "", ""]),
        (200, 0.006, ["drops", "inflates", ""]),
        (200, 0.004, ["", "", ""]),
    ],
)
def test_a_shift_is_named_only_if_it_is_large_enough_and_from_enough_clusters(clusters, change, expected):
    noise = 0.001 * np.random.default_rng(0).normal(size=(clusters, 3))
    assert verdicts(noise + np.array([-change, change, 0])) == expected


def test_summaries_that_each_keep_to_one_topic_shift_none():
    summaries = np.repeat(np.eye(3), [102, 60, 38], axis=0)
    assert verdicts(summaries - SOURCE) == ["", "", ""]
