"""Any Hugging Face encoder-decoder or instruction-tuned causal model, by name or folder. Remote code stays off."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from topickeep.neural.hub import Download, NameOrFolder
from topickeep.summarizers import Explained, Step, Summarizer, Workload
from topickeep.summarizers.pretrained.conversion import Conversion


class Pretrained(Summarizer):
    model: NameOrFolder = Field(description="A name on the Hugging Face hub, or a folder.")
    revision: str = Field(
        "main", description="A commit or a tag. A branch is pinned to its commit at the first download."
    )
    prompt: str | None = Field(
        None,
        pattern=r"\{documents\}",
        description="Text with {documents}, and perhaps {words}. The default suits the model.",
    )
    input_tokens: PositiveInt | None = Field(
        None, description="The input budget. By default, all that the model takes."
    )
    beam: PositiveInt | None = Field(None, description="Hypotheses kept. By default, the model's own setting.")
    min_tokens: NonNegativeInt | None = Field(None, description="The shortest output. By default, the model's own.")
    precision: Literal["auto", "float32", "float16", "bfloat16", "int8"] = Field(
        "auto", description="`auto` is float32 on a CPU, and on a GPU the fastest that will not overflow."
    )
    engine: Literal["auto", "transformers"] = Field("auto", description="`auto` takes CTranslate2 where it can.")

    gpu: ClassVar = True
    seconds_per_megabyte: ClassVar = 100.0
    mem_mb: ClassVar = 10_000
    batch: ClassVar = 8

    def steps(self) -> list[Step]:
        user_folder = self.model if isinstance(self.model, Path) else None
        steps: list[Step] = []
        if user_folder is None:
            steps.append(Download(name=str(self.model), revision=self.revision))
        if self.engine == "auto":
            steps.append(Conversion(folder=user_folder))
        return steps

    def summarize_all(self, work: Workload) -> Iterator[Explained]:
        from topickeep.summarizers.pretrained.generation import summaries

        return summaries(self, work)
