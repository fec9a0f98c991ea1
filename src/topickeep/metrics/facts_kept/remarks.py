"""The facts that a summary dropped."""

import re
from collections.abc import Sequence

from topickeep.core.records import Remark
from topickeep.metrics.facts_kept.facts import Fact

LISTED = 8
LEAST_KEPT = 0.5  # A fact with less credit counts as dropped.
MOST_OVERLAP = 0.5  # Two facts that share more of their terms say much the same, so only the heavier is listed.


def dropped(facts: Sequence[Fact], credits: Sequence[float], documents: Sequence[str]) -> list[Remark]:
    """`facts` is heaviest first, and so is the result."""
    listed: list[Fact] = []
    for fact, credit in zip(facts, credits, strict=True):
        if len(listed) == LISTED:
            break
        if credit < LEAST_KEPT and all(_overlap(fact, other) <= MOST_OVERLAP for other in listed):
            listed.append(fact)
    return [Remark(fact.text, _as_in_source(fact.passage.sentence, documents), fact.weight) for fact in listed]


def _overlap(first: Fact, second: Fact) -> float:
    return len(set(first.terms) & set(second.terms)) / len({*first.terms, *second.terms})


def _as_in_source(sentence: str, documents: Sequence[str]) -> str:
    """With the line breaks that splitting turned into spaces."""
    if any(sentence in document for document in documents):
        return sentence
    pattern = re.compile(r"\s+".join(map(re.escape, sentence.split())))
    matches = filter(None, map(pattern.search, documents))
    return next((match[0] for match in matches), sentence)
