"""One network's training, as a job. It holds nothing of decoding, so that a change to the search retrains nothing."""

import sys
from pathlib import Path
from typing import ClassVar

from topickeep.core.errors import InputError
from topickeep.core.workload import Step, Workload
from topickeep.neural.settings import Kind, Schedule, Shape
from topickeep.neural.vocabulary import Vocabulary, source_tokens, tokenize

TARGET_TOKENS = 1.2  # for each word of the budget: 300 for 250


class Training(Step):
    kind: Kind
    shape: Shape
    schedule: Schedule

    split: ClassVar = "train"
    publishes: ClassVar = ("losses.csv",)
    gpu: ClassVar = True
    mem_mb: ClassVar = 6000

    def seconds(self, megabytes: float) -> float:
        """A guess of 20,000 tokens a second. A job that runs out of time resumes from its checkpoint."""
        return self.schedule.steps * self.schedule.batch_tokens / 20_000

    def train(self, work: Workload, folder: Path) -> None:
        import torch

        from topickeep.devices import device
        from topickeep.io.result_csv import write_csv
        from topickeep.neural.lessons import Pair
        from topickeep.neural.model import Model
        from topickeep.neural.trainer import Trainer

        budget = self.shape.source_tokens

        def tokens(text: str, most: int) -> list[str]:
            return list(map(sys.intern, tokenize(text[: 30 * most])[:most]))  # interned: a corpus repeats its words

        target = round(TARGET_TOKENS * work.words)
        pairs = [
            Pair([tokens(text, budget) for text in cluster.documents], tokens(reference, target))
            for cluster in work.clusters
            for reference in cluster.references[:1]
        ]
        if len(pairs) < 2:
            raise InputError(f"training needs clusters with references, and the train split has {len(pairs)}.")
        texts = (text for pair in pairs for text in (source_tokens(pair.documents, budget), pair.summary))
        torch.manual_seed(self.schedule.seed)
        model = Model.new(self.kind, self.shape, Vocabulary.learn(texts, self.shape.vocabulary))
        assert work.scratch, "the job's runner provides it"
        curve = Trainer(model, self.schedule, device(), work.scratch / "checkpoint.safetensors").fit(pairs, target)
        model.save(folder)
        write_csv(folder / "losses.csv", curve)
