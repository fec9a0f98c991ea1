"""The one trainer."""

import math
import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.neural.batching import Shrinking, collate, token_batches
from topickeep.neural.checkpoints import Checkpoint, Progress
from topickeep.neural.lessons import Pair, lessons
from topickeep.neural.model import Model
from topickeep.neural.precision import autocast, number_type, without_denormals
from topickeep.neural.settings import Schedule
from topickeep.neural.vocabulary import Example

CHECKPOINT_SECONDS = 120.0


class Trainer:
    def __init__(self, model: Model, schedule: Schedule, device: str, checkpoint: Path) -> None:
        self.model, self.network, self.schedule, self.device = model, model.network.to(device), schedule, device
        self.dtype, self.memory = number_type(schedule.precision, device), Shrinking()
        weights = [weight for weight in self.network.parameters() if weight.requires_grad]
        self.optimizer: torch.optim.Optimizer = (
            torch.optim.Adam(weights, betas=(0.9, 0.998), fused=True)
            if schedule.optimizer == "adam"
            else torch.optim.Adagrad(weights, initial_accumulator_value=0.1)
        )
        self.scaler = torch.GradScaler(device, enabled=self.dtype == torch.float16)
        self.state = Checkpoint(checkpoint, self.network, self.optimizer, self.scaler)

    @without_denormals()
    def fit(self, pairs: Sequence[Pair], target: int) -> list[dict[str, float]]:
        """Train, leave the best weights in the network, and return the loss curve."""
        schedule, state, source, vocabulary = (
            self.schedule,
            self.state,
            self.model.shape.source_tokens,
            self.model.vocabulary,
        )
        shuffled = [pairs[index] for index in np.random.default_rng(schedule.seed).permutation(len(pairs))]
        held = min(schedule.validation_size, max(len(pairs) // 10, 1))
        validation = [pair.example(vocabulary, source, target) for pair in shuffled[:held]]
        if state.path.exists():
            state.restore()
            log.info(f"resuming after step {state.progress.step:,}.")
        saved = time.monotonic()
        for lesson in islice(lessons(shuffled[held:], schedule, source, target), state.progress.step, schedule.steps):
            if self.has_stalled():
                break
            step = state.progress.step = state.progress.step + 1
            rng = np.random.default_rng([schedule.seed, step])
            torch.manual_seed(int(rng.integers(2**31)))
            self.update(lesson.examples(vocabulary, rng), step)
            if step % schedule.validate_every == 0 or step == schedule.steps:
                self.validate(validation)
            if time.monotonic() - saved >= CHECKPOINT_SECONDS or step == schedule.steps:
                state.save()
                saved = time.monotonic()
        self.network.load_state_dict(state.best)
        return state.progress.curve

    def rate(self, step: int) -> float:
        warmup, steps = max(self.schedule.warmup, 1), self.schedule.steps
        decays = {"none": 1, "root": math.sqrt(warmup / step), "linear": min(1, 2 * (1 - (step - 1) / steps))}
        return self.schedule.rate * min(step / warmup, decays[self.schedule.decay])

    def losses(self, pieces: list[Sequence[Example]], tokens: int) -> float:
        """The summed negative log-likelihood. In training, this also leaves the gradient of the mean loss."""
        self.optimizer.zero_grad()
        total, covering = 0.0, self.state.progress.step > self.schedule.coverage_after
        for piece in pieces:
            with autocast(self.dtype, self.device):
                batch = collate(piece, self.model.vocabulary, self.device)
                loss, likelihood = self.network.loss(batch, self.schedule.smoothing, covering)
            if not loss.isfinite():
                raise InputError(
                    f"the loss is not finite at step {self.state.progress.step:,}. Lower `rate`, or set `precision:"
                    " float32`."
                )
            if self.network.training:
                self.scaler.scale(loss / tokens).backward()  # type: ignore[no-untyped-call]
            total += float(likelihood)
        return total

    def update(self, examples: list[Example], step: int) -> None:
        progress, started, tokens = self.state.progress, time.monotonic(), sum(len(each.target) for each in examples)
        self.network.train()
        progress.loss += self.memory.run(examples, lambda pieces: self.losses(pieces, tokens))
        if self.schedule.clip:
            self.scaler.unscale_(self.optimizer)
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.schedule.clip)
        self.optimizer.param_groups[0]["lr"] = self.rate(step)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        progress.tokens += tokens
        progress.read += tokens + sum(len(each.source) for each in examples)
        progress.seconds += time.monotonic() - started

    @torch.no_grad()
    def validate(self, examples: list[Example]) -> None:
        self.network.eval()
        progress, lengths = self.state.progress, [len(each.source) + len(each.target) for each in examples]
        batches = token_batches(lengths, self.schedule.batch_tokens, np.random.default_rng(0))
        total = sum(
            self.memory.run([examples[i] for i in batch], lambda pieces: self.losses(pieces, 1)) for batch in batches
        )
        loss, speed = total / sum(len(each.target) for each in examples), progress.read / progress.seconds
        if all(loss < earlier for earlier in self.final_losses()):
            self.state.best = {name: weight.to("cpu", copy=True) for name, weight in self.network.state_dict().items()}
        row = {"step": progress.step, "training_loss": progress.loss / progress.tokens, "validation_loss": loss}
        self.state.progress = Progress(progress.step, [*progress.curve, row | {"tokens_per_second": speed}])
        log.info(
            f"step {progress.step:,}: loss {row['training_loss']:.3f}, validation {loss:.3f}, {speed:,.0f} tokens a"
            " second"
        )

    def final_losses(self) -> list[float]:
        """The validation losses of the last phase. Only those pick the best weights, and count against patience."""
        opening = max(self.schedule.copy_steps + self.schedule.short_steps, self.schedule.coverage_after)
        return [row["validation_loss"] for row in self.state.progress.curve if row["step"] > opening]

    def has_stalled(self) -> bool:
        losses = self.final_losses()
        return bool(losses) and len(losses) - 1 - losses.index(min(losses)) >= self.schedule.patience
