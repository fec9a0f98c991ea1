"""Hugging Face models, by name or folder: their weights, settings and tokenizers, and none of their code."""

import shutil
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator

from topickeep.core.errors import InputError
from topickeep.core.progress import log
from topickeep.core.workload import Step, Workload

SETTINGS = ["*.json", "*.txt", "*.model", "*.spm", "*.jinja"]


def name_or_folder(model: str | Path) -> str | Path:
    path = Path(model).expanduser()
    return path if path.is_dir() or str(model).startswith((".", "/", "~")) else model


NameOrFolder = Annotated[str | Path, AfterValidator(name_or_folder)]


class Download(Step):
    name: str
    revision: str

    rule: ClassVar = "fetch_model"
    split: ClassVar = None

    def train(self, work: Workload, folder: Path) -> None:
        from huggingface_hub import snapshot_download

        def fetch(revision: str, patterns: list[str]) -> Path:
            try:
                return Path(
                    snapshot_download(self.name, revision=revision, allow_patterns=patterns, ignore_patterns="*/*")
                )
            except Exception as error:  # the hub's client raises its own, its HTTP library's and the system's
                reason = " ".join(str(error).split())[:300]
                raise InputError(
                    f"cannot download {self.name} at {revision}: {reason} A folder can stand for the name."
                ) from error

        snapshot = fetch(self.revision, [*SETTINGS, "model*.safetensors"])
        weights = "model*.safetensors"
        if not list(snapshot.glob(weights)):  # older models; transformers reads these without running their pickles
            snapshot = fetch(snapshot.name, [weights := "pytorch_model*.bin"])
        for path in (path for pattern in [*SETTINGS, weights] for path in snapshot.glob(pattern)):
            shutil.copyfile(path, folder / path.name)
        (folder / "revision").write_text(snapshot.name)
        log.info(f"{self.name} is pinned at {snapshot.name}.")


def load(part: str, folder: Path, **options: Any) -> Any:
    import transformers

    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        return getattr(transformers, part).from_pretrained(
            folder, trust_remote_code=False, local_files_only=True, **options
        )
    except (OSError, ValueError) as error:
        reason = " ".join(str(error).split())[:300]
        raise InputError(f"{folder}: transformers cannot load this model, with remote code off: {reason}") from error
