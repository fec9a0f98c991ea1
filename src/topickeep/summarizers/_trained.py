"""What the four networks have in common as summarizers."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, get_args

from pydantic import Field, model_validator

from topickeep.core.plugins import UserPath
from topickeep.neural.presets import Preset, preset
from topickeep.neural.settings import Kind, Schedule, Search, Shape
from topickeep.neural.training import Training
from topickeep.summarizers import Explained, Step, Summarizer, Workload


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
    batch: ClassVar = 16  # on a CPU; a card takes as many as fit

    @model_validator(mode="before")
    @classmethod
    def _from_preset(cls, options: dict[str, Any]) -> dict[str, Any]:
        """Fill each section with the preset's values, and put the user's changes over them.

        A wrong preset name, or a section that is no mapping, stays in the options for the validation that follows.
        """
        name = options.get("preset", "paper")
        if name not in get_args(Preset):
            name = "paper"
        filled_options = dict(options)
        for section, preset_values in preset(cls.kind, name).items():
            changes = options.get(section) or {}
            if isinstance(changes, Mapping):
                filled_options[section] = preset_values | dict(changes)
        return filled_options

    def steps(self) -> list[Step]:
        if self.checkpoint:
            return []
        return [Training(kind=self.kind, shape=self.shape, schedule=self.training)]

    def summarize_all(self, work: Workload) -> Iterator[Explained]:
        from topickeep.devices import device
        from topickeep.neural.decoding import summaries
        from topickeep.neural.model import Model

        folder = self.checkpoint or work.model
        assert folder, "without a checkpoint, `steps` trains one"
        model = Model.load(folder, self.kind)
        return summaries(model, work, self.search, self.training.precision, device(), self.batch)
