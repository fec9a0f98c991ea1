"""Topic coherence (section 3.2; Röder et al. 2015), from exact counts made once for any number of topics."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from topickeep.topics.vocabulary import Texts

WHOLE_TEXT = 2**31  # a window that is longer than any text
WINDOWS = {"u_mass": WHOLE_TEXT, "c_v": 110, "npmi": 10}  # in words
EPSILON = 1e-12
IGNORED = -1  # a token that takes up room in a window, but is not counted

Doubles = NDArray[np.float64]


def coherence(texts: Texts, topics: NDArray[np.intp], u_mass_epsilon: float | None = None) -> dict[str, Doubles]:
    """Each measure for each row of `topics`, which holds a topic's top words, the likeliest first."""
    # Only the top words are counted, so they get numbers of their own, from 0.
    top_words, renumbered_topics = np.unique(topics, return_inverse=True)
    renumbered_topics = renumbered_topics.reshape(topics.shape)  # (topics, words)
    new_numbers = np.full(len(texts.vocabulary), IGNORED, np.int32)
    new_numbers[top_words] = np.arange(len(top_words))
    tokens = new_numbers[texts.tokens]

    scores = {}
    for measure, window in WINDOWS.items():
        pair_counts, window_count = count_windows(tokens, texts.starts, len(top_words), window)
        absent_words = top_words[pair_counts.diagonal() == 0].tolist()
        if absent_words:
            raise ValueError(f"Coherence is undefined: '{texts.vocabulary[absent_words[0]]}' is in none of the texts.")

        # `joint` is the share of windows that hold both words. Its diagonal is the share that hold one word.
        row_words = renumbered_topics[:, :, None]
        column_words = renumbered_topics[:, None, :]
        joint = pair_counts[row_words, column_words] / window_count  # (topics, words, words)
        if measure == "u_mass":
            scores[measure] = _u_mass(joint, u_mass_epsilon or 1 / window_count)
        elif measure == "npmi":
            scores[measure] = _mean_npmi(joint)
        else:
            scores[measure] = _c_v(joint)
    return scores


def _u_mass(joint: Doubles, epsilon: float) -> Doubles:
    """Equation 2, divided by the number of pairs."""
    single = joint.diagonal(axis1=1, axis2=2)  # (topics, words)
    later, earlier = np.tril_indices(joint.shape[1], -1)
    smoothed = joint[:, later, earlier] + epsilon  # (topics, pairs)
    return np.asarray(np.log(smoothed / single[:, earlier]).mean(axis=1))


def _mean_npmi(joint: Doubles) -> Doubles:
    """The mean NPMI over the pairs of a topic's words."""
    later, earlier = np.tril_indices(joint.shape[1], -1)
    pair_npmi = _npmi(joint)[:, later, earlier]  # (topics, pairs)
    return np.asarray(pair_npmi.mean(axis=1))


def _c_v(joint: Doubles) -> Doubles:
    """The mean cosine between each word's NPMI vector and the sum of those vectors."""
    word_vectors = _npmi(joint)  # (topics, words, words)
    topic_vectors = word_vectors.sum(axis=1, keepdims=True)  # (topics, 1, words)
    dot_products = (word_vectors * topic_vectors).sum(axis=2)  # (topics, words)
    lengths = np.linalg.norm(word_vectors, axis=2) * np.linalg.norm(topic_vectors, axis=2)
    return np.asarray((dot_products / lengths).mean(axis=1))


def _npmi(joint: Doubles) -> Doubles:
    """The normalised pointwise mutual information of each two words of each topic."""
    single = joint.diagonal(axis1=1, axis2=2)  # (topics, words)
    if_independent = single[:, :, None] * single[:, None, :]  # (topics, words, words)
    smoothed = joint + EPSILON
    npmi: Doubles = np.log(smoothed / if_independent) / -np.log(smoothed)
    npmi[joint == 1] = 1  # This is the limit for words that are in every window.
    return npmi


def count_windows(
    tokens: NDArray[np.int32], starts: NDArray[np.int64], size: int, window: int
) -> tuple[NDArray[np.int32], int]:
    """How many sliding windows hold each pair of words, and how many windows there are.

    The words are numbered from 0 to `size` - 1. Tokens below zero only take up room.
    """
    one_way = np.zeros((size, size), np.int32)
    _count_pairs(tokens, starts, window, one_way)
    pair_counts = one_way + one_way.T - np.diag(one_way.diagonal())

    lengths = np.diff(starts)
    windows_in_text = np.maximum(lengths[lengths > 0] - window + 1, 1)  # A short text is one window.
    return pair_counts, int(windows_in_text.sum())


@njit(cache=True, nogil=True)
def _count_pairs(tokens: NDArray[np.int32], starts: NDArray[np.int64], window: int, counts: NDArray[np.int32]) -> None:
    """When a word's last copy leaves the window, credit it with the windows shared with each word still inside.

    So a shared window is counted once, in the row of the word that leaves first.
    """
    size = len(counts)
    # The distinct words that are in the window fill the first `filled_slots` slots, in no order.
    filled_slots = 0
    word_in_slot = np.zeros(size, np.int64)
    first_window_of_slot = np.zeros(size, np.int64)
    slot_of_word = np.zeros(size, np.int64)
    copies_of_word = np.zeros(size, np.int64)

    for text in range(len(starts) - 1):
        start = starts[text]
        length = starts[text + 1] - start
        span = min(window, length)
        window_count = length - span + 1
        # The window slides in from before the text, and out past its end, so that every word leaves it.
        for step in range(length + span):
            this_window = min(max(step - span + 1, 0), window_count)  # the window that ends at this step

            leaving = tokens[start + step - span] if step >= span else IGNORED
            if leaving >= 0:
                copies_of_word[leaving] -= 1
                if copies_of_word[leaving] == 0:
                    slot = slot_of_word[leaving]
                    first_window = first_window_of_slot[slot]
                    for other_slot in range(filled_slots):
                        together_since = max(first_window, first_window_of_slot[other_slot])
                        counts[leaving, word_in_slot[other_slot]] += this_window - together_since
                    # The word in the last slot moves into the gap.
                    filled_slots -= 1
                    word_in_slot[slot] = word_in_slot[filled_slots]
                    first_window_of_slot[slot] = first_window_of_slot[filled_slots]
                    slot_of_word[word_in_slot[slot]] = slot

            entering = tokens[start + step] if step < length else IGNORED
            if entering >= 0:
                if copies_of_word[entering] == 0:
                    word_in_slot[filled_slots] = entering
                    first_window_of_slot[filled_slots] = this_window
                    slot_of_word[entering] = filled_slots
                    filled_slots += 1
                copies_of_word[entering] += 1
