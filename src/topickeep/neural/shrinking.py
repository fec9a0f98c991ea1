"""Batches that shrink when the device's memory runs out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import torch

from topickeep.core.errors import InputError
from topickeep.core.progress import log

Item = TypeVar("Item")
Result = TypeVar("Result")

NO_LIMIT = 2**30
# Only torch on a GPU has a class for this error.
OUT_OF_MEMORY = ("out of memory", "allocate memory", "alloc_failed", "bad_alloc")


def is_out_of_memory(error: Exception) -> bool:
    return isinstance(error, MemoryError) or any(sign in str(error).lower() for sign in OUT_OF_MEMORY)


@contextmanager
def must_fit(advice: str) -> Iterator[None]:
    """For work that cannot be done in pieces, such as loading a model."""
    try:
        yield
    except (RuntimeError, MemoryError) as error:
        if not is_out_of_memory(error):
            raise
        raise InputError(advice) from error


class Shrinking:
    """Runs work in pieces, and starts it again in smaller ones if the device runs out of memory."""

    def __init__(self) -> None:
        self.largest_piece = NO_LIMIT

    def run(self, items: Sequence[Item], process: Callable[[list[Sequence[Item]]], Result]) -> Result:
        """Call `process` with all the items, divided into pieces. A size that proved too large is not tried again."""
        while True:
            size = min(self.largest_piece, len(items))
            pieces = [items[start : start + size] for start in range(0, len(items), size)]
            try:
                return process(pieces)
            except (RuntimeError, MemoryError) as error:
                if not is_out_of_memory(error):
                    raise
            if size == 1:
                raise InputError(
                    "one text alone does not fit in the device's memory. Use a smaller model, input budget or beam."
                )
            self.largest_piece = size // 2
            log.warning(f"out of memory; going on with {self.largest_piece} text(s) at a time.")
            torch.cuda.empty_cache()
