"""The heavy libraries are extras. A missing one is reported with the command that installs it."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from topickeep import HOME
from topickeep.core.errors import InputError

EXTRAS = {
    "huggingface": {"datasets"},
    "language": {"spacy", "rattler"},
    "neural": {"torch", "safetensors", "transformers", "huggingface_hub", "ctranslate2"},
}


def install_command(extra: str) -> str:
    if (HOME / "src").exists():
        return f"scripts/setup {extra}"
    return shlex.join([sys.executable, "-m", "pip", "install", f"topickeep[{extra.replace('v100', 'volta')}]"])


@contextmanager
def explaining_missing() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        for extra, modules in EXTRAS.items():
            if (error.name or "").partition(".")[0] in modules:
                raise InputError(f"{error.name} is not installed. Install it with: {install_command(extra)}") from None
        raise
