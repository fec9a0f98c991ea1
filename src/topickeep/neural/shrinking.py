"""Batches that shrink when the device's memory runs out."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch

from topickeep.core.errors import InputError
from topickeep.core.progress import log

Item = TypeVar("Item")
Result = TypeVar("Result")

NO_LIMIT = 2**30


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
            except RuntimeError as error:  # torch's OutOfMemoryError is one, and CTranslate2 has no class for it.
                if "out of memory" not in str(error).lower():
                    raise
            if size == 1:
                raise InputError(
                    "one text alone does not fit in the GPU's memory. Use a smaller model, input budget or beam."
                )
            self.largest_piece = size // 2
            log.warning(f"out of GPU memory; going on with {self.largest_piece} text(s) at a time.")
            torch.cuda.empty_cache()
