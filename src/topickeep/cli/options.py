"""Settings from the command line, read as YAML so that they mean what they do in a study."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError


def settings(pairs: Iterable[str]) -> dict[str, Any]:
    """`search.beam=8` is {search: {beam: 8}}. What is not a YAML number, boolean, null or list stays text."""
    import yaml

    found: dict[str, Any] = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise InputError(f"'{pair}' must be KEY=VALUE.")
        try:
            value = yaml.safe_load(text)
        except yaml.YAMLError:
            value = text
        *sections, key = name.replace("-", "_").split(".")
        place = found
        for section in sections:
            place = place.setdefault(section, {})
        place[key] = value if isinstance(value, int | float | list | None) else text
    return found


def flags_as_pairs(flags: list[str]) -> list[str]:
    """`--diversity 0.3` and `--diversity=0.3` as `diversity=0.3`."""
    pairs, left = [], iter(flags)
    for flag in left:
        if not flag.startswith("--") or not (value := flag.partition("=")[2] or next(left, "")):
            raise InputError(f"'{flag}': a method's option is given as --NAME VALUE.")
        pairs.append(f"{flag[2:].partition('=')[0]}={value}")
    return pairs


def check_output(output: Path | None, suffixes: Iterable[str], *inputs: Path | None) -> None:
    """Before any work is done."""
    if output is None:
        return
    if output.suffix not in suffixes:
        raise InputError(f"{output}: the output's name must end in {' or '.join(suffixes)}.")
    if any(path and path.resolve() == output.resolve() for path in inputs):
        raise InputError(f"{output}: is also an input, and would be overwritten.")
    output.parent.mkdir(parents=True, exist_ok=True)
