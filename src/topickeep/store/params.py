"""A job's parameters as JSON, and what they contribute to its key."""

import importlib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from topickeep.store.digests import digest, digest_of

DOCUMENTATION = re.compile(r"(readme|licen[sc]e)(\.(md|txt|rst))?", re.IGNORECASE)


@dataclass(frozen=True)
class ModuleName:
    """A module as a parameter. Its code enters the key, and only the job imports it."""

    name: str


def encode(value: Any) -> Any:
    """A value as JSON, with a tag on each file, module and plug-in."""
    match value:
        case None | bool() | int() | float() | str():
            return value
        case Path():
            return {"$file": str(value)}
        case ModuleName():
            return {"$module": value.name}
        case dict():  # as pairs: the order of systems matters, and no key of a user's can pass for a tag
            return {"$dict": [[encode(name), encode(item)] for name, item in value.items()]}
        case list() | tuple():
            return [encode(item) for item in value]
        case set() | frozenset():
            return sorted(map(encode, value), key=json.dumps)
    if hasattr(value, "model_dump"):
        return {"$plugin": [{"$module": type(value).__module__}, type(value).__name__, _encode_options(value)]}
    from pydantic_core import to_jsonable_python

    return encode(to_jsonable_python(value))


def _encode_options(plugin: Any) -> Any:
    unkeyed = getattr(plugin, "unkeyed", ())
    options = plugin.model_dump(by_alias=True, round_trip=True)
    options |= {name: value for name, value in plugin if hasattr(value, "summarize")}  # Its code counts too.
    pairs = [[name, {"$unkeyed": encode(item)} if name in unkeyed else encode(item)] for name, item in options.items()]
    return {"$dict": pairs}


def decode(value: Any) -> Any:
    def plugin(parts: tuple[ModuleType, str, dict[str, Any]]) -> Any:
        module, class_name, options = parts
        return getattr(module, class_name).model_validate(options)

    plain = _rewrite(value, {"$unkeyed": lambda setting: setting})
    return _rewrite(plain, {"$file": Path, "$module": importlib.import_module, "$dict": dict, "$plugin": plugin})


def tagged(value: Any, tag: str) -> Iterator[Any]:
    """Every file, module or plug-in in an encoded value."""
    if isinstance(value, dict) and tag in value:
        yield value[tag]
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from tagged(item, tag)


def is_plugin(value: Any) -> bool:
    return isinstance(value, dict) and "$plugin" in value


def parts(params: Mapping[str, Any]) -> dict[str, str]:
    """The digest of each encoded parameter, with files by their content. A plug-in's options count one by one."""
    digests = {}
    for name, whole_value in params.items():
        value = _rewrite(whole_value, {"$unkeyed": lambda _: None})
        if is_plugin(value):
            module, class_name, options = value["$plugin"]
            digests[f"the class of `{name}`"] = digest_of([module, class_name])
            for option, setting in options["$dict"]:
                digests[f"the option `{option}` of `{name}`"] = digest_of(_rewrite(setting, {"$file": _option_file}))
        else:
            digests[f"`{name}`"] = digest_of(_rewrite(value, {"$file": _data_file}))
    return digests


def _data_file(name: str) -> list[str]:
    return [digest(Path(name)), *_suffixes(Path(name))]


def _option_file(name: str) -> list[str]:
    """A folder among a plug-in's options holds a model, which its README is no part of."""
    path = Path(name)
    if path.is_dir():
        return [digest(path, ignores=lambda file: bool(DOCUMENTATION.fullmatch(file.name)))]
    return _data_file(name)


def _suffixes(path: Path) -> list[str]:
    """A file's name is free to change, but its suffixes say how it is read."""
    return path.suffixes[-2:] if path.suffix.lower() == ".gz" else [path.suffix]


def _rewrite(value: Any, tags: Mapping[str, Callable[[Any], Any]]) -> Any:
    """Replace each tagged value by what that tag's function makes of it."""
    if isinstance(value, list):
        return [_rewrite(item, tags) for item in value]
    if isinstance(value, dict):
        ((tag, inner),) = value.items()
        inner = _rewrite(inner, tags)
        return tags[tag](inner) if tag in tags else {tag: inner}
    return value
