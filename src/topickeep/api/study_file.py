"""A study given as a dict, as the file that the workflow's jobs read."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from topickeep.api.objects import is_table_object
from topickeep.core import plugins
from topickeep.core.errors import InputError, at
from topickeep.metrics import Metric, built_in
from topickeep.store.digests import digest_of
from topickeep.summarizers import Summarizer

FOLDER = Path(".snakemake/topickeep/studies")  # under the working folder, which a cluster's nodes see too
OTHER_PROCESSES = "a study's jobs are other processes, which cannot see"
FOR_CODE = (
    "Put it in a .py file as a class that inherits from topickeep.summarizers.Summarizer or topickeep.metrics.Metric, "
    "and import it from there. Or stay in this process: `summarize_corpus`, `score` and `agree` take it as it is."
)


def write_study(settings: Mapping[str, Any]) -> Path:
    text = yaml.safe_dump(dict(settings), sort_keys=False, allow_unicode=True)
    path = FOLDER / digest_of(text)[:8] / "study.yaml"
    if not path.exists() or path.read_text(encoding="utf-8") != text:  # Another run may be reading it.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return path


def plain_study(study: Mapping[str, Any]) -> dict[str, Any]:
    """With only what YAML can say. A class that jobs can import becomes its import path."""
    settings = dict(study)
    if isinstance(systems := settings.get("systems"), Mapping):
        settings["systems"] = {label: _with_named_method(system) for label, system in systems.items()}
    with at("the study"):
        plain: dict[str, Any] = _plain(settings)
    return plain


def _with_named_method(system: Any) -> Any:
    """An instance is its class, with the options that it was given."""
    if isinstance(system, Summarizer) or callable(system):
        system = {"method": system}
    if isinstance(system, Mapping) and isinstance(method := system.get("method"), Summarizer):
        return {**method.model_dump(exclude_unset=True), **system, "method": type(method)}
    return system


def _plain(value: Any) -> Any:
    if value is None or type(value) in {str, int, float, bool}:
        return value
    if isinstance(value, Mapping):
        return {_plain(key): _plain_at(key, item) for key, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Metric):
        if value.model_dump(exclude_defaults=True):
            raise InputError(
                f"a study takes a metric's class, but no instance with options. Make them {type(value).__name__}'s "
                "defaults or, for a built-in metric, set them in its section of the study."
            )
        return _import_path(type(value))
    if isinstance(value, type) and issubclass(value, Summarizer | Metric):
        return _import_path(value)
    if callable(value):
        raise InputError(f"{OTHER_PROCESSES} the function {getattr(value, '__name__', '')}. {FOR_CODE}")
    if isinstance(value, list | tuple | range):
        return list(map(_plain, value))
    if hasattr(value, "tolist") and not is_table_object(value):  # NumPy's numbers and arrays
        return _plain(value.tolist())
    raise InputError(f"{OTHER_PROCESSES} a {type(value).__name__} in memory. Write it to a file, and give its path.")


def _plain_at(key: Any, value: Any) -> Any:
    with at(str(key)):
        return _plain(value)


def _import_path(plugin: type[Summarizer] | type[Metric]) -> str:
    package, _, module_name = plugin.__module__.rpartition(".")
    if package == Summarizer.__module__ and module_name in plugins.names(Summarizer):
        return module_name
    if plugin in built_in().values():
        raise InputError(f"{plugin.__name__} is built in, so list its measures by name. `topickeep list` shows them.")
    module = sys.modules.get(plugin.__module__)
    if plugin.__module__ == "__main__" or not hasattr(module, plugin.__qualname__):
        raise InputError(f"{OTHER_PROCESSES} {plugin.__name__}, which no module holds. {FOR_CODE}")
    return f"{plugin.__module__}:{plugin.__name__}"
