"""One network's training, as a job. It holds nothing of decoding, so that a change to the search retrains nothing."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.core.workload import Step, Workload
from topickeep.neural.settings import Kind, Schedule, Shape
from topickeep.neural.vocabulary import Vocabulary, source_tokens, tokenize

if TYPE_CHECKING:
    from topickeep.neural.lessons import Pair

TARGET_TOKENS_PER_WORD = 1.2  # A budget of 250 words gives 300 tokens.
MOST_CHARACTERS_PER_TOKEN = 30  # This bound spares tokenizing the whole of a long document.
TOKENS_PER_SECOND = 20_000


class Training(Step):
    kind: Kind
    shape: Shape
    schedule: Schedule

    split: ClassVar = "train"
    publishes: ClassVar = ("losses.csv",)
    gpu: ClassVar = True
    mem_mb: ClassVar = 6000

    def seconds(self, megabytes: float) -> float:
        """This is only a guess. A job that runs out of time resumes from its checkpoint."""
        return self.schedule.steps * self.schedule.batch_tokens / TOKENS_PER_SECOND

    def train(self, work: Workload, folder: Path) -> None:
        import torch

        from topickeep.devices import device
        from topickeep.io.result_csv import write_csv
        from topickeep.neural.model import Model
        from topickeep.neural.trainer import Trainer

        source_limit = self.shape.source_tokens
        target_limit = round(TARGET_TOKENS_PER_WORD * work.words)
        pairs = [_pair(cluster, source_limit, target_limit) for cluster in work.clusters if cluster.references]
        if len(pairs) < 2:
            raise InputError(f"training needs clusters with references, and the train split has {len(pairs)}.")
        vocabulary = Vocabulary.learn(_texts(pairs, source_limit), self.shape.vocabulary)

        torch.manual_seed(self.schedule.seed)
        model = Model.new(self.kind, self.shape, vocabulary)
        assert work.scratch, "the job's runner provides it"
        trainer = Trainer(model, self.schedule, device(), work.scratch / "checkpoint.safetensors")
        curve = trainer.fit(pairs, target_limit)

        model.save(folder)
        write_csv(folder / "losses.csv", curve)


def _pair(cluster: Cluster, source_limit: int, target_limit: int) -> "Pair":
    """The cluster's documents with its first reference."""
    from topickeep.neural.lessons import Pair

    documents = [_first_tokens(document, source_limit) for document in cluster.documents]
    summary = _first_tokens(cluster.references[0], target_limit)
    return Pair(documents, summary)


def _first_tokens(text: str, limit: int) -> list[str]:
    opening = text[: MOST_CHARACTERS_PER_TOKEN * limit]
    tokens = tokenize(opening)[:limit]
    return list(map(sys.intern, tokens))  # A corpus repeats its words, so interning them saves memory.


def _texts(pairs: Iterable["Pair"], source_limit: int) -> Iterator[list[str]]:
    """Every source and summary, as the network will see them."""
    for pair in pairs:
        yield source_tokens(pair.documents, source_limit)
        yield pair.summary
