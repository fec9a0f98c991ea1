"""The training loop that all the networks share."""

import math
import time
from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.neural.batching import collate, token_batches
from topickeep.neural.checkpoints import Checkpoint, Progress
from topickeep.neural.lessons import Lesson, Pair, lessons
from topickeep.neural.model import Model
from topickeep.neural.precision import autocast, number_type, without_denormals
from topickeep.neural.settings import Schedule
from topickeep.neural.shrinking import Shrinking
from topickeep.neural.vocabulary import Example

CHECKPOINT_SECONDS = 120.0
ADAM_BETAS = (0.9, 0.998)
ADAGRAD_FIRST_ACCUMULATOR = 0.1
TORCH_SEEDS = 2**31


class Trainer:
    def __init__(self, model: Model, schedule: Schedule, device: str, checkpoint: Path) -> None:
        self.model = model
        self.network = model.network.to(device)
        self.schedule = schedule
        self.device = device
        self.dtype = number_type(schedule.precision, device)
        self.shrinking = Shrinking()
        self.optimizer = _optimizer(self.network, schedule)
        self.scaler = torch.GradScaler(device, enabled=self.dtype == torch.float16)
        self.checkpoint = Checkpoint(checkpoint, self.network, self.optimizer, self.scaler)

    @property
    def progress(self) -> Progress:
        return self.checkpoint.progress

    @without_denormals()
    def fit(self, pairs: Sequence[Pair], target_limit: int) -> list[dict[str, float]]:
        """Train, leave the best weights in the network, and return the loss curve."""
        schedule = self.schedule
        source_limit = self.model.shape.source_tokens
        training_pairs, validation_pairs = _hold_out(pairs, schedule)
        validation = [pair.example(self.model.vocabulary, source_limit, target_limit) for pair in validation_pairs]

        if self.checkpoint.path.exists():
            self.checkpoint.restore()
            log.info(f"resuming after step {self.progress.step:,}.")

        saved_at = time.monotonic()
        all_lessons = lessons(training_pairs, schedule, source_limit, target_limit)
        for lesson in islice(all_lessons, self.progress.step, schedule.steps):
            if self.has_stalled():
                break
            self.take_step(lesson)
            is_last_step = self.progress.step == schedule.steps
            if is_last_step or self.progress.step % schedule.validate_every == 0:
                self.validate(validation)
            if is_last_step or time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                self.checkpoint.save()
                saved_at = time.monotonic()

        self.network.load_state_dict(self.checkpoint.best_weights)
        return self.progress.curve

    def take_step(self, lesson: Lesson) -> None:
        """The step's number seeds all that is random in it, so a resumed run equals an uninterrupted one."""
        self.progress.step += 1
        rng = np.random.default_rng([self.schedule.seed, self.progress.step])
        torch.manual_seed(int(rng.integers(TORCH_SEEDS)))
        examples = lesson.examples(self.model.vocabulary, rng)
        self.update(examples, self.progress.step)

    def update(self, examples: list[Example], step: int) -> None:
        """Change the weights once, by the gradient of these examples."""
        started_at = time.monotonic()
        source_tokens = sum(len(example.source) for example in examples)
        target_tokens = sum(len(example.target) for example in examples)

        self.network.train()
        loss = self.shrinking.run(examples, partial(self.losses, target_tokens))
        if self.schedule.clip:
            self.scaler.unscale_(self.optimizer)
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.schedule.clip)
        self.optimizer.param_groups[0]["lr"] = _learning_rate(self.schedule, step)
        self.scaler.step(self.optimizer)
        self.scaler.update()

        self.progress.loss += loss
        self.progress.tokens += target_tokens
        self.progress.read += source_tokens + target_tokens
        self.progress.seconds += time.monotonic() - started_at

    def losses(self, target_tokens: int, pieces: list[Sequence[Example]]) -> float:
        """The summed negative log-likelihood. In training, this also leaves the gradient of the mean loss."""
        self.optimizer.zero_grad()
        with_coverage = self.progress.step > self.schedule.coverage_after
        total = 0.0
        for piece in pieces:
            with autocast(self.dtype, self.device):
                batch = collate(piece, self.model.vocabulary, self.device)
                loss, negative_log_likelihood = self.network.loss(batch, self.schedule.smoothing, with_coverage)
            if not loss.isfinite():
                advice = "Lower `rate`, or set `precision: float32`."
                raise InputError(f"the loss is not finite at step {self.progress.step:,}. {advice}")
            if self.network.training:
                self.scaler.scale(loss / target_tokens).backward()  # type: ignore[no-untyped-call]
            total += float(negative_log_likelihood)
        return total

    def validate(self, examples: list[Example]) -> None:
        """Add a row to the loss curve, and keep the weights if they are the best so far."""
        validation_loss = self.validation_loss(examples)
        if all(validation_loss < earlier_loss for earlier_loss in self.final_losses()):
            weights = self.network.state_dict()
            self.checkpoint.best_weights = {name: weight.to("cpu", copy=True) for name, weight in weights.items()}

        step = self.progress.step
        training_loss = self.progress.loss / self.progress.tokens
        speed = self.progress.read / self.progress.seconds
        row = {
            "step": step,
            "training_loss": training_loss,
            "validation_loss": validation_loss,
            "tokens_per_second": speed,
        }
        self.checkpoint.progress = Progress(step, [*self.progress.curve, row])  # Its totals start again from zero.
        log.info(
            f"step {step:,}: loss {training_loss:.3f}, validation {validation_loss:.3f}, {speed:,.0f} tokens a second"
        )

    @torch.no_grad()
    def validation_loss(self, examples: list[Example]) -> float:
        """The mean negative log-likelihood of a target token."""
        self.network.eval()
        target_tokens = sum(len(example.target) for example in examples)
        lengths = [len(example.source) + len(example.target) for example in examples]
        batch_losses = []
        for batch in token_batches(lengths, self.schedule.batch_tokens, np.random.default_rng(0)):
            batch_examples = [examples[index] for index in batch]
            batch_losses.append(self.shrinking.run(batch_examples, partial(self.losses, target_tokens)))
        return sum(batch_losses) / target_tokens

    def final_losses(self) -> list[float]:
        """The validation losses of the last phase. Only those pick the best weights, and count against patience."""
        schedule = self.schedule
        opening_steps = max(schedule.copy_steps + schedule.short_steps, schedule.coverage_after)
        return [row["validation_loss"] for row in self.progress.curve if row["step"] > opening_steps]

    def has_stalled(self) -> bool:
        losses = self.final_losses()
        if not losses:
            return False
        best_position = losses.index(min(losses))
        validations_since_best = len(losses) - 1 - best_position
        return validations_since_best >= self.schedule.patience


def _optimizer(network: torch.nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    if schedule.optimizer == "adam":
        return torch.optim.Adam(weights, betas=ADAM_BETAS, fused=True)
    return torch.optim.Adagrad(weights, initial_accumulator_value=ADAGRAD_FIRST_ACCUMULATOR)


def _hold_out(pairs: Sequence[Pair], schedule: Schedule) -> tuple[list[Pair], list[Pair]]:
    """The pairs for training, and a random few for validation: at least one, and otherwise at most a tenth."""
    order = np.random.default_rng(schedule.seed).permutation(len(pairs))
    shuffled = [pairs[index] for index in order]
    a_tenth = max(len(pairs) // 10, 1)
    validation_size = min(schedule.validation_size, a_tenth)
    return shuffled[validation_size:], shuffled[:validation_size]


def _learning_rate(schedule: Schedule, step: int) -> float:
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
