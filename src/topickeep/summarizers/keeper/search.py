"""Simulated annealing over which passages a summary holds, and in what order.

All the compiled code is in this file, since numba's cache does not notice a change to another.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from topickeep.summarizers.keeper.flow import Flow
from topickeep.summarizers.keeper.grams import Floats, Numbers

MODELS = 16
TOPICS = 8  # of each model: the cluster's seven largest, and all the others as one
PRIOR_WORDS = 2  # about K x alpha

# The first OPENING of the budget carries OPENING_SHARE of the topic term, so that a summary can be cut there.
OPENING = 0.4
OPENING_SHARE = 0.75
STEPS_FOR_OPENING = 4  # of inference, in `divergence`
STEPS_FOR_SUMMARY = 2

FIRST_TEMPERATURE = 0.02
HOPE = 0.7  # One move seldom takes a divergence below this share of itself, which saves working most of them out.
LEAST_OVERLAP = 1e-9  # keeps its log finite
WORST_SCORE = -1e9

# A number from 0 to 1 is drawn for each move, and decides its kind.
DROP_BELOW = 0.3  # The drawn passage is dropped, if the summary has it.
SHUFFLE_ABOVE = 0.7  # The drawn passage goes to a random place, and then two passages are swapped.
NO_PLACE = -1


class Choices(NamedTuple):
    first: Numbers  # (passages,): the number of its first sentence
    last: Numbers  # (passages,): the number of its last sentence
    words: Numbers  # (passages,)
    starts: Numbers  # (passages + 1,): where each passage starts in `grams`
    grams: Numbers  # (occurrences,): rows of `gains`
    gains: Floats  # (grams, uses): what a gram's first use is worth, its second, and so on


class Mixture(NamedTuple):
    """Topics come as TOPICS x MODELS in one row, so that the processor works on all the models together."""

    starts: Numbers  # (passages + 1,): where each passage starts in `tokens`
    tokens: NDArray[np.uint32]  # (tokens,): rows of `phi`, for the words that the models know
    places: Numbers  # (tokens,): how many words of its passage come before the token
    phi: Floats  # (words, TOPICS x MODELS)
    target: Floats  # (TOPICS x MODELS,): the sources' topic vectors
    alphas: Floats  # (TOPICS x MODELS,)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def anneal(
    choices: Choices,
    flow: Flow,
    mixture: Mixture,
    budget: int,
    reference_length: float,
    topic_weight: float,
    moves: int,
) -> Numbers:
    """The numbers of the passages, in order, that maximise this score:

    (1 - topic_weight) x log expected F - the breaks in the prose - topic_weight x divergence

    The last term is the sum of two costs, one for the summary's opening and one for all of it.
    """
    np.random.seed(0)  # noqa: NPY002  (numba's own generator)
    passage_count = len(choices.words)
    opening_words = round(OPENING * budget)

    # These arrays are working space, so that a move allocates nothing.
    trial = np.empty(passage_count + 1, np.intp)
    changes = np.zeros(passage_count, np.intp)
    tokens = np.empty_like(mixture.tokens)
    theta = np.empty_like(mixture.target)
    sums = np.empty_like(mixture.target)

    # The current summary is the first `current_count` passages of `current`.
    current = np.empty(passage_count + 1, np.intp)
    current_count = 0
    gram_uses = np.zeros(len(choices.gains), np.intp)
    overlap = 0.0
    opening_cost = 0.0
    summary_cost = 0.0
    opening_count = passage_count + 1  # So many passages decide the opening.
    score = WORST_SCORE

    best = current[:0].copy()
    best_score = WORST_SCORE
    for move in range(moves):
        trial_count, trial_words = _propose(choices, current[:current_count], trial, budget)
        if trial_count == 0:
            continue
        _find_changes(current[:current_count], trial[:trial_count], changes)
        overlap_change = _recount(choices, changes, 1, gram_uses)

        # Metropolis's rule: a trial may be worse than the current summary by a random margin, which shrinks to zero.
        temperature = FIRST_TEMPERATURE * (1 - move / moves) ** 2
        score_to_beat = score + temperature * np.log(_random())

        # F is twice this ratio, and a constant factor does not change which summary is best.
        half_f = max(overlap + overlap_change, LEAST_OVERLAP) / (trial_words + reference_length)
        score_before_topics = (1 - topic_weight) * np.log(half_f) - _breaks(flow, trial[:trial_count])

        # A divergence is slow, so it is worked out only if it can have changed and the trial still has hope.
        trial_opening_cost = opening_cost
        trial_summary_cost = summary_cost
        trial_opening_count = opening_count
        hoped_score = score_before_topics - HOPE * (opening_cost + summary_cost)
        if topic_weight != 0 and hoped_score > score_to_beat:
            if not _same_start(current[:current_count], trial[:trial_count], opening_count):
                token_count, trial_opening_count = _gather(choices, mixture, trial[:trial_count], opening_words, tokens)
                opening_divergence = divergence(mixture, tokens[:token_count], STEPS_FOR_OPENING, theta, sums)
                trial_opening_cost = topic_weight * OPENING_SHARE * opening_divergence
            hoped_score = score_before_topics - trial_opening_cost - HOPE * summary_cost
            if changes.any() and hoped_score > score_to_beat:
                token_count, _ = _gather(choices, mixture, trial[:trial_count], budget, tokens)
                summary_divergence = divergence(mixture, tokens[:token_count], STEPS_FOR_SUMMARY, theta, sums)
                trial_summary_cost = topic_weight * (1 - OPENING_SHARE) * summary_divergence

        trial_score = score_before_topics - trial_opening_cost - trial_summary_cost
        if trial_score > score_to_beat:
            current, trial = trial, current
            current_count = trial_count
            overlap += overlap_change
            opening_cost = trial_opening_cost
            summary_cost = trial_summary_cost
            opening_count = trial_opening_count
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
    """Draw a passage, and either drop it, or put it in and drop others until it fits.

    The result is written to `trial`. Returns how many passages that holds, and how many words.
    """
    drawn = _random_below(len(choices.words))
    kind = _random()

    # Keep the passages that share no sentence with the drawn one.
    count = 0
    words = 0
    place = NO_PLACE
    already_in = False
    for passage in current:
        if choices.first[passage] > choices.last[drawn] or choices.first[drawn] > choices.last[passage]:
            trial[count] = passage
            count += 1
            words += choices.words[passage]
        elif passage == drawn:
            already_in = True
        else:
            place = count  # Another wording of the same sentence stood here.
    if already_in and kind < DROP_BELOW:
        return count, words

    # Put the drawn passage in.
    shuffle = kind > SHUFFLE_ABOVE
    if place == NO_PLACE or shuffle:
        place = _random_below(count + 1)
    for later in range(count, place, -1):
        trial[later] = trial[later - 1]
    trial[place] = drawn
    count += 1
    words += choices.words[drawn]
    if shuffle:
        one = _random_below(count)
        other = _random_below(count)
        trial[one], trial[other] = trial[other], trial[one]

    # Drop others at random until the summary fits.
    while words > budget:
        place = _random_below(count)
        if trial[place] != drawn:
            count -= 1
            words -= choices.words[trial[place]]
            for later in range(place, count):
                trial[later] = trial[later + 1]
    return count, words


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


@njit(cache=True, fastmath=True, inline="always")
def _breaks(flow: Flow, order: Numbers) -> float:
    """The cost of the breaks in the prose, if the passages come in that order."""
    cost: float = flow.start[order[0]]
    for place in range(1, len(order)):
        cost += flow.next[order[place - 1], order[place]]
        for earlier in range(place):
            cost += flow.ever[order[earlier], order[place]]
    return cost


@njit(cache=True, inline="always")
def _same_start(current: Numbers, trial: Numbers, count: int) -> bool:
    """Whether both summaries have at least `count` passages, and the first so many are the same."""
    comparable = min(len(current), len(trial), count)
    same = 0
    while same < comparable and current[same] == trial[same]:
        same += 1
    return same == count


@njit(cache=True, inline="always")
def _gather(
    choices: Choices, mixture: Mixture, order: Numbers, words: int, tokens: NDArray[np.uint32]
) -> tuple[int, int]:
    """Copy the known tokens of a summary's first so many words to `tokens`.

    Returns their number, and how many passages decide them. For a summary with fewer words, that is one more
    passage than it has, since any that is added at its end would count.
    """
    token_count = 0
    words_left = words
    for place, passage in enumerate(order):
        for token in range(mixture.starts[passage], mixture.starts[passage + 1]):
            tokens[token_count] = mixture.tokens[token]
            if mixture.places[token] < words_left:
                token_count += 1
        words_left -= choices.words[passage]
        if words_left <= 0:
            return token_count, place + 1
    return token_count, len(order) + 1


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def divergence(mixture: Mixture, tokens: NDArray[np.uint32], steps: int, theta: Floats, sums: Floats) -> float:
    """About KL(sources || those tokens), averaged over the models. The last two arguments are working space.

    The search calls this thousands of times a cluster, which the real inference is far too slow for. So it takes a
    few overshooting steps of expectation-maximisation from the sources' own vector, and approximates the log.
    """
    phi = mixture.phi
    target = mixture.target
    alphas = mixture.alphas
    width = len(target)
    one = np.float32(1)
    total_count = np.float32(len(tokens) + PRIOR_WORDS)

    for i in range(width):
        theta[i] = target[i]
    for step in range(steps):
        # Expectation: afterwards, theta x sums is each topic's expected number of tokens.
        for i in range(width):
            sums[i] = 0
        for token in tokens:
            token_phi = phi[token]
            for model in range(MODELS):
                chance = np.float32(0)
                for topic in range(TOPICS):
                    chance += token_phi[topic * MODELS + model] * theta[topic * MODELS + model]
                inverse_chance = one / chance
                for topic in range(TOPICS):
                    sums[topic * MODELS + model] += token_phi[topic * MODELS + model] * inverse_chance

        # Maximisation: every step but the last goes half as far again, on a log scale.
        for i in range(width):
            estimate = (theta[i] * sums[i] + alphas[i]) / total_count
            theta[i] = estimate * np.sqrt(estimate / theta[i]) if step < steps - 1 else estimate

    # Theta adds up only to about 1, so this is KL's general form: the sum of p (log(p / q) - 1) + q.
    total = np.float32(0)
    for i in range(width):
        fourth_root = np.sqrt(np.sqrt(target[i] / theta[i]))
        log_ratio = np.float32(2) * (fourth_root - one / fourth_root)  # log x is about 2 (x^1/4 - x^-1/4).
        total += target[i] * (log_ratio - one) + theta[i]
    return float(total) / MODELS
