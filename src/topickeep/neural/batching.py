"""Examples as padded tensors, in batches of similar length that shrink when memory runs out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor

from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.neural.vocabulary import PAD, SEPARATOR, Example, Vocabulary

T = TypeVar("T")
R = TypeVar("R")


class Batch(NamedTuple):
    source: Tensor  # clusters x tokens, unknown words with their own numbers
    sentence_ends: Tensor
    target: Tensor


def collate(examples: Sequence[Example], vocabulary: Vocabulary, device: str) -> Batch:
    def padded(rows: list[list[int]]) -> Tensor:
        array = np.full((len(rows), max(map(len, rows))), PAD, np.int64)
        for target, row in zip(array, rows, strict=True):
            target[: len(row)] = row
        return torch.from_numpy(array).to(device)

    source = padded([example.source for example in examples])
    stops = torch.tensor([vocabulary.numbers.get(mark, SEPARATOR) for mark in (".", "!", "?", "")], device=device)
    return Batch(source, torch.isin(source, stops), padded([example.target for example in examples]))


def token_batches(lengths: Sequence[int], tokens: int, rng: np.random.Generator) -> list[list[int]]:
    """One pass over the examples, in a random order of batches that each fill about `tokens` once padded."""
    batches: list[list[int]] = [[]]
    for index in np.argsort(np.asarray(lengths) * rng.uniform(1, 1.1, len(lengths))).tolist():
        if batches[-1] and (len(batches[-1]) + 1) * lengths[index] > tokens:
            batches.append([])
        batches[-1].append(index)
    return [batches[index] for index in rng.permutation(len(batches))]


class Shrinking:
    """Runs work in pieces, and starts it again in smaller ones if the device runs out of memory."""

    def __init__(self) -> None:
        self.largest = 2**30

    def run(self, items: Sequence[T], work: Callable[[list[Sequence[T]]], R]) -> R:
        while True:
            size = min(self.largest, len(items))
            try:
                return work([items[start : start + size] for start in range(0, len(items), size)])
            except RuntimeError as error:  # torch's OutOfMemoryError is one, and CTranslate2 has no class for it
                if "out of memory" not in str(error).lower():
                    raise
            if size == 1:
                raise InputError(
                    "one cluster alone does not fit in the GPU's memory. Lower the input budget or the beam."
                )
            self.largest = size // 2
            log.warning(f"out of GPU memory; going on with {self.largest} cluster(s) at a time.")
            torch.cuda.empty_cache()
