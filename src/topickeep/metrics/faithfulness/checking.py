"""Each claim's support: whether any passage gathered for it entails it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from scipy.special import expit, logit

from topickeep.core.records import Remark
from topickeep.metrics.faithfulness.claims import claims_of
from topickeep.metrics.faithfulness.copies import are_copies
from topickeep.metrics.faithfulness.evidence import Evidence, Search
from topickeep.text.junk import is_furniture
from topickeep.text.tokenized import Tokenized
from topickeep.text.words import Lexicon, stemmer

if TYPE_CHECKING:
    from topickeep.neural.entailment import Entailer

NARROW = Search(most_words=90, least_gain=0.08, weight_left=0, neighbour_weight=0)
WIDE = Search(most_words=220, least_gain=0, weight_left=0.3, neighbour_weight=0.06)
WIDEST = WIDE._replace(most_words=350)
# Each search is for the claims whose probability is still below its bound, so few claims cost a long passage.
SEARCHES = [(NARROW, 1.0), (WIDE, 0.98), (WIDEST, 0.5)]
TEMPERATURE = 2  # Entailment models are surer than they should be.
WORDING_WEIGHT = 2  # in log odds
FIRM_REFUSAL = 0.05  # Below this probability wording earns nothing, since a negated copy shares nearly all of it.


@dataclass
class Claim:
    text: str
    evidence: Evidence
    is_copy: bool
    gathered: list[list[int]] = field(default_factory=list)  # the sentences of each passage, the narrowest first
    probability: float = 0.0  # the highest that the model has given it

    def gather(self, search: Search) -> bool:
        """Add the passage that this search finds, unless it is empty or was found before, as in a short source."""
        sentences = self.evidence.nearest(self.text, search)
        is_new = bool(sentences) and sentences not in self.gathered
        if is_new:
            self.gathered.append(sentences)
        return is_new

    def support(self) -> float:
        """The model's verdict, tempered. Shared wording tips the balance where it is in doubt."""
        if self.is_copy:
            return 1.0
        log_odds = logit(self.probability) / TEMPERATURE
        if self.probability >= FIRM_REFUSAL:
            log_odds += WORDING_WEIGHT * self.evidence.shared_wording(self.text) ** 2
        return float(expit(log_odds))

    def verdict(self) -> Remark:
        nearest = self.gathered[0] if self.gathered else []
        passage = " ".join(self.evidence.sentences[sentence] for sentence in nearest)
        return Remark(self.text, passage, self.support())


class Checker:
    """It lasts for all the systems, and so does each cluster's index."""

    def __init__(self, documents: Tokenized, model: Path) -> None:
        self.documents = documents
        self.model = model
        self.stems = Lexicon(stemmer())
        self.indexed: dict[int, Evidence] = {}

    @cached_property
    def entailer(self) -> "Entailer":
        from topickeep.neural.entailment import Entailer

        return Entailer(self.model)

    def check(self, rows: Sequence[int], summaries: Sequence[str]) -> list[list[Remark]]:
        """For each summary, all its claims, each with its support and, unless it is a copy, its nearest evidence."""
        claims_by_summary = [self._claims(row, summary) for row, summary in zip(rows, summaries, strict=True)]
        new_claims = [claim for claims in claims_by_summary for claim in claims if not claim.is_copy]
        for search, bound in SEARCHES:
            self._ask([claim for claim in new_claims if claim.probability < bound], search)
        return [[claim.verdict() for claim in claims] for claims in claims_by_summary]

    def _claims(self, row: int, summary: str) -> list[Claim]:
        """A copied "Subscribe to our newsletter" claims nothing, so it must not raise the share."""
        evidence = self._evidence(row)
        texts = claims_of(summary)
        copies = are_copies(texts, evidence.wordings)
        claims = [Claim(text, evidence, is_copy) for text, is_copy in zip(texts, copies, strict=True)]
        furniture = is_furniture(Tokenized.one_a_group(texts))
        return [claim for claim, is_junk in zip(claims, furniture, strict=True) if not (is_junk and claim.is_copy)]

    def _evidence(self, row: int) -> Evidence:
        if row not in self.indexed:
            first, stop = self.documents.group_starts[row : row + 2]
            starts = self.documents.text_starts[first : stop + 1]
            documents = [self.documents.sentences[start:end] for start, end in pairwise(starts)]
            self.indexed[row] = Evidence(documents, self.stems)
        return self.indexed[row]

    def _ask(self, claims: Sequence[Claim], search: Search) -> None:
        changed_claims = [claim for claim in claims if claim.gather(search)]
        if not changed_claims:
            return
        passages = [claim.evidence.passage(claim.gathered[-1]) for claim in changed_claims]
        hypotheses = [claim.evidence.respelled(claim.text) for claim in changed_claims]
        entailed = self.entailer.probabilities(passages, hypotheses)[:, 0]
        for claim, probability in zip(changed_claims, entailed.tolist(), strict=True):
            claim.probability = max(claim.probability, probability)
