"""What a summary gains from each use of a gram: overlap with an unseen reference, and coverage of the sources.

The sources' important words are treated as one more reference, so that one F-measure weighs both against length.
"""

from typing import NamedTuple

import numpy as np

from topickeep.summarizers.keeper.grams import Doubles, Floats, is_content_word, is_pair
from topickeep.summarizers.keeper.reading import Reading
from topickeep.summarizers.keeper.salience import Learned, unsupervised
from topickeep.text.salience import POWER, prominence

PAIR_WORTH = 2  # in words; far fewer pairs than words are shared with a reference
# These two are shares of the budget.
REFERENCE_LENGTH = 1.1
COVERAGE_WORTH = 0.4  # of all the sources' words together, at a weight of 1


class Gains(NamedTuple):
    by_use: Floats  # (grams, uses): what a gram's first use is worth, its second, and so on
    reference_length: float  # in words


def gains(reading: Reading, learned: Learned | None, budget: int, coverage_weight: float, factors: Doubles) -> Gains:
    """`factors` has one for each gram, from the cluster's aspects and earlier documents."""
    chances = learned(reading) if learned else unsupervised(reading, REFERENCE_LENGTH * budget)  # (grams, uses)
    by_use = chances * np.where(is_pair(reading.keys), PAIR_WORTH, 1)[:, None]
    by_use[:, 0] += coverage_weight * COVERAGE_WORTH * budget * importance_shares(reading)
    by_use *= factors[:, None]
    return Gains(by_use.astype(np.float32), reference_length=(REFERENCE_LENGTH + coverage_weight) * budget)


def importance_shares(reading: Reading) -> Doubles:
    """Each content word's share of the cluster's importance, by how often and how early it is mentioned."""
    mention_weights = prominence(reading.places) * reading.is_quotable  # (sentences,)
    mentions = np.bincount(reading.gram_rows, weights=mention_weights[reading.grams.texts])  # (grams,)
    importance = np.where(is_content_word(reading.keys), mentions**POWER, 0)
    return np.asarray(importance / (importance.sum() or 1))
