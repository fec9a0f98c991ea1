"""Plug-ins: one file each, found by listing a folder, with their options as typed fields."""

import ast
import importlib
import json
import os
import pkgutil
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, ClassVar, TypeVar, Union, get_args, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo, field_validator

from topickeep.core.errors import InputError, suggest

PACKAGE = Path(__file__).parents[1]
UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


class Options(BaseModel):
    """Typed settings that refuse unknown keys."""

    model_config = ConfigDict(
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    unkeyed: ClassVar[tuple[str, ...]] = ()  # options that cannot change a result, so that changing them redoes nothing

    @field_validator("*", mode="before")
    @classmethod
    def _one_for_a_list(cls, value: Any, info: ValidationInfo) -> Any:
        """Where only a list will do, a single value is a list of one."""
        annotation = cls.model_fields[str(info.field_name)].annotation
        alternatives = get_args(annotation) if get_origin(annotation) in {Union, UnionType} else [annotation]
        containers = {get_origin(kind) for kind in alternatives if kind is not type(None)}
        return [value] if isinstance(value, str | int | float) and containers == {list} else value


P = TypeVar("P", bound=Options)


def modules_in(package: str) -> list[str]:
    """The public modules of one of our packages, such as `report.figures`. Nothing is imported."""
    modules = pkgutil.iter_modules([str(PACKAGE.joinpath(*package.split(".")))])
    return [module.name for module in modules if not module.name.startswith("_")]


def names(base: type[Options]) -> list[str]:
    """The plug-ins in the package that defines `base`."""
    return modules_in(base.__module__.removeprefix("topickeep."))


@cache
def declared(module: str, constant: str) -> Any:
    """A literal that one of our modules assigns. It is read from the source, since a dry run must not load numba."""
    path = PACKAGE.joinpath(*module.split(".")).with_suffix(".py")
    for statement in ast.parse(path.read_bytes()).body:
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == constant:
            return ast.literal_eval(statement.value)
    raise InputError(f"{path}: must set {constant}.")


def kind(plugin: Options) -> str:
    """The name of the plug-in's file or folder."""
    return type(plugin).__module__.rpartition(".")[2]


def summary(plugin: type[Options]) -> str:
    return (sys.modules[plugin.__module__].__doc__ or "").partition("\n")[0]


def options(model: type[BaseModel], base: type[BaseModel] = BaseModel) -> Iterator[tuple[str, str, str]]:
    """The name, default and meaning of each option that `model` adds to `base`."""
    for name, field in model.model_fields.items():
        default = field.get_default(call_default_factory=True)
        is_inherited = name in base.model_fields and default == base.model_fields[name].default
        if is_inherited or not field.description:
            continue
        if isinstance(default, Path) and default.is_absolute():
            default = f"(packaged) {default.name}"
        shown = "" if default is None or field.is_required() else json.dumps(default, default=str).strip('"')
        yield name, shown, field.description


def find(base: type[P], name: str, what: str) -> type[P]:
    """The class behind a plug-in's name, or behind an import path such as `package.module:Class`."""
    if ":" in name:
        return _import(base, name)
    if name not in names(base):
        raise InputError(f"unknown {what} '{name}'. {suggest(name, names(base))}")
    module = importlib.import_module(f"{base.__module__}.{name}")
    classes = [value for value in vars(module).values() if isinstance(value, type)]
    (plugin,) = (cls for cls in classes if issubclass(cls, base) and cls.__module__ == module.__name__)
    return plugin


def look_in_working_folder() -> None:
    """Let the user's own modules be imported from where they run. Installed libraries come first."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())


def _import(base: type[P], path: str) -> type[P]:
    module_name, _, class_name = path.partition(":")
    look_in_working_folder()
    try:
        module = importlib.import_module(module_name)
    except Exception as error:
        raise InputError(f"cannot import '{module_name}': {type(error).__name__}: {error}") from error
    classes = {name: value for name, value in vars(module).items() if isinstance(value, type)}
    if class_name not in classes:
        raise InputError(f"{module.__file__} has no class '{class_name}'. {suggest(class_name, classes)}")
    if not issubclass(classes[class_name], base):
        raise InputError(f"{module.__file__}: {class_name} must inherit from {base.__module__}.{base.__name__}.")
    return classes[class_name]
