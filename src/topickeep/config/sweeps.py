"""A system's `sweep`, as one set of options for each combination of its values."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from pydantic import BaseModel

from topickeep.core.errors import InputError, at, suggest

MOST_RUNS = 100  # of one system. Every pair of rows is tested, so the cost of a leaderboard grows with its square.
LONGEST_LABEL = 60
SHORT_NAME = re.compile(r"[\w+-](?:[\w.+-]{0,28}[\w+-])?")
OptionPath = tuple[str, ...]  # such as ("search", "beam")


class Choice(NamedTuple):
    """One value of one swept option."""

    path: OptionPath
    name: str  # what stands for the value in a label
    value: Any
    is_pooled: bool  # whether the option's values are runs of one row, as a seed's are


class Variant(NamedTuple):
    """One combination of a sweep's values."""

    label: str
    row: str  # the label without the pooled options
    choices: Sequence[Choice]
    options: dict[str, Any]  # the fixed ones and the chosen ones


def expand(
    label: str, method: type[BaseModel], fixed: dict[str, Any], sweep: Any, pool: Sequence[str]
) -> list[Variant]:
    if not isinstance(sweep, Mapping) or not sweep:
        raise InputError("sweep: expected options with a list of values each, such as {words: [100, 250]}.")
    with at("pool"):
        pooled_paths = {_path_of(key, method) for key in pool}
    axes: dict[OptionPath, list[Choice]] = {}
    for key, values in _flattened(sweep, method):
        with at(f"sweep.{key}"):
            path = _path_of(key, method)
            if _is_set(fixed, path):
                raise InputError(f"'{'.'.join(path)}' is both fixed and swept. Remove one of the two.")
            if path in axes:
                raise InputError(f"'{'.'.join(path)}' is swept twice.")
            axes[path] = _choices(path, values, is_pooled=path[-1] == "seed" or path in pooled_paths)
    if not_swept := sorted(pooled_paths - axes.keys()):
        raise InputError(f"pool: '{'.'.join(not_swept[0])}' is not in the sweep.")

    count = math.prod(map(len, axes.values()))
    if count > MOST_RUNS:
        sizes = " x ".join(f"{len(choices)} of {'.'.join(path)}" for path, choices in axes.items())
        raise InputError(f"sweep: {sizes} make {count:,} combinations, and the limit is {MOST_RUNS}.")
    pooled_last = sorted(axes.values(), key=lambda choices: choices[0].is_pooled)
    combinations = list(product(*pooled_last))
    is_crowded = any(len(_label(label, choices)) > LONGEST_LABEL for choices in combinations)
    return [_variant(label, fixed, choices, is_crowded) for choices in combinations]


def _sections(method: type[BaseModel]) -> dict[str, list[str]]:
    """The options that hold further options, as a network's `search` does, each with the names of those."""
    kinds = {name: field.annotation for name, field in method.model_fields.items()}
    return {name: list(fields) for name, kind in kinds.items() if (fields := getattr(kind, "model_fields", None))}


def _flattened(sweep: Mapping[Any, Any], method: type[BaseModel]) -> Iterator[tuple[str, Any]]:
    """`search: {beam: [1, 4]}` is another way to write `search.beam: [1, 4]`."""
    for key, values in sweep.items():
        inner_values = list(values.values()) if isinstance(values, Mapping) else []
        if key in _sections(method) and any(isinstance(inner, list) for inner in inner_values):
            yield from ((f"{key}.{name}", inner) for name, inner in values.items())
        else:
            yield str(key), values


def _path_of(key: str, method: type[BaseModel]) -> OptionPath:
    """An option in a section needs no prefix, unless several sections have it."""
    path = tuple(key.split("."))
    top_level = [*method.model_fields, "words"]
    if path[0] in top_level:
        return path
    sections = _sections(method)
    holders = [section for section, names in sections.items() if key in names]
    if len(holders) == 1:
        return holders[0], key
    if holders:
        raise InputError(f"write {' or '.join(f'{section}.{key}' for section in holders)}.")
    if key == "seed":
        raise InputError("this method has no seed, so every run would be the same.")
    if key == "method":
        raise InputError("a sweep keeps to one method. Give each method a system of its own.")
    inner_names = [name for names in sections.values() for name in names]
    raise InputError(f"unknown key '{key}'. {suggest(key, {*top_level, *inner_names})}")


def _is_set(options: Any, path: OptionPath) -> bool:
    key, *inner = path
    if not isinstance(options, Mapping):  # A plain value stands where the swept option's section would be.
        return options is not None
    return key in options and (not inner or _is_set(options[key], tuple(inner)))


def _choices(path: OptionPath, typed: Any, is_pooled: bool) -> list[Choice]:
    """From a list of values, or from a mapping of names to values."""
    if not isinstance(typed, list | Mapping):
        raise InputError(f"expected a list of values, or names with a value each, not {str(typed)[:60]!r}.")
    if not typed:
        raise InputError("give at least one value.")
    values = list(typed.values() if isinstance(typed, Mapping) else typed)
    if len(values) > MOST_RUNS:
        raise InputError(f"{len(values):,} values are over the limit of {MOST_RUNS} combinations.")
    for place, value in enumerate(values):
        if value in values[:place]:
            raise InputError(f"the value {str(value)[:60]!r} is given twice.")

    names = list(map(_spelt, typed)) if isinstance(typed, Mapping) else _names(values)
    for name in names:
        if not SHORT_NAME.fullmatch(name):
            raise InputError(f"the name '{name}' must be at most 30 letters, digits and the marks _ . + -")
        if name.casefold() in _repeated(names):
            raise InputError(f"two values would both be labelled '{name}'. Name them, as in {{first: …, second: …}}.")
    return [Choice(path, name, value, is_pooled) for name, value in zip(names, values, strict=True)]


def _names(values: list[Any]) -> list[str]:
    """A short value names itself, and a path or a model goes by its last part. The others are numbered."""
    texts = [_spelt(value) for value in values]
    names = [text if re.search(r"\s", text) else text.rstrip("/").rpartition("/")[2] for text in texts]
    repeated = _repeated(names)
    return [
        name if SHORT_NAME.fullmatch(name) and name.casefold() not in repeated else str(number)
        for number, name in enumerate(names, 1)
    ]


def _spelt(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool | None) else str(value)


def _repeated(names: list[str]) -> set[str]:
    """Labels become folders, and some file systems ignore case."""
    return {name for name, count in Counter(map(str.casefold, names)).items() if count > 1}


def _variant(system: str, fixed: dict[str, Any], choices: Sequence[Choice], by_initials: bool) -> Variant:
    label = _label(system, choices, by_initials)
    if len(label) > LONGEST_LABEL:
        raise InputError(
            f"sweep: the label '{label}' is over {LONGEST_LABEL} characters. Shorten the system's label, or give"
            " its values short names, as in {first: …, second: …}."
        )
    row = _label(system, [choice for choice in choices if not choice.is_pooled], by_initials)
    options = fixed
    for choice in choices:
        options = _with_value(options, choice.path, choice.value)
    return Variant(label, row, choices, options)


def _label(system: str, choices: Sequence[Choice], by_initials: bool = False) -> str:
    parts = [system]
    for choice in choices:
        key_words = re.findall(r"[^\W_]+", choice.path[-1])
        key = "".join(word[0] for word in key_words) if by_initials else "_".join(key_words)
        parts.append(f"{key}-{choice.name}")
    return "_".join(parts)


def _with_value(options: Any, path: OptionPath, value: Any) -> dict[str, Any]:
    key, *inner = path
    section = dict(options) if isinstance(options, Mapping) else {}
    return section | {key: _with_value(section.get(key), tuple(inner), value) if inner else value}
