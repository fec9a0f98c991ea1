"""Any Hugging Face encoder-decoder or instruction-tuned causal model, by name or folder. Remote code stays off."""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt, model_validator

from topickeep.neural.hub import Download, NameOrFolder
from topickeep.summarizers import Explained, Step, Workload
from topickeep.summarizers._long_inputs import Prompted
from topickeep.summarizers.pretrained.conversion import Conversion


class Pretrained(Prompted):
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
    temperature: NonNegativeFloat | None = Field(
        None, description="Sample at this temperature. By default, or at 0, the likeliest output is searched for."
    )
    seed: int = Field(0, description="For sampling and for `shuffle`.")
    precision: Literal["auto", "float32", "float16", "bfloat16", "int8"] = Field(
        "auto", description="`auto` is float32 on a CPU, and on a GPU the fastest that will not overflow."
    )
    engine: Literal["auto", "transformers", "ctranslate2"] = Field(
        "auto", description="`auto` takes CTranslate2 where it writes what transformers does, and for int8."
    )

    gpu: ClassVar = True
    seconds_per_megabyte: ClassVar = 100.0
    mem_mb: ClassVar = 3000
    bytes_per_parameter: ClassVar = 4  # float32; the weights pass through the host on their way to a card

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        if self.temperature and (self.beam or 1) > 1:
            raise ValueError("a `temperature` draws one sample, so it does not go with a `beam` above 1")
        if self.temperature and self.insists_on_ctranslate2():
            raise ValueError("only transformers samples, so `temperature` does not go with int8 or CTranslate2")
        if self.precision == "int8" and self.engine == "transformers":
            raise ValueError("`precision: int8` needs CTranslate2, so it does not go with `engine: transformers`")
        return self

    def own_model(self) -> Path | None:
        return self.model if isinstance(self.model, Path) else None

    def steps(self) -> list[Step]:
        user_folder = self.own_model()
        steps: list[Step] = []
        if user_folder is None:
            steps.append(Download(name=str(self.model), revision=self.revision))
        if self.insists_on_ctranslate2():
            steps.append(Conversion(folder=user_folder, greedy=self.beam == 1, must_equal=False))
        elif self.engine == "auto" and not self.temperature and self.beam in {None, 1}:
            steps.append(Conversion(folder=user_folder, greedy=self.beam == 1))
        return steps

    def summarize_all(self, work: Workload) -> Iterator[Explained]:
        from topickeep.summarizers.pretrained.generation import Loaded

        model = Loaded(self, work)
        return self.summaries_by(model, work, self.seed, at_once=model.batcher.window)

    def insists_on_ctranslate2(self) -> bool:
        return self.engine == "ctranslate2" or self.precision == "int8"
