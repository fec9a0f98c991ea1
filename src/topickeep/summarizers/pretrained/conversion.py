"""Convert a model for CTranslate2, if that supports its architecture."""

from pathlib import Path
from typing import Any, ClassVar

from topickeep.core.progress import log
from topickeep.core.workload import Step, Workload
from topickeep.neural.hub import load

CONVERTED = "ctranslate2"  # the sub-folder of the converted model


class Conversion(Step):
    folder: Path | None  # None means the downloaded model.

    rule: ClassVar = "convert"
    split: ClassVar = None
    mem_mb: ClassVar = 16_000

    def seconds(self, megabytes: float) -> float:
        return 300

    def train(self, work: Workload, folder: Path) -> None:
        from ctranslate2.converters import TransformersConverter

        source = self.folder or work.model
        assert source, "a download comes first"
        load("AutoConfig", source)  # This gives a clear error if transformers cannot load the model.

        class Converter(TransformersConverter):  # type: ignore[misc]
            def load_model(self, *arguments: Any, **options: Any) -> Any:
                """Supply two settings that the converter reads, and that transformers leaves to the architecture."""
                model = super().load_model(*arguments, **options)
                model.config.normalize_before = model.config.model_type in {"pegasus", "mbart", "m2m_100"}
                model.config.normalize_embedding = model.config.model_type in {"bart", "mbart"}
                return model

        try:
            Converter(str(source), trust_remote_code=False).convert(str(folder / CONVERTED))
        except (ValueError, NotImplementedError) as error:
            reason, _, _ = str(error).partition(" (supported")  # The rest lists every architecture that it knows.
            log.info(f"transformers will run this model, since CTranslate2 cannot: {reason}")
