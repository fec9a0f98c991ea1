"""How well passages read in an order. A summary should open well, keep each document's order, and seldom jump."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topickeep.summarizers.keeper.grams import Doubles
from topickeep.summarizers.keeper.passages import Passage
from topickeep.summarizers.keeper.reading import Reading

# The search pays these for each break in the prose, in the units of the log of the expected overlap.
SKIP = 0.0005  # to any sentence of the same document but the next
CHANGE_OF_DOCUMENT = 0.001
BACKWARDS = 0.001  # for two passages of one document that are in the wrong order
POOR_START = 0.015

USUAL_BUDGET = 250  # words
# An opening counts as wholly late after so many usable sentences of its document, and after so many of any kind.
LATE_RANK = 2
LATE_PLACE = 4
# These weigh the two ways in which an opening can be poor.
AWKWARDNESS_WEIGHT = 0.5
UNIMPORTANCE_WEIGHT = 3


class Flow(NamedTuple):
    start: Doubles  # (passages,): the cost of opening with a passage
    next: Doubles  # (passages, passages): the cost of going straight from the row's passage to the column's
    ever: Doubles  # (passages, passages): the cost of the row's passage coming anywhere before the column's


def flow(reading: Reading, candidates: Sequence[Passage], importance: Doubles, budget: int) -> Flow:
    """The costs for those passages, which are in source order."""
    first = np.array([passage.first for passage in candidates])  # (passages,)
    last = np.array([passage.last for passage in candidates])
    documents = reading.documents[first]

    same_document = documents[:, None] == documents  # (passages, passages)
    comes_next = last[:, None] + 1 == first
    goes_backwards = same_document & (first[:, None] > first)
    skip_costs = np.where(comes_next, 0, SKIP)
    jump_costs = np.where(same_document, skip_costs, CHANGE_OF_DOCUMENT)

    scale = min(USUAL_BUDGET / budget, 1)  # A passage is a smaller part of a longer summary.
    return Flow(
        start=_opening_costs(reading, candidates, importance / (1 + last - first)),
        next=scale * jump_costs,
        ever=np.where(goes_backwards, scale**2 * BACKWARDS, 0),
    )


def _opening_costs(reading: Reading, candidates: Sequence[Passage], importance_per_sentence: Doubles) -> Doubles:
    """A good opening is important, comes early in its document, and does not start with a quotation."""
    first = np.array([passage.first for passage in candidates])  # (passages,)
    documents = reading.documents[first]
    _, ranks = np.unique(first, return_inverse=True)  # among the sentences that start a passage
    document_starts = np.searchsorted(documents, documents)
    ranks_in_document = ranks - ranks[document_starts]

    late_by_rank = np.minimum(ranks_in_document, LATE_RANK) / LATE_RANK
    late_by_place = np.minimum(reading.places[first], LATE_PLACE) / LATE_PLACE
    awkwardness = late_by_rank + late_by_place
    starts_with_quotation = np.array([passage.text[0] in '"“' for passage in candidates])
    awkwardness[starts_with_quotation] += 1

    greatest_importance = importance_per_sentence.max() or 1
    unimportance = 1 - importance_per_sentence / greatest_importance
    return np.asarray(POOR_START * (AWKWARDNESS_WEIGHT * awkwardness + UNIMPORTANCE_WEIGHT * unimportance))


def final_order(reading: Reading, chosen: Sequence[Passage], opening_words: int) -> list[Passage]:
    """The passages after the opening words go in source order, starting with the document that the reader is in."""
    words_so_far = np.cumsum([passage.words for passage in chosen])
    opening_count = 1 + int(np.searchsorted(words_so_far, opening_words))
    opening = chosen[:opening_count]
    rest = sorted(chosen[opening_count:])

    current_document = reading.documents[opening[-1].first]
    in_current_document = [passage for passage in rest if reading.documents[passage.first] == current_document]
    in_other_documents = [passage for passage in rest if reading.documents[passage.first] != current_document]
    return [*opening, *in_current_document, *in_other_documents]
