"""Examples as padded tensors, in batches of similar length."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from topickeep.neural.vocabulary import PAD, SEPARATOR, Example, Vocabulary

FINAL_MARKS = (".", "!", "?")
LENGTH_JITTER = 1.1  # Lengths are stretched at random by up to this factor, so that each pass has other batches.
FEWEST_SENTENCES = 64  # in a bucket. They cost little, and fewer sizes need fewer graphs.


class Batch(NamedTuple):
    source: Tensor  # clusters x source tokens; unknown words have their own numbers
    sentence_ends: Tensor  # clusters x source tokens; true at the last token of a sentence
    last_tokens: Tensor  # clusters x sentences; the positions of those tokens
    target: Tensor  # clusters x target tokens

    def pinned(self) -> Self:
        """In memory that a card can copy from while the host goes on."""
        return type(self)(*(tensor.pin_memory() for tensor in self))

    def rows(self, start: int, stop: int) -> Self:
        return type(self)(*(tensor[start:stop] for tensor in self))

    def to(self, device: str) -> Self:
        return type(self)(*(tensor.to(device, non_blocking=True) for tensor in self))


def collate(examples: Sequence[Example], vocabulary: Vocabulary, device: str, bucketed: bool = False) -> Batch:
    """If `bucketed`, each size is rounded up to one of a few, with padding that changes no loss."""
    if bucketed:
        filler = Example([SEPARATOR], [], [])
        examples = [*examples, *[filler] * (bucket(len(examples)) - len(examples))]
    source = _padded([example.source for example in examples], bucketed)
    target = _padded([example.target for example in examples], bucketed)

    final_marks = [vocabulary.numbers[mark] for mark in FINAL_MARKS if mark in vocabulary.numbers]
    sentence_ends = np.isin(source, [*final_marks, SEPARATOR])
    sentences = int(sentence_ends.sum(1).max())
    if bucketed:
        sentences = bucket(max(sentences, FEWEST_SENTENCES))
    ends_first = np.argsort(~sentence_ends, axis=1, kind="stable")  # clusters x source tokens
    last_tokens = ends_first[:, :sentences].copy()
    return Batch(*map(torch.from_numpy, (source, sentence_ends, last_tokens, target))).to(device)


def bucket(size: int) -> int:
    """The size rounded up to one of four in each doubling, such as 256, 320, 384 and 448."""
    stride = 1 << max(size.bit_length() - 3, 0)
    return math.ceil(size / stride) * stride


def _padded(rows: list[list[int]], bucketed: bool) -> NDArray[np.int64]:
    longest = max(len(row) for row in rows)
    array = np.full((len(rows), bucket(longest) if bucketed else longest), PAD, np.int64)
    for index, row in enumerate(rows):
        array[index, : len(row)] = row
    return array


def token_batches(lengths: Sequence[int], tokens: int, rng: np.random.Generator) -> list[list[int]]:
    """One pass over the examples, in a random order of batches that each fill about `tokens` once padded."""
    jittered_lengths = np.asarray(lengths) * rng.uniform(1, LENGTH_JITTER, len(lengths))
    batches: list[list[int]] = [[]]
    for index in np.argsort(jittered_lengths).tolist():
        padded_size = (len(batches[-1]) + 1) * lengths[index]
        if batches[-1] and padded_size > tokens:
            batches.append([])
        batches[-1].append(index)
    return [batches[index] for index in rng.permutation(len(batches))]
