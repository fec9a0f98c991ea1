"""Plug-ins: one file each, found by listing a folder, with their options as typed fields."""

import importlib
import json
import os
import pkgutil
import sys
from collections.abc import Iterator
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo, field_validator

from topickeep.core.errors import InputError, suggest

UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


class Options(BaseModel):
    """Typed settings that refuse unknown keys."""

    model_config = ConfigDict(
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @field_validator("*", mode="before")
    @classmethod
    def _one_for_a_list(cls, value: Any, info: ValidationInfo) -> Any:
        kind = cls.model_fields[str(info.field_name)].annotation
        kinds = set(get_args(kind) if get_origin(kind) in {Union, UnionType} else [kind]) - {type(None)}
        return [value] if isinstance(value, str | int | float) and set(map(get_origin, kinds)) == {list} else value


P = TypeVar("P", bound=Options)


def names(base: type[Options]) -> list[str]:
    """The plug-ins in the package that defines `base`."""
    modules = pkgutil.iter_modules(sys.modules[base.__module__].__path__)
    return [module.name for module in modules if not module.name.startswith("_")]


def summary(plugin: type[Options]) -> str:
    return (sys.modules[plugin.__module__].__doc__ or "").partition("\n")[0]


def options(model: type[BaseModel], base: type[BaseModel] = BaseModel) -> Iterator[tuple[str, str, str]]:
    """The name, default and meaning of each option that `model` adds to `base`."""
    for name, field in model.model_fields.items():
        value = field.get_default(call_default_factory=True)
        if field.description and (name not in base.model_fields or value != base.model_fields[name].default):
            if isinstance(value, Path) and value.is_absolute():
                value = f"(packaged) {value.name}"
            shown = "" if value is None or field.is_required() else json.dumps(value, default=str).strip('"')
            yield name, shown, field.description


def find(base: type[P], name: str, kind: str) -> type[P]:
    """The class behind a plug-in's name, or behind an import path such as `package.module:Class`."""
    if ":" in name:
        return _import(base, name)
    if name not in names(base):
        raise InputError(f"unknown {kind} '{name}'. {suggest(name, names(base))}")
    module = importlib.import_module(f"{base.__module__}.{name}")
    (found,) = (
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, base) and value.__module__ == module.__name__
    )
    return found


def _import(base: type[P], path: str) -> type[P]:
    module_name, _, class_name = path.partition(":")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        module = importlib.import_module(module_name)
    except Exception as error:
        raise InputError(f"cannot import '{module_name}': {type(error).__name__}: {error}") from error
    classes = {name: value for name, value in vars(module).items() if isinstance(value, type)}
    if class_name not in classes:
        raise InputError(f"{module.__file__} has no class '{class_name}'. {suggest(class_name, classes)}")
    found = classes[class_name]
    if not issubclass(found, base):
        raise InputError(f"{module.__file__}: {class_name} must inherit from {base.__module__}.{base.__name__}.")
    return found
