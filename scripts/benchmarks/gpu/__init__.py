"""Check and time every GPU path. Each part is a module with `checks(device, preset, data_folder, seconds)`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple


class Check(NamedTuple):
    name: str
    passed: bool
    value: float | str
    unit: str


def failure(name: str, error: Exception) -> Check:
    first_line = str(error).strip().partition("\n")[0]
    return Check(name, False, f"{type(error).__name__}: {first_line}", "")


def attempt(name: str, run: Callable[..., Iterator[Check]], *arguments: object) -> Iterator[Check]:
    """The checks that `run` yields, under that name. An error becomes a failed check, so that the others still run."""
    try:
        for check in run(*arguments):
            yield check._replace(name=f"{name}: {check.name}")
    except Exception as error:
        yield failure(name, error)
