"""What the four networks have in common as summarizers."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, get_args

from pydantic import Field, model_validator

from topickeep.core.plugins import Options, UserPath
from topickeep.neural.settings import Kind, Preset, Schedule, Search, Shape, preset
from topickeep.neural.training import Training
from topickeep.summarizers import Explained, Step, Summarizer, Workload

SECTIONS: dict[str, type[Options]] = {"shape": Shape, "training": Schedule, "search": Search}


class Trained(Summarizer):
    preset: Preset = Field("paper", description="The published sizes, one that learns on a CPU, or one for tests.")
    checkpoint: UserPath | None = Field(None, description="A folder written by the rule `train`, to skip training.")
    shape: Shape = Field(description="Changes to the preset's network.")
    training: Schedule = Field(description="Changes to its training.")
    search: Search = Field(description="Changes to its decoding.")

    kind: ClassVar[Kind]
    gpu: ClassVar = True
    seconds_per_megabyte: ClassVar = 60.0
    mem_mb: ClassVar = 5000
    batch: ClassVar = 16

    @model_validator(mode="before")
    @classmethod
    def _from_preset(cls, options: dict[str, Any]) -> dict[str, Any]:
        name = options.get("preset", "paper")
        values, filled = preset(cls.kind, name if name in get_args(Preset) else "paper"), dict(options)
        for section, model in SECTIONS.items():
            if isinstance(changes := options.get(section) or {}, Mapping):
                filled[section] = {key: value for key, value in values.items() if key in model.model_fields} | dict(
                    changes
                )
        return filled

    def steps(self) -> list[Step]:
        return [] if self.checkpoint else [Training(kind=self.kind, shape=self.shape, schedule=self.training)]

    def summarize_all(self, work: Workload) -> Iterator[Explained]:
        from topickeep.devices import device
        from topickeep.neural.decoding import summaries
        from topickeep.neural.model import Model

        folder = self.checkpoint or work.model
        assert folder, "without a checkpoint, `steps` trains one"
        return summaries(
            Model.load(folder, self.kind), work, self.search, self.training.precision, device(), self.batch
        )
