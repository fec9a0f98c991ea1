"""Mixed precision that suits the device."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from topickeep.neural.settings import Precision


def number_type(precision: Precision, device: str) -> torch.dtype:
    """The type that `precision` names or, for `auto`, the fastest that the device has."""
    if precision != "auto":
        chosen: torch.dtype = getattr(torch, precision)
        return chosen
    if device == "cuda":
        # A V100 only emulates bfloat16, though torch reports it as supported unless emulation is ruled out.
        has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if has_bfloat16 else torch.float16
    return torch.float32


def autocast(dtype: torch.dtype, device: str) -> torch.autocast:
    return torch.autocast(device, dtype, enabled=dtype != torch.float32)


@contextmanager
def without_denormals() -> Iterator[None]:
    """Treat the tiniest numbers as zero. Sharp attention is full of them, and a CPU slows down on each."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
