"""Simulated annealing over which passages a summary holds, and in what order.

All the compiled code is in this file, since numba's cache does not notice a change to another.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from topickeep.summarizers.keeper.features import Floats
from topickeep.summarizers.keeper.grams import Numbers
from topickeep.summarizers.keeper.passages import Flow

MODELS = 16
TOPICS = 8  # of each model: the cluster's seven largest, and all the others as one
PRIOR_WORDS = 2  # about K x alpha
HEAT = 0.02
OPENING, OPENING_SHARE = 0.4, 0.75  # this much of the budget has this much of the topic term, so a summary can be cut
STEPS_FOR_OPENING, STEPS_FOR_WHOLE = 4, 2
HOPE = 0.7  # one move seldom takes a divergence below this share of itself, which saves working most of them out


class Choices(NamedTuple):
    first: Numbers  # for each passage
    last: Numbers
    words: Numbers
    starts: Numbers  # where it starts in `grams`
    grams: Numbers  # rows of `gains`
    gains: Floats  # what a gram's first use is worth, its second, and so on


class Mixture(NamedTuple):
    """Topics come as TOPICS x MODELS in one row, so that the processor works on all the models together."""

    starts: Numbers  # where each passage starts in `tokens`
    tokens: NDArray[np.uint32]  # rows of `phi`
    places: Numbers  # how many words of its passage come before each token
    phi: Floats
    target: Floats
    alphas: Floats


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def anneal(
    choices: Choices, flow: Flow, mixture: Mixture, budget: int, reference: float, weight: float, moves: int
) -> Numbers:
    """The passages that maximise (1 - weight) x log expected F - weight x divergence - the breaks in the prose."""
    np.random.seed(0)  # noqa: NPY002  (numba's own generator)
    size, cut = len(choices.words), round(OPENING * budget)
    now, trial, uses = np.empty(size + 1, np.intp), np.empty(size + 1, np.intp), np.zeros(len(choices.gains), np.intp)
    theta, sums, tokens = np.empty_like(mixture.target), np.empty_like(mixture.target), np.empty_like(mixture.tokens)
    changes, best, held, reach = np.zeros(size, np.intp), now[:0].copy(), 0, size + 1
    overlap, opening, whole, value, top = 0.0, 0.0, 0.0, -1e9, -1e9
    for move in range(moves):
        count, length = _propose(choices, now[:held], trial, budget)
        if not count:
            continue
        changes[:] = 0
        for place in range(held):
            changes[now[place]] -= 1
        for place in range(count):
            changes[trial[place]] += 1
        gain = _recount(choices, changes, 1, uses)
        needed = value + HEAT * (1 - move / moves) ** 2 * np.log(_random())
        found = (1 - weight) * np.log(max(overlap + gain, 1e-9) / (length + reference)) - _breaks(flow, trial[:count])
        new_opening, new_whole, new_reach = opening, whole, reach
        if weight and found - HOPE * (opening + whole) > needed:
            if not _same_start(now[:held], trial[:count], reach):
                known, new_reach = _gather(choices, mixture, trial[:count], cut, tokens)
                new_opening = (
                    weight * OPENING_SHARE * divergence(mixture, tokens[:known], STEPS_FOR_OPENING, theta, sums)
                )
            if changes.any() and found - new_opening - HOPE * whole > needed:
                known, _ = _gather(choices, mixture, trial[:count], budget, tokens)
                new_whole = (
                    weight * (1 - OPENING_SHARE) * divergence(mixture, tokens[:known], STEPS_FOR_WHOLE, theta, sums)
                )
        if found - new_opening - new_whole > needed:
            overlap, opening, whole, reach, held = overlap + gain, new_opening, new_whole, new_reach, count
            now, trial, value = trial, now, found - opening - whole
            if value > top:
                best, top = now[:held].copy(), value
        else:
            _recount(choices, changes, -1, uses)
    return best


@njit(cache=True, inline="always")
def _random() -> float:
    return np.random.random()  # noqa: NPY002


@njit(cache=True, inline="always")
def _propose(choices: Choices, now: Numbers, trial: Numbers, budget: int) -> tuple[int, int]:
    """Drop a passage, or put one in and drop others until it fits. Returns how many `trial` holds, and their words."""
    new, kind, count, length, place, held = int(_random() * len(choices.words)), _random(), 0, 0, -1, False
    for old in now:
        if choices.first[old] > choices.last[new] or choices.first[new] > choices.last[old]:
            trial[count] = old
            count, length = count + 1, length + choices.words[old]
        elif old == new:
            held = True
        else:
            place = count  # another wording of the same sentence stood here
    if held and kind < 0.3:
        return count, length
    if place < 0 or kind > 0.7:
        place = int(_random() * (count + 1))
    for later in range(count, place, -1):
        trial[later] = trial[later - 1]
    trial[place] = new
    count, length = count + 1, length + choices.words[new]
    if kind > 0.7:
        one, other = int(_random() * count), int(_random() * count)
        trial[one], trial[other] = trial[other], trial[one]
    while length > budget:
        place = int(_random() * count)
        if trial[place] != new:
            count, length = count - 1, length - choices.words[trial[place]]
            for later in range(place, count):
                trial[later] = trial[later + 1]
    return count, length


@njit(cache=True, fastmath=True, inline="always")
def _recount(choices: Choices, changes: Numbers, way: int, uses: Numbers) -> float:
    """Add and remove passages' grams, and return the change in the expected overlap."""
    gain = 0.0
    for passage in range(len(changes)):
        sign = way * changes[passage]
        for at in range(choices.starts[passage], choices.starts[passage + 1] if sign else 0):
            gram = choices.grams[at]
            use = uses[gram] - (sign < 0)
            uses[gram] += sign
            if use < choices.gains.shape[1]:
                gain += sign * choices.gains[gram, use]
    return gain


@njit(cache=True, fastmath=True, inline="always")
def _breaks(flow: Flow, order: Numbers) -> float:
    cost: float = flow.start[order[0]]
    for place in range(1, len(order)):
        cost += flow.next[order[place - 1], order[place]]
        for earlier in range(place):
            cost += flow.ever[order[earlier], order[place]]
    return cost


@njit(cache=True, inline="always")
def _same_start(now: Numbers, trial: Numbers, reach: int) -> bool:
    same = 0
    while same < min(len(now), len(trial), reach) and now[same] == trial[same]:
        same += 1
    return same == reach


@njit(cache=True, inline="always")
def _gather(
    choices: Choices, mixture: Mixture, order: Numbers, words: int, tokens: NDArray[np.uint32]
) -> tuple[int, int]:
    """Copy the known tokens of the first so many words. Returns their number, and how many passages decide them."""
    known = 0
    for place, passage in enumerate(order):
        for at in range(mixture.starts[passage], mixture.starts[passage + 1]):
            tokens[known] = mixture.tokens[at]
            known += mixture.places[at] < words
        words -= choices.words[passage]
        if words <= 0:
            return known, place + 1
    return known, len(order) + 1


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def divergence(mixture: Mixture, tokens: NDArray[np.uint32], steps: int, theta: Floats, sums: Floats) -> float:
    """About KL(sources || those tokens), averaged over the models. The last two arguments are working space.

    The search calls this thousands of times a cluster, which the real inference is far too slow for. So it
    takes a few overshooting steps from the sources' own vector, and has 2 (x^1/4 - x^-1/4) for log x.
    """
    phi, target, alphas, one = mixture.phi, mixture.target, mixture.alphas, np.float32(1)
    width, size = len(target), np.float32(len(tokens) + PRIOR_WORDS)
    for i in range(width):
        theta[i] = target[i]
    for step in range(steps):
        for i in range(width):
            sums[i] = 0
        for token in tokens:
            row = phi[token]
            for m in range(MODELS):
                chance = np.float32(0)
                for k in range(TOPICS):
                    chance += row[k * MODELS + m] * theta[k * MODELS + m]
                chance = one / chance
                for k in range(TOPICS):
                    sums[k * MODELS + m] += row[k * MODELS + m] * chance
        for i in range(width):
            new = (theta[i] * sums[i] + alphas[i]) / size
            theta[i] = new * np.sqrt(new / theta[i]) if step < steps - 1 else new
    total = np.float32(0)
    for i in range(width):
        root = np.sqrt(np.sqrt(target[i] / theta[i]))
        total += target[i] * (np.float32(2) * (root - one / root) - one) + theta[i]
    return float(total) / MODELS
