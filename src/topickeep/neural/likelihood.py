"""The log-probability of each target word, without a second copy of the logits.

At the paper's size the logits are 600 million numbers. torch's own log-softmax would keep them all in float32, and
make two more tensors of that size on the way back.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

CPU_CHUNK = 2**18  # logits; so many stay in the processor's cache
GPU_CHUNK = 2**25  # so many keep a card busy


def log_likelihoods(logits: Tensor, target: Tensor, smoothing: float) -> tuple[Tensor, Tensor]:
    """Each target's log-probability with label smoothing, and without. Only the first has a gradient.

    The backward pass overwrites `logits`.
    """
    rows = logits.flatten(0, -2)  # targets x vocabulary
    smoothed, plain = _LogLikelihood.apply(rows, target.reshape(-1, 1), smoothing)  # type: ignore[no-untyped-call]
    return smoothed.view_as(target), plain.view_as(target)


class _LogLikelihood(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, logits: Tensor, target: Tensor, smoothing: float) -> tuple[Tensor, Tensor]:
        plain = torch.empty_like(target, dtype=torch.float32)  # targets x 1
        mean = torch.zeros_like(plain)  # over the vocabulary
        for rows in _chunks(logits):
            log_probabilities = logits[rows].log_softmax(-1, dtype=torch.float32)
            plain[rows] = log_probabilities.gather(-1, target[rows])
            if smoothing:
                mean[rows] = log_probabilities.mean(-1, keepdim=True)

        context.save_for_backward(logits, target)
        context.smoothing = smoothing
        context.mark_non_differentiable(plain)
        return (1 - smoothing) * plain + smoothing * mean, plain

    @staticmethod
    def backward(context: Any, gradient: Tensor, _: Tensor) -> tuple[Tensor, None, None]:
        """A logit's slope is the probability that the word should have, less the one that it has."""
        logits, target = context.saved_tensors
        smoothing = context.smoothing
        logits = logits.detach()
        minus_target_share = torch.full_like(gradient, smoothing - 1)  # targets x 1
        for rows in _chunks(logits):
            excess = logits[rows].softmax(-1, dtype=torch.float32)
            excess.scatter_add_(-1, target[rows], minus_target_share[rows])
            if smoothing:
                excess -= smoothing / logits.shape[1]
            torch.mul(excess, -gradient[rows], out=logits[rows])
        return logits, None, None


def _chunks(logits: Tensor) -> Iterator[slice]:
    targets, words = logits.shape
    size = max((CPU_CHUNK if logits.is_cpu else GPU_CHUNK) // words, 1)
    return (slice(start, start + size) for start in range(0, targets, size))
