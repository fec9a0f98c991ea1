"""Turn a fault in the settings into one message that says where it is."""

import difflib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from topickeep.core.errors import InputError, suggest
from topickeep.core.plugins import Options
from topickeep.store import keys

M = TypeVar("M", bound=BaseModel)


def validate(model: type[M], options: Mapping[str, Any], *other_keys: str) -> M:
    """Build `model`, or explain its first fault. Unknown keys come first: a typo also looks like a missing key."""
    try:
        return model.model_validate(options)
    except ValidationError as error:
        fault = min(
            error.errors(), key=lambda fault: (fault["type"] != "extra_forbidden", fault["type"].endswith("_type"))
        )
    path: list[str] = []
    owner: Any = model
    for part in map(str, fault["loc"]):
        fields = getattr(owner, "model_fields", {})
        if fault["type"] == "extra_forbidden" and part not in fields:
            valid = [*fields, *(() if path else other_keys)]
            raise InputError("".join(f"{step}: " for step in path) + f"unknown key '{part}'. {suggest(part, valid)}")
        if part in fields:
            path.append(part)
            owner = fields[part].annotation
    message = "is required" if fault["type"] == "missing" else f"{fault['msg']}, not {str(fault['input'])[:60]!r}"
    raise InputError(f"{'.'.join(path) or 'options'}: {message}.")


def check_files(options: Options) -> None:
    for key, value in options:
        for path in map(Path, keys.tagged(keys.encode(value), "$file")):
            if not path.exists():
                missing = next(part for part in reversed([path, *path.parents]) if not part.exists())
                near = difflib.get_close_matches(missing.name, [entry.name for entry in missing.parent.glob("*")], 1)
                hint = f"Did you mean '{missing.with_name(near[0])}'?" if near else f"Paths start from {Path.cwd()}."
                raise InputError(f"{key}: '{path}' does not exist. {hint}")


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
