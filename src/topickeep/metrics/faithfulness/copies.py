"""Claims that are copied from the documents, and so need no model."""

from collections.abc import Sequence, Set
from itertools import accumulate, pairwise

import numpy as np

from topickeep.text.spelling import wording

FEWEST_WORDS = 4  # of a sentence that counts inside a claim. "No." must not make a copy of "No children were hurt."


def are_copies(claims: Sequence[str], sentences: Set[str]) -> list[bool]:
    """Whether whole sentences, given by their wording, make up each of a summary's claims.

    Part of a sentence is no copy, since it may lack a "not" or an "if". But the splitter may cut a summary elsewhere
    than it cut the documents, so a sentence may run across claims, and a claim may hold several.
    """
    wordings = [wording(claim) for claim in claims]
    summary = f" {' '.join(wordings)} "
    is_copied = np.zeros(len(summary), bool)
    for sentence in sentences:
        start = summary.find(f" {sentence} ")
        while start >= 0 and sentence.count(" ") + 1 >= FEWEST_WORDS:
            is_copied[start : start + len(sentence) + 1] = True  # with the space before it
            start = summary.find(f" {sentence} ", start + 1)
    spans = pairwise(accumulate((len(claim) + 1 for claim in wordings), initial=0))
    return [
        claim in sentences or bool(is_copied[start:stop].all())
        for claim, (start, stop) in zip(wordings, spans, strict=True)
    ]
