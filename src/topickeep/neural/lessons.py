"""What the network sees at each step of training. The step's number decides it, so a run can resume anywhere."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from topickeep.neural.batching import token_batches
from topickeep.neural.settings import Schedule
from topickeep.neural.vocabulary import END, Example, Vocabulary, source_tokens

COPY_SOURCE_TOKENS = 48
COPY_TARGET_TOKENS = 16


class Pair(NamedTuple):
    """A cluster's documents and its summary, as tokens."""

    documents: list[list[str]]
    summary: list[str]

    def example(self, vocabulary: Vocabulary, source_limit: int, target_limit: int) -> Example:
        """The pair as numbers, cut to the limits. A summary that is cut loses its end token too."""
        example = vocabulary.encode(source_tokens(self.documents, source_limit), self.summary)
        target = [*example.target, END]
        return example._replace(target=target[:target_limit])

    def length(self, source_limit: int, target_limit: int) -> int:
        """The tokens of its example, apart from the separators between documents."""
        source_length = sum(map(len, self.documents))
        target_length = len(self.summary) + 1  # with the end token
        return min(source_length, source_limit) + min(target_length, target_limit)


class Phase(NamedTuple):
    """A stretch of training in which all steps are alike."""

    steps: int | None  # None lasts until training ends.
    source_limit: int
    target_limit: int
    batch_tokens: int
    copying: bool = False  # The target is a piece of the source, and not the summary.


class Lesson(NamedTuple):
    """The material of one step."""

    pairs: list[Pair]
    phase: Phase

    def examples(self, vocabulary: Vocabulary, rng: np.random.Generator) -> list[Example]:
        phase = self.phase
        examples = [pair.example(vocabulary, phase.source_limit, phase.target_limit) for pair in self.pairs]
        if phase.copying:
            return [_copying_exercise(example, phase.target_limit, rng) for example in examples]
        return examples


def lessons(pairs: Sequence[Pair], schedule: Schedule, source_limit: int, target_limit: int) -> Iterator[Lesson]:
    """A lesson for each step from the first, without end."""
    for phase_number, phase in enumerate(_phases(schedule, source_limit, target_limit)):
        batches = _endless_batches(pairs, phase, schedule.seed, phase_number)
        for batch in islice(batches, phase.steps):
            yield Lesson([pairs[index] for index in batch], phase)


def _phases(schedule: Schedule, source_limit: int, target_limit: int) -> list[Phase]:
    """The network first learns to copy, then to summarize texts cut to a third, and then texts of full length."""
    half_batch = schedule.batch_tokens // 2
    short_source = max(source_limit // 3, 1)
    short_target = max(target_limit // 3, 1)
    return [
        Phase(schedule.copy_steps, COPY_SOURCE_TOKENS, COPY_TARGET_TOKENS, half_batch, copying=True),
        Phase(schedule.short_steps, short_source, short_target, half_batch),
        Phase(None, source_limit, target_limit, schedule.batch_tokens),
    ]


def _endless_batches(pairs: Sequence[Pair], phase: Phase, seed: int, phase_number: int) -> Iterator[list[int]]:
    lengths = [pair.length(phase.source_limit, phase.target_limit) for pair in pairs]
    for epoch in count():
        rng = np.random.default_rng([seed, phase_number, epoch])
        yield from token_batches(lengths, phase.batch_tokens, rng)


def _copying_exercise(example: Example, length: int, rng: np.random.Generator) -> Example:
    """The example with a random piece of its source as its target."""
    possible_starts = max(len(example.source) - length, 1)
    start = int(rng.integers(possible_starts))
    return example._replace(target=example.source[start : start + length])
