"""Turn a fault in the settings into one message that says where it is."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from topickeep.core.errors import InputError, suggest
from topickeep.store import params

M = TypeVar("M", bound=BaseModel)


def validate(model: type[M], options: Mapping[str, Any], *other_keys: str) -> M:
    """Build `model`, or explain its first fault. `other_keys` are valid too, and were taken out by the caller."""
    try:
        return model.model_validate(options)
    except ValidationError as error:
        fault = min(error.errors(), key=_most_telling_first)
    path: list[str] = []
    section: Any = model
    for part in map(str, fault["loc"]):
        fields = getattr(section, "model_fields", {})
        if fault["type"] == "extra_forbidden" and part not in fields:
            valid = [*fields, *(() if path else other_keys)]
            raise InputError(": ".join([*path, f"unknown key '{part}'. {suggest(part, valid)}"]))
        if part in fields:
            path.append(part)
            section = fields[part].annotation
    cause = "is required" if fault["type"] == "missing" else f"{fault['msg']}, not {str(fault['input'])[:60]!r}"
    raise InputError(f"{'.'.join(path) or 'options'}: {cause}.")


def _most_telling_first(fault: ErrorDetails) -> tuple[bool, bool]:
    """Unknown keys come first, since a typo also looks like a missing key. A union's wrong types come last."""
    return fault["type"] != "extra_forbidden", fault["type"].endswith("_type")


def check_files(options: Mapping[str, Any]) -> None:
    """Every path among the options must exist."""
    for key, value in options.items():
        for path in map(Path, params.tagged(params.encode(value), "$file")):
            if not path.exists():
                raise InputError(f"{key}: '{path}' does not exist. {_hint(path)}")


def _hint(path: Path) -> str:
    first_missing = next(part for part in reversed([path, *path.parents]) if not part.exists())
    neighbours = [entry.name for entry in first_missing.parent.glob("*")]
    nearest = difflib.get_close_matches(first_missing.name, neighbours, 1)
    return f"Did you mean '{first_missing.with_name(nearest[0])}'?" if nearest else f"Paths start from {Path.cwd()}."
