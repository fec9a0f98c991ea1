"""Hugging Face models, by name or folder: their weights, settings and tokenizers, and none of their code."""

import shutil
from pathlib import Path
from pickle import UnpicklingError
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator

from topickeep.core.errors import InputError
from topickeep.core.extras import install_command
from topickeep.core.progress import Meter, log, measuring
from topickeep.core.workload import Step, Workload
from topickeep.io.fetching import MEGABYTE

SETTINGS = ["*.json", "*.txt", "*.model", "*.spm", "*.jinja"]
SAFE_WEIGHTS = "model*.safetensors"
PICKLED_WEIGHTS = "pytorch_model*.bin"  # Older models have only these. transformers reads them and runs no code.
LONGEST_REASON = 300  # characters
SET_TOKEN = "Set HF_TOKEN to a token of an account that may read it, or run `hf auth login`."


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
        weights = SAFE_WEIGHTS
        snapshot = self._fetch(self.revision, [*SETTINGS, weights])
        if not any(snapshot.glob(weights)):
            weights = PICKLED_WEIGHTS
            snapshot = self._fetch(snapshot.name, [weights])
        if not any(snapshot.glob(weights)):
            raise InputError(
                f"{self.name} has no {SAFE_WEIGHTS} or {PICKLED_WEIGHTS} at {self.revision}. "
                "Name a whole model for PyTorch, and not an adapter or a GGUF or ONNX copy."
            )
        for pattern in [*SETTINGS, weights]:
            for path in snapshot.glob(pattern):
                shutil.copyfile(path, folder / path.name)
        (folder / "revision").write_text(snapshot.name)
        log.info(f"{self.name} is pinned at {snapshot.name}.")

    def _fetch(self, revision: str, patterns: list[str]) -> Path:
        """The folder in the hub's cache that holds those files. It is named after the commit."""
        from huggingface_hub import snapshot_download

        try:
            with measuring(0, "MB") as meter:
                wanted: dict[str, Any] = {"revision": revision, "allow_patterns": patterns, "ignore_patterns": "*/*"}
                return Path(snapshot_download(self.name, tqdm_class=_bar_for(meter), **wanted))
        except Exception as error:  # the hub's client raises its own, its HTTP library's and the system's
            # The cause is left out of any traceback, since it may quote the token.
            raise InputError(f"cannot download {self.name} at {revision}: {self._explain(error)}") from None

    def _explain(self, error: Exception) -> str:
        from huggingface_hub import constants, get_token
        from huggingface_hub.errors import GatedRepoError, HfHubHTTPError, RepositoryNotFoundError

        token = get_token()
        token_state = "The token that was found has no access." if token else "No token was found."
        remedy = f"{SET_TOKEN} {token_state}"
        # For a refused file the client only advises checking the connection, and keeps the hub's answer as the cause.
        cause = error.__cause__ if isinstance(error.__cause__, HfHubHTTPError) else error
        if isinstance(cause, GatedRepoError):
            return f"the model is gated. Ask for access at {constants.ENDPOINT}/{self.name}. {remedy}"
        if isinstance(cause, RepositoryNotFoundError):
            return f"no such model was found. Check its name, unless it is private. {remedy}"
        if isinstance(cause, HfHubHTTPError) and cause.response.status_code in {401, 403}:
            return f"the hub refused access ({cause.response.status_code}). {remedy}"
        reason = str(cause).replace(token, "[token]") if token else str(cause)
        return f"{_shortened(reason)} A folder can stand for the name."


def _bar_for(meter: Meter) -> Any:
    """The hub counts files, bytes received and bytes written. The meter follows whichever count of bytes is ahead."""
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]
            self.counts_bytes = options.get("unit") == "B"
            self.megabytes = 0.0

        def update(self, n: float | None = 1) -> None:
            if self.counts_bytes:
                self.megabytes += (n or 0) / MEGABYTE
                meter.advance(max(0, self.megabytes - meter.count.done), total=(self.total or 0) / MEGABYTE)

    return Bar


def load(part: str, folder: Path, **options: Any) -> Any:
    import transformers

    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        return getattr(transformers, part).from_pretrained(
            folder, trust_remote_code=False, local_files_only=True, **options
        )
    except UnpicklingError:
        raise InputError(
            f"{folder}: {PICKLED_WEIGHTS} is damaged or holds more than weights, so it was not read."
        ) from None
    except (OSError, ValueError) as error:
        if part == "AutoTokenizer" and any(folder.glob("*.model")):
            _require_sentencepiece()
        reason = _shortened(str(error))
        raise InputError(f"{folder}: transformers cannot load this model, with remote code off: {reason}") from error


def _require_sentencepiece() -> None:
    """Without these, transformers takes a SentencePiece file for tiktoken's, and asks for that library."""
    from transformers.utils import import_utils

    if not (import_utils.is_protobuf_available() and import_utils.is_sentencepiece_available()):
        raise InputError(
            f"this tokenizer needs protobuf and sentencepiece. Install them with: {install_command('neural')}"
        )


def _shortened(text: str) -> str:
    return " ".join(text.split())[:LONGEST_REASON]
