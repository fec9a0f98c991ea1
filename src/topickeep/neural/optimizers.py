"""The optimizers, and the learning rate at each step. Neither optimizer makes the host wait for the device."""

import math
from typing import Any

import torch
from torch import Tensor

from topickeep.neural.settings import Schedule

ADAM_BETAS = (0.9, 0.998)
ADAGRAD_FIRST_ACCUMULATOR = 0.1


def optimizer_for(weights: list[Tensor], schedule: Schedule) -> torch.optim.Optimizer:
    if schedule.optimizer == "adam":
        return torch.optim.Adam(weights, betas=ADAM_BETAS, fused=True)
    return Adagrad(weights, schedule.rate)


class Adagrad(torch.optim.Optimizer):
    """Adagrad (Duchi et al. 2011) that skips an overflowed step by itself. The gradients must be unscaled already.

    With torch's own, GradScaler waits for the device to learn whether to skip. Its fused one would not, but runs
    on a card only in releases after 2.10, which have no code for a V100.
    """

    _step_supports_amp_scaling = True  # GradScaler then sets `found_inf` for the length of a step.

    def __init__(self, weights: list[Tensor], rate: float) -> None:
        super().__init__(weights, {"lr": rate})
        for weight in weights:
            self.state[weight]["sum"] = torch.full_like(weight, ADAGRAD_FIRST_ACCUMULATOR)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        overflows = getattr(self, "found_inf", None)
        for weight in group["params"]:
            gradient = weight.grad
            if overflows is not None:
                gradient.masked_fill_(overflows > 0, 0)  # A gradient of zero changes nothing below.
            squares = self.state[weight]["sum"].addcmul_(gradient, gradient)
            weight.addcdiv_(gradient, squares.sqrt(), value=-group["lr"])


def learning_rate(schedule: Schedule, step: int) -> float:
    """The rate rises in a straight line during the warm-up, and then falls as `schedule.decay` says."""
    warmup = max(schedule.warmup, 1)
    rising_factor = step / warmup
    match schedule.decay:
        case "none":
            falling_factor = 1.0
        case "root":
            falling_factor = math.sqrt(warmup / step)
        case "linear":  # The rate stays level for the first half of training.
            share_left = 1 - (step - 1) / schedule.steps
            falling_factor = min(1, 2 * share_left)
    return schedule.rate * min(rising_factor, falling_factor)
