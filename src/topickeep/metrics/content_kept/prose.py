"""Discounts, from 0 to 1, for texts that hold the right words without being a summary."""

import numpy as np
from numpy.typing import NDArray

from topickeep.text.tokenized import Numbers, Tokenized, counts, owners
from topickeep.text.words import stop_words

ENOUGH_VARIETY = 0.5
MIXER = np.uint64(0x9E3779B97F4A7C15)


def fresh_share(own: Tokenized) -> NDArray[np.float64]:
    """The share of a summary's runs of three words that do not repeat an earlier one."""
    texts, tokens, size = owners(own.group_tokens), own.tokens.astype(np.uint64), len(own.group_starts) - 1
    within = texts[2:] == texts[:-2]
    hashes = ((tokens[2:] * MIXER + tokens[1:-1]) * MIXER + tokens[:-2]) * MIXER
    runs = (texts[2:].astype(np.uint64) << 40 | hashes >> 24)[within]
    runs.sort()
    repeats = np.bincount((runs[1:][runs[1:] == runs[:-1]] >> 40).astype(np.intp), minlength=size)
    return np.asarray(1 - repeats / (np.diff(own.group_tokens) - 2).clip(1))


def function_word_variety(own: Tokenized, sources: Tokenized, rows: Numbers) -> NDArray[np.float64]:
    """A list of keywords has few distinct stop words. Full marks go to half as many as that much source text has."""
    stop = {word: number for number, word in enumerate(sorted(stop_words()))}
    used, chances = (counts(texts.terms(stop), texts.group_tokens, len(stop)) for texts in (own, sources))
    chances = chances[rows]
    summaries, lengths = owners(chances.indptr), np.diff(own.group_tokens)
    absent = (1 - chances.data / np.diff(sources.group_tokens)[rows][summaries]) ** lengths[summaries]
    expected = np.bincount(summaries, 1 - absent, len(rows))
    return np.asarray(np.minimum((np.diff(used.indptr) + 1) / (ENOUGH_VARIETY * expected + 1), 1))
