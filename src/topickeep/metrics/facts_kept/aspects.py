"""More weight for the facts that are about a cluster's aspects."""

from collections import Counter
from collections.abc import Sequence

from topickeep.metrics.facts_kept.facts import Fact, by_share
from topickeep.metrics.facts_kept.passages import terms

BONUS = 6  # A fact that is surely about an aspect gains so many times its weight.


def focused(facts: Sequence[Fact], aspects: Sequence[str]) -> list[Fact]:
    asked = set(terms(" ".join(aspects)))
    facts_with = Counter(term for fact in facts for term in fact.terms)
    reweighted = []
    for fact in facts:
        # A word that is all over the cluster says little about which fact answers.
        evidence = sum(facts_with[term] ** -0.5 for term in fact.terms if term in asked)
        reweighted.append(fact._replace(weight=fact.weight * (1 + BONUS * min(evidence, 1))))
    return by_share(reweighted)
