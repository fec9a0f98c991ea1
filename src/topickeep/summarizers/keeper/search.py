"""Simulated annealing over which passages a summary holds. A summary is their numbers, in source order.

All the compiled code is in this file, since numba's cache does not notice a change to another.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from topickeep.summarizers.keeper.flow import Flow
from topickeep.summarizers.keeper.grams import Floats, Numbers

FIRST_TEMPERATURE = 0.02
LEAST_OVERLAP = 1e-9  # keeps its log finite
WORST_SCORE = -1e9


class Choices(NamedTuple):
    first: Numbers  # (passages,): the number of its first sentence
    last: Numbers  # (passages,): the number of its last sentence
    words: Numbers  # (passages,)
    starts: Numbers  # (passages + 1,): where each passage starts in `grams`
    grams: Numbers  # (occurrences,): rows of `gains`
    gains: Floats  # (grams, uses): what a gram's first use is worth, its second, and so on
    reference_length: float  # in words


class Topics(NamedTuple):
    """A passage's vector is the sum of its words' topic profiles."""

    sizes: Numbers  # (passages,): its content words
    with_passages: Floats  # (passages, passages): the products of their vectors
    with_sources: Floats  # (passages,): the product of its vector and the sources' profile
    source_square: float  # the squared length of that profile
    sampling_noise: float  # what taking a sample of a long summary adds to the squared length of its profile


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def anneal(choices: Choices, flow: Flow, topics: Topics, budget: int, topic_weight: float, moves: int) -> Numbers:
    """The summary that maximises this score:

    (1 - topic_weight) x log expected F + topic_weight x topics_kept - the breaks in the prose
    """
    np.random.seed(0)  # noqa: NPY002  (numba's own generator)
    passage_count = len(choices.words)

    # The current summary is the first `current_count` passages of `current`, and likewise for the trial.
    trial = np.empty(passage_count + 1, np.intp)
    current = np.empty(passage_count + 1, np.intp)
    current_count = 0
    gram_uses = np.zeros(len(choices.gains), np.intp)
    changes = np.zeros(passage_count, np.intp)
    overlap = 0.0
    score = WORST_SCORE

    best = current[:0].copy()
    best_score = WORST_SCORE
    for move in range(moves):
        trial_count, trial_words = _propose(choices, current[:current_count], trial, budget)
        if trial_count == 0:
            continue
        _find_changes(current[:current_count], trial[:trial_count], changes)
        overlap_change = _recount(choices, changes, 1, gram_uses)

        # F is twice this ratio, and a constant factor does not change which summary is best.
        half_f = max(overlap + overlap_change, LEAST_OVERLAP) / (trial_words + choices.reference_length)
        trial_score = (1 - topic_weight) * np.log(half_f)
        trial_score += topic_weight * topics_kept(topics, trial[:trial_count])
        trial_score -= _breaks(choices, flow, trial[:trial_count])

        # Metropolis's rule: a trial may be worse than the current summary by a random margin, which shrinks to zero.
        temperature = FIRST_TEMPERATURE * (1 - move / moves) ** 2
        if trial_score > score + temperature * np.log(_random()):
            current, trial = trial, current
            current_count = trial_count
            overlap += overlap_change
            score = trial_score
            if score > best_score:
                best = current[:current_count].copy()
                best_score = score
        else:
            _recount(choices, changes, -1, gram_uses)
    return best


@njit(cache=True, inline="always")
def _random() -> float:
    return np.random.random()  # noqa: NPY002


@njit(cache=True, inline="always")
def _random_below(limit: int) -> int:
    return int(_random() * limit)


@njit(cache=True, inline="always")
def _propose(choices: Choices, current: Numbers, trial: Numbers, budget: int) -> tuple[int, int]:
    """Draw a passage. Drop it if the summary has it, or else put it in and drop others until it fits.

    The result is written to `trial`. Returns how many passages that holds, and how many words.
    """
    drawn = _random_below(len(choices.words))

    # Keep the passages that share no sentence with the drawn one.
    count = 0
    words = 0
    already_in = False
    for passage in current:
        already_in |= passage == drawn
        if choices.first[passage] > choices.last[drawn] or choices.first[drawn] > choices.last[passage]:
            trial[count] = passage
            count += 1
            words += choices.words[passage]
    if already_in:
        return count, words

    # Drop others at random until there is room.
    while words + choices.words[drawn] > budget:
        place = _random_below(count)
        count -= 1
        words -= choices.words[trial[place]]
        for later in range(place, count):
            trial[later] = trial[later + 1]

    # Put the drawn passage in its place.
    place = count
    while place > 0 and trial[place - 1] > drawn:
        trial[place] = trial[place - 1]
        place -= 1
    trial[place] = drawn
    return count + 1, words + choices.words[drawn]


@njit(cache=True, inline="always")
def _find_changes(current: Numbers, trial: Numbers, changes: Numbers) -> None:
    """Set each passage's item of `changes` to 1 if the trial adds it, -1 if the trial drops it, and otherwise 0."""
    changes[:] = 0
    for place in range(len(current)):
        changes[current[place]] -= 1
    for place in range(len(trial)):
        changes[trial[place]] += 1


@njit(cache=True, fastmath=True, inline="always")
def _recount(choices: Choices, changes: Numbers, direction: int, gram_uses: Numbers) -> float:
    """Apply the changes to `gram_uses`, or undo them if `direction` is -1. Returns the change in expected overlap."""
    overlap_change = 0.0
    for passage in range(len(changes)):
        sign = direction * changes[passage]
        if sign == 0:
            continue
        for occurrence in range(choices.starts[passage], choices.starts[passage + 1]):
            gram = choices.grams[occurrence]
            # Uses are numbered from 0. Dropping takes away the last one, and adding makes the next.
            use = gram_uses[gram] - 1 if sign < 0 else gram_uses[gram]
            gram_uses[gram] += sign
            if use < choices.gains.shape[1]:
                overlap_change += sign * choices.gains[gram, use]
    return overlap_change


@njit(cache=True, fastmath=True, error_model="numpy")
def topics_kept(topics: Topics, summary: Numbers) -> float:
    """The metric's `agreement`, without its allowance for a short summary, which a search would exploit."""
    size = 0.0
    with_sources = 0.0
    with_itself = 0.0
    for passage in summary:
        size += topics.sizes[passage]
        with_sources += topics.with_sources[passage]
        for other in summary:
            with_itself += topics.with_passages[passage, other]
    if size == 0 or topics.source_square == 0:
        return 0.0
    summary_square = with_itself / size**2 + topics.sampling_noise
    return 2 * (with_sources / size) / (summary_square + topics.source_square)


@njit(cache=True, fastmath=True, inline="always")
def _breaks(choices: Choices, flow: Flow, summary: Numbers) -> float:
    """The cost of the breaks in the prose. The summary will open with the document that makes the best opening."""
    cost = flow.jump[summary[0]]
    opening_cost = flow.opening[summary[0]]
    for place in range(1, len(summary)):
        passage = summary[place]
        previous = summary[place - 1]
        if flow.documents[passage] != flow.documents[previous]:
            cost += flow.jump[passage]
            opening_cost = min(opening_cost, flow.opening[passage])
        elif choices.first[passage] != choices.last[previous] + 1:
            cost += flow.jump[passage]
        repetition_cost = 0.0
        for earlier in range(place):
            repetition_cost = max(repetition_cost, flow.repetition[passage, summary[earlier]])
        cost += repetition_cost

    introduced = 0
    for passage in summary:
        introduced |= flow.introduced[passage]
    for passage in summary:
        if flow.assumed[passage] & ~introduced:
            cost += flow.stranger
    return float(cost + opening_cost)
