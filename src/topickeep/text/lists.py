"""Tell the sentences of one text from several texts, where a table holds a list."""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from topickeep.text.sentences import split_sentences
from topickeep.text.words import stemmer, stop_words, words

MOST_COMPARED = 12  # items of one list
SINGLE_SHARE = 0.8  # A splitter does not agree with every split that another has made.


def are_single_sentences(lists: Sequence[list[str]]) -> bool:
    items = [item for texts in lists for item in texts[:MOST_COMPARED]]
    return fmean(len(split_sentences(item)) <= 1 for item in items) >= SINGLE_SHARE


def overlap(lists: Sequence[list[str]]) -> float:
    """The mean share of content words that two items of a list have in common (Dice's coefficient).

    Summaries of the same sources repeat each other, while the sentences of one summary do not.
    """
    shares = []
    for texts in lists:
        for first, second in combinations(map(content_stems, texts[:MOST_COMPARED]), 2):
            shares.append(2 * len(first & second) / max(1, len(first) + len(second)))
    return fmean(shares)


def content_stems(text: str) -> set[str]:
    return set(map(stemmer(), set(words(text)) - stop_words()))
