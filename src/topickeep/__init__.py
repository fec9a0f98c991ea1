"""Do these summaries keep the topics of their sources?

`summarize` and `summarize_corpus` write summaries, `score` scores them, and `compare` ranks the systems.
`run` does all that for a study, and `load` opens its results. `agree` checks metrics against people's ratings.
"""

import importlib as _importlib
from pathlib import Path as _Path

__all__ = [
    "InputError",
    "Results",
    "StudyFailed",
    "agree",
    "as_metric",
    "compare",
    "load",
    "run",
    "score",
    "summarize",
    "summarize_corpus",
]
_PLUGINS = ["metrics", "summarizers"]  # the packages with the base classes
_PACKAGE = _Path(__file__).parent
# The workflow's files are inside the package in a wheel, and above it in a clone.
HOME = _PACKAGE / "_home" if (_PACKAGE / "_home").exists() else _PACKAGE.parents[1]
SNAKEFILE = str(HOME / "Snakefile")


def __getattr__(name: str) -> object:
    """The API loads on first use: an import here would slow every command, and enter every key of the store."""
    if name in _PLUGINS:
        return _importlib.import_module(f"topickeep.{name}")
    if name in __all__:  # Only `Results` needs pandas as it loads.
        return getattr(
            _importlib.import_module("topickeep.api.results" if name == "Results" else "topickeep.api"), name
        )
    raise AttributeError(f"module 'topickeep' has no attribute '{name}'")


def __dir__() -> list[str]:
    """What tab completion offers."""
    return [*__all__, *_PLUGINS, "HOME", "SNAKEFILE", *(name for name in globals() if name.startswith("__"))]
