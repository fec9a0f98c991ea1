"""Convert a model for CTranslate2, if that will run it."""

from pathlib import Path
from typing import Any, ClassVar

from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.core.workload import Step, Workload
from topickeep.neural.hub import load

CONVERTED = "ctranslate2"  # the sub-folder of the converted model
TASK = "summarization"  # as a model's `task_specific_params` name it
WITHOUT_IT = "Leave `engine` and `precision` at `auto`."


class Conversion(Step):
    folder: Path | None  # None means the downloaded model.
    greedy: bool = False  # whether the user has turned the model's beams off
    must_equal: bool = True  # whether CTranslate2 may run it only where it writes what transformers does

    rule: ClassVar = "convert"
    split: ClassVar = None
    mem_mb: ClassVar = 1000
    bytes_per_parameter: ClassVar = 5  # as measured on BART in float32

    def own_model(self) -> Path | None:
        return self.folder

    def seconds(self, megabytes: float) -> float:
        return 300

    def train(self, work: Workload, folder: Path) -> None:
        from ctranslate2.converters import TransformersConverter

        source = self.folder or work.model
        assert source, "a download comes first"
        if not self._will_run(source):
            return

        class Converter(TransformersConverter):  # type: ignore[misc]
            def load_model(self, *arguments: Any, **options: Any) -> Any:
                """Supply two settings that the converter reads, and that transformers leaves to the architecture."""
                model = super().load_model(*arguments, **options)
                model.config.normalize_before = model.config.model_type in {"pegasus", "mbart", "m2m_100"}
                model.config.normalize_embedding = model.config.model_type in {"bart", "mbart"}
                return model

        try:
            Converter(str(source), trust_remote_code=False).convert(str(folder / CONVERTED))
        except (ValueError, NotImplementedError, KeyError) as error:
            reason, _, _ = str(error).partition(" (supported")  # The rest lists every architecture that it knows.
            if not self.must_equal:
                raise InputError(f"CTranslate2 cannot run this model: {reason}. {WITHOUT_IT}") from error
            log.info(f"transformers will run this model, since CTranslate2 cannot: {reason}")

    def _will_run(self, source: Path) -> bool:
        from topickeep.neural.pretrained.equivalence import differences
        from topickeep.neural.pretrained.search_settings import authors_settings, search_for

        config = load("AutoConfig", source)
        search = search_for(authors_settings(source, config, TASK), config, 1 if self.greedy else None, shortest=None)
        reasons = ", ".join(differences(config, search))
        if reasons and self.must_equal:
            log.info(f"transformers will run this model, since CTranslate2 may write otherwise with: {reasons}.")
            return False
        if reasons:
            log.warning(f"CTranslate2 runs this model as asked, but may differ from transformers with: {reasons}.")
        return True
