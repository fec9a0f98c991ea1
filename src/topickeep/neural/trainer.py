"""The training loop that all the networks share."""

import math
import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from topickeep.core.errors import InputError
from topickeep.core.progress import log, track
from topickeep.neural.ahead import ahead
from topickeep.neural.batching import Batch, collate, token_batches
from topickeep.neural.checkpoints import Checkpoint, Progress
from topickeep.neural.graphs import Replayed
from topickeep.neural.lessons import Pair, lessons
from topickeep.neural.model import Model
from topickeep.neural.optimizers import learning_rate, optimizer_for
from topickeep.neural.precision import autocast, number_type, without_denormals
from topickeep.neural.settings import Schedule
from topickeep.neural.shrinking import Shrinking
from topickeep.neural.vocabulary import Example

CHECKPOINT_SECONDS = 120.0
STEPS_BETWEEN_WAITS = 50  # The host waits for the device this often, to see whether the loss is still finite.
TORCH_SEEDS = 2**31


class Prepared(NamedTuple):
    """A batch that is still on the host, with all else that its update needs."""

    batch: Batch
    source_tokens: int
    target_tokens: int
    seed: int  # of dropout


class Trainer:
    def __init__(self, model: Model, schedule: Schedule, device: str, checkpoint: Path) -> None:
        self.model = model
        self.network = model.network.to(device)
        self.schedule = schedule
        self.device = device
        self.dtype = number_type(schedule.precision, device)
        self.shrinking = Shrinking()
        self.weights: list[Tensor] = [weight for weight in self.network.parameters() if weight.requires_grad]
        self.optimizer = optimizer_for(self.weights, schedule)
        self.scaler = torch.GradScaler(device, enabled=self.dtype == torch.float16)
        self.checkpoint = Checkpoint(checkpoint, self.network, self.optimizer, self.scaler)
        self.learn = Replayed(self._learn, torch.device(device), schedule.cuda_graphs)

        # These are only ever changed in place, since a graph knows them by their addresses.
        for weight in self.weights:
            weight.grad = torch.zeros_like(weight)
        self.target_tokens = torch.zeros((), device=device)  # of the current batch
        self.batch_loss = torch.zeros((), dtype=torch.float64, device=device)  # its negative log-likelihood
        self.total_loss = torch.zeros_like(self.batch_loss)  # what `progress.loss` will be after the next wait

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
            self.total_loss.fill_(self.progress.loss)
            log.info(f"resuming after step {self.progress.step:,}.")

        saved_at = started_at = time.monotonic()
        batches = ahead(self.remaining_batches(training_pairs, target_limit))
        for prepared in track(batches, schedule.steps - self.progress.step, "steps"):
            if self.has_stalled():
                break
            step = self.progress.step = self.progress.step + 1
            self.update(prepared, step)

            is_last_step = step == schedule.steps
            validates = is_last_step or step % schedule.validate_every == 0
            saves = is_last_step or time.monotonic() - saved_at >= CHECKPOINT_SECONDS
            if validates or saves or step % STEPS_BETWEEN_WAITS == 0:
                self.progress.loss = self.finite(self.total_loss)
                self.progress.seconds += time.monotonic() - started_at
                if validates:
                    self.validate(validation)
                if saves:
                    self.checkpoint.save()
                    saved_at = time.monotonic()
                started_at = time.monotonic()

        self.network.load_state_dict(self.checkpoint.best_weights)
        return self.progress.curve

    def remaining_batches(self, pairs: Sequence[Pair], target_limit: int) -> Iterator[Prepared]:
        """The step's number seeds all that is random in it, so a resumed run equals an uninterrupted one."""
        schedule = self.schedule
        all_lessons = lessons(pairs, schedule, self.model.shape.source_tokens, target_limit)
        for step, lesson in islice(enumerate(all_lessons, 1), self.progress.step, schedule.steps):
            rng = np.random.default_rng([schedule.seed, step])
            seed = int(rng.integers(TORCH_SEEDS))
            yield self.prepare(lesson.examples(self.model.vocabulary, rng), seed)

    def prepare(self, examples: Sequence[Example], seed: int = 0) -> Prepared:
        batch = collate(examples, self.model.vocabulary, "cpu", bucketed=self.schedule.cuda_graphs)
        source_tokens = sum(len(example.source) for example in examples)
        target_tokens = sum(len(example.target) for example in examples)
        return Prepared(batch.pinned() if self.device == "cuda" else batch, source_tokens, target_tokens, seed)

    def update(self, prepared: Prepared, step: int) -> None:
        """Change the weights once, by the gradient of this batch. Nothing here waits for the device."""
        torch.manual_seed(prepared.seed)
        self.network.train()
        self.target_tokens.fill_(prepared.target_tokens)

        def learn_pieces(pieces: list[Sequence[int]]) -> None:
            self.optimizer.zero_grad(set_to_none=False)
            self.batch_loss.zero_()
            for piece in self._on_device(prepared.batch, pieces):
                self.learn(*piece, with_coverage=step > self.schedule.coverage_after)

        self.shrinking.run(range(len(prepared.batch.source)), learn_pieces)
        self.scaler.unscale_(self.optimizer)
        if self.schedule.clip:
            torch.nn.utils.clip_grad_norm_(self.weights, self.schedule.clip)
        self.optimizer.param_groups[0]["lr"] = learning_rate(self.schedule, step)
        self.scaler.step(self.optimizer)
        self.scaler.update()

        self.total_loss += self.batch_loss
        self.progress.tokens += prepared.target_tokens
        self.progress.read += prepared.source_tokens + prepared.target_tokens

    def _on_device(self, batch: Batch, pieces: list[Sequence[int]]) -> Iterator[Batch]:
        return (batch.rows(piece[0], piece[-1] + 1).to(self.device) for piece in pieces)

    def _learn(self, *tensors: Tensor, with_coverage: bool) -> None:
        """Add one piece of a batch to the gradient of the mean loss, and to `batch_loss`."""
        # Autocast forgets its copies of the weights when it is left, so a graph makes its own at each replay.
        with autocast(self.dtype, self.device):
            loss, negative_log_likelihood = self.network.loss(Batch(*tensors), self.schedule.smoothing, with_coverage)
        self.scaler.scale(loss / self.target_tokens).backward()  # type: ignore[no-untyped-call]
        self.batch_loss += negative_log_likelihood.masked_fill(~loss.isfinite(), math.nan)

    def finite(self, loss: Tensor) -> float:
        """The loss as a number. This waits for the device."""
        value = float(loss)
        if not math.isfinite(value):
            advice = "Lower `rate`, or set `precision: float32`."
            raise InputError(f"the loss is not finite by step {self.progress.step:,}. {advice}")
        return value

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
        self.total_loss.zero_()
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
        for members in token_batches(lengths, self.schedule.batch_tokens, np.random.default_rng(0)):
            batch = self.prepare([examples[index] for index in members]).batch
            batch_losses += self.shrinking.run(range(len(members)), partial(self._negative_log_likelihoods, batch))
        return self.finite(torch.stack(batch_losses).double().sum()) / target_tokens

    def _negative_log_likelihoods(self, batch: Batch, pieces: list[Sequence[int]]) -> list[Tensor]:
        with autocast(self.dtype, self.device):
            return [self.network.loss(piece, with_coverage=False)[1] for piece in self._on_device(batch, pieces)]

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


def _hold_out(pairs: Sequence[Pair], schedule: Schedule) -> tuple[list[Pair], list[Pair]]:
    """The pairs for training, and a random few for validation: at least one, and otherwise at most a tenth."""
    order = np.random.default_rng(schedule.seed).permutation(len(pairs))
    shuffled = [pairs[index] for index in order]
    a_tenth = max(len(pairs) // 10, 1)
    validation_size = min(schedule.validation_size, a_tenth)
    return shuffled[validation_size:], shuffled[:validation_size]
