"""Examples as padded tensors, in batches of similar length."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from topickeep.neural.vocabulary import PAD, SEPARATOR, Example, Vocabulary

FINAL_MARKS = (".", "!", "?")
LENGTH_JITTER = 1.1  # Lengths are stretched at random by up to this factor, so that each pass has other batches.


class Batch(NamedTuple):
    source: Tensor  # clusters x source tokens; unknown words have their own numbers
    sentence_ends: Tensor  # clusters x source tokens; true at the last token of a sentence
    target: Tensor  # clusters x target tokens


def collate(examples: Sequence[Example], vocabulary: Vocabulary, device: str) -> Batch:
    source = _padded([example.source for example in examples], device)
    target = _padded([example.target for example in examples], device)
    final_marks = [vocabulary.numbers[mark] for mark in FINAL_MARKS if mark in vocabulary.numbers]
    sentence_ends = torch.isin(source, torch.tensor([*final_marks, SEPARATOR], device=device))
    return Batch(source, sentence_ends, target)


def _padded(rows: list[list[int]], device: str) -> Tensor:
    longest = max(len(row) for row in rows)
    array = np.full((len(rows), longest), PAD, np.int64)
    for index, row in enumerate(rows):
        array[index, : len(row)] = row
    return torch.from_numpy(array).to(device)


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
