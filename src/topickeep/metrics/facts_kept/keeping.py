"""How much of each fact a summary keeps, from 0 to 1."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from topickeep.metrics.facts_kept.facts import Fact, SourceFacts
from topickeep.metrics.facts_kept.passages import Passage, nearest, passages, terms, wording
from topickeep.neural.entailment import Entailer

HEAVIEST_CHECKED = 8  # facts; besides them, the one nearest to each passage of the summary is checked
PREMISE_WORDS = 40  # of the summary, for a fact
EVIDENCE_WORDS = 60  # of the sources, for a passage of the summary
NEUTRAL_SUPPORT = 0.75  # for a passage that the sources neither entail nor contradict
LIKELY = 0.5
SURE = 0.9
DENIAL = re.compile(r"\b(?:not|no|never|none|neither|nor|cannot|without|false|untrue)\b|n ?['’] ?t\b", re.IGNORECASE)
DENIAL_TERMS = "true false untrue evidence sign proof"  # as in "it is not true that"


class Check(NamedTuple):
    """Whether a summary entails a fact, or the core of one."""

    keeping: "Keeping"
    place: int  # in `keeping.facts`
    statement: str

    def premise(self) -> str:
        return nearest(self.keeping.passages, self.keeping.facts[self.place].terms, PREMISE_WORDS)


class Keeping:
    """`term_credits` has, for each fact, the credit from 0 to 1 that each of its terms has earned."""

    def __init__(self, sources: SourceFacts, summary: str) -> None:
        self.sources = sources
        self.facts = sources.facts
        self.passages = passages(summary, sources.speakers)
        source_wordings = {wording(passage.text) for passage in sources.passages}
        self.support = {passage: 1.0 for passage in self.passages if wording(passage.text) in source_wordings}
        self.denials = set(filter(self._is_denied_copy, self.reworded()))
        self.support |= dict.fromkeys(self.denials, 0.0)
        self.term_credits: list[dict[str, float]] = []

    def credits(self) -> list[float]:
        return [sum(by_term.values()) / len(by_term) for by_term in self.term_credits]

    def reworded(self) -> list[Passage]:
        return [passage for passage in self.passages if passage not in self.support]

    def evidence(self, passage: Passage) -> str:
        return nearest(self.sources.passages, passage.terms, EVIDENCE_WORDS)

    def credit_words(self) -> None:
        """A term earns the support of the best passage that has it, so a contradicted passage lends nothing."""
        best_support: dict[str, float] = {}
        for passage, support in self.support.items():
            for term in passage.terms:
                best_support[term] = max(support, best_support.get(term, 0))
        self.term_credits = [{term: best_support.get(term, 0) for term in fact.terms} for fact in self.facts]

    def checks(self) -> Iterator[Check]:
        """Of cores. A fact that the summary copies needs none, since its passage's support has settled it."""
        if not self.passages or not self.facts:
            return
        heaviest = range(len(self.facts))[:HEAVIEST_CHECKED]
        summary_wording = wording(" ".join(passage.text for passage in self.passages))
        for place in sorted({*heaviest, *map(self._nearest_fact, self.passages)}):
            fact = self.facts[place]
            if wording(fact.text) not in summary_wording and wording(fact.passage.text) not in summary_wording:
                yield Check(self, place, fact.core if terms(fact.core) else fact.text)

    def record(self, check: Check, entailment: float, neutral: float) -> None:
        """Entailment gives the statement's terms full credit, and contradiction takes all of the fact's away."""
        fact = self.facts[check.place]
        if self._nearest_passage(fact) in self.denials:
            entailment = 0
        elif self._follows_from(fact):
            neutral = 1 - entailment  # What follows from a text cannot contradict it, whatever the model says.
        stated = terms(check.statement)
        by_term = self.term_credits[check.place]
        for term, credit in by_term.items():
            by_term[term] = entailment * (1 if term in stated else credit) + neutral * credit

    def _is_denied_copy(self, passage: Passage) -> bool:
        """Whether it only adds a denial to a source passage. Entailment models are misled by so much shared wording."""
        if not DENIAL.search(passage.text):
            return False
        stated = set(passage.terms).difference(terms(DENIAL_TERMS))
        originals = [source for source in self.sources.passages if stated.issubset(source.terms)]
        return len(stated) > 1 and bool(originals) and not any(DENIAL.search(source.text) for source in originals)

    def _follows_from(self, fact: Fact) -> bool:
        """Whether the summary's nearest passage is entailed by evidence that includes the fact's own sentence."""
        passage = self._nearest_passage(fact)
        return self.support[passage] > SURE and fact.passage.text in self.evidence(passage)

    def _nearest_passage(self, fact: Fact) -> Passage:
        fact_terms = set(fact.terms)
        return max(self.passages, key=lambda passage: len(fact_terms.intersection(passage.terms)))

    def _nearest_fact(self, passage: Passage) -> int:
        passage_terms = set(passage.terms)
        nearness = [len(passage_terms.intersection(fact.terms)) ** 2 / len(fact.terms) for fact in self.facts]
        return nearness.index(max(nearness))


def judge(keepings: Sequence[Keeping], entailer: Entailer) -> None:
    """Fill in their credits. Each of the three rounds is one call of the model for all the summaries."""
    _find_support(keepings, entailer)
    for keeping in keepings:
        keeping.credit_words()
    entailed_cores = _run([check for keeping in keepings for check in keeping.checks()], entailer)

    whole_checks = []  # Where the core is not entailed, nor is the whole.
    for check in entailed_cores:
        fact = check.keeping.facts[check.place]
        if terms(check.statement) != fact.terms:
            whole_checks.append(check._replace(statement=fact.text))
    _run(whole_checks, entailer)


def _find_support(keepings: Sequence[Keeping], entailer: Entailer) -> None:
    claims = [(keeping, passage) for keeping in keepings if keeping.facts for passage in keeping.reworded()]
    evidence = [keeping.evidence(passage) for keeping, passage in claims]
    probabilities = entailer.probabilities(evidence, [passage.attributed() for _, passage in claims])  # claims x 3
    for (keeping, passage), (entailment, neutral, _) in zip(claims, probabilities.tolist(), strict=True):
        keeping.support[passage] = entailment + NEUTRAL_SUPPORT * neutral


def _run(checks: Sequence[Check], entailer: Entailer) -> list[Check]:
    """Record each one's result, and return those that are entailed."""
    premises = [check.premise() for check in checks]
    probabilities = entailer.probabilities(premises, [check.statement for check in checks])  # checks x 3
    entailed = []
    for check, (entailment, neutral, _) in zip(checks, probabilities.tolist(), strict=True):
        check.keeping.record(check, entailment, neutral)
        if entailment > LIKELY:
            entailed.append(check)
    return entailed
