"""Do these summaries keep the topics of their sources?"""

import importlib
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent
# The workflow's files are inside the package in a wheel, and above it in a clone.
HOME = _PACKAGE / "_home" if (_PACKAGE / "_home").exists() else _PACKAGE.parents[1]
SNAKEFILE = str(HOME / "Snakefile")


def __getattr__(name: str) -> Any:
    """The API loads on first use: an import here would slow every command, and enter every key of the store."""
    if name in {"summarize", "summarize_corpus", "score", "agree", "InputError"}:
        return getattr(importlib.import_module("topickeep.api"), name)
    raise AttributeError(f"module 'topickeep' has no attribute '{name}'")
