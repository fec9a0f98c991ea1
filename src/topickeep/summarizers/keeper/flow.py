"""How well passages read together. A summary should open well, seldom jump, and not say the same thing twice."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topickeep.summarizers.keeper.grams import Doubles, Floats, Numbers
from topickeep.summarizers.keeper.passages import Passage
from topickeep.summarizers.keeper.reading import Reading
from topickeep.text.openings import Openings, points_back

# The search pays these for each break in the prose, in the units of the log of the expected overlap.
JUMP = 0.0005  # to any sentence but the next
DANGLING = 0.01  # for a passage that points back to a sentence which is not there
STRANGER = 0.01  # for a passage with a bare surname that no passage introduces
REPETITION = 0.06  # for a passage whose content words are all in another
POOR_START = 0.015
LEANING_START = 10.0  # for an opening that needs something before it; no gain in overlap makes up for this

USUAL_BUDGET = 250  # words
MOST_NAMES = 63  # A set of surnames is the bits of one number. Any further ones share the last bit.
USUALLY_SHARED = 0.5  # Two sentences on one story may have this share of their content words in common, at no cost.
# An opening counts as wholly late after so many usable sentences of its document, and after so many of any kind.
LATE_RANK = 2
LATE_PLACE = 4
# These weigh the two ways in which an opening can be poor.
AWKWARDNESS_WEIGHT = 0.5
UNIMPORTANCE_WEIGHT = 3


class Flow(NamedTuple):
    documents: Numbers  # (passages,)
    opening: Doubles  # (passages,): the cost of opening with it
    jump: Doubles  # (passages,): the cost of its not following the sentence before it
    repetition: Doubles  # (passages, passages): the cost of its repeating another; only the highest is paid
    introduced: Numbers  # (passages,): the set of the surnames that it introduces
    assumed: Numbers  # (passages,): the set of those that it has bare
    stranger: float  # the cost of assuming a surname that the summary does not introduce


def flow(reading: Reading, candidates: Sequence[Passage], has_word: Floats, importance: Doubles, budget: int) -> Flow:
    """The costs for those passages, which are in source order. `has_word` is (passages, content words), 0 or 1."""
    first = np.array([passage.first for passage in candidates])  # (passages,)
    line_counts = np.array([1 + passage.text.count("\n") for passage in candidates])
    first_lines = [passage.text.partition("\n")[0] for passage in candidates]
    is_dangling = np.array([points_back(line) for line in first_lines])

    openings = Openings(reading.sentences)
    introduced, assumed = _name_sets([openings.surnames(passage.text) for passage in candidates])
    can_open = ~is_dangling & (assumed == 0)
    poor_start = _poorness_of_start(reading, first, first_lines, importance / line_counts)

    scale = min(USUAL_BUDGET / budget, 1)  # A passage is a smaller part of a longer summary.
    return Flow(
        documents=reading.documents[first],
        opening=POOR_START * poor_start + LEANING_START * ~can_open,
        jump=scale * (JUMP + DANGLING * is_dangling),
        repetition=scale**2 * _repetition_costs(has_word),
        introduced=introduced,
        assumed=assumed,
        stranger=scale * STRANGER,
    )


def _name_sets(surnames_by_passage: list[dict[str, bool]]) -> tuple[Numbers, Numbers]:
    """The surnames that each passage introduces, and those that it assumes. Only those that one assumes count."""
    bare_names = [name for surnames in surnames_by_passage for name in surnames if not surnames[name]]
    bits = {name: 1 << min(number, MOST_NAMES - 1) for number, name in enumerate(dict.fromkeys(bare_names))}
    introduced = np.zeros(len(surnames_by_passage), np.intp)
    assumed = np.zeros(len(surnames_by_passage), np.intp)
    for passage, surnames in enumerate(surnames_by_passage):
        for name, is_introduced in surnames.items():
            sets = introduced if is_introduced else assumed
            sets[passage] |= bits.get(name, 0)
    return introduced, assumed


def _repetition_costs(has_word: Floats) -> Doubles:
    shared_words = has_word @ has_word.T  # (passages, passages)
    word_counts = shared_words.diagonal()
    share_of_shorter = shared_words / np.minimum.outer(word_counts, word_counts).clip(min=1)
    excess = (share_of_shorter - USUALLY_SHARED).clip(min=0) / (1 - USUALLY_SHARED)
    return np.asarray(REPETITION * excess, np.float64)


def _poorness_of_start(reading: Reading, first: Numbers, lines: list[str], importance_per_sentence: Doubles) -> Doubles:
    """A good opening is important, comes early in its document, and does not start with a quotation."""
    documents = reading.documents[first]
    _, ranks = np.unique(first, return_inverse=True)  # among the sentences that start a passage
    document_starts = np.searchsorted(documents, documents)
    ranks_in_document = ranks - ranks[document_starts]

    late_by_rank = np.minimum(ranks_in_document, LATE_RANK) / LATE_RANK
    late_by_place = np.minimum(reading.places[first], LATE_PLACE) / LATE_PLACE
    starts_with_quotation = np.array([line[0] in '"“' for line in lines])
    awkwardness = late_by_rank + late_by_place + starts_with_quotation

    greatest_importance = importance_per_sentence.max() or 1
    unimportance = 1 - importance_per_sentence / greatest_importance
    return np.asarray(AWKWARDNESS_WEIGHT * awkwardness + UNIMPORTANCE_WEIGHT * unimportance)


def reading_order(costs: Flow, summary: Numbers) -> list[int]:
    """Each document's passages stay together and in order. The documents that open best come first."""
    by_document: dict[int, list[int]] = {}
    for passage in summary.tolist():
        by_document.setdefault(costs.documents[passage], []).append(passage)
    runs = sorted(by_document.values(), key=lambda run: costs.opening[run[0]])
    return [passage for run in runs for passage in run]
