"""Where modules are, and which versions of the installed libraries a job runs."""

import re
from functools import cache
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

DISTRIBUTIONS = {"sklearn": "scikit-learn", "Stemmer": "PyStemmer", "yaml": "PyYAML"}
PINNED: dict[str, str] = {}


def pin(constraints: Path) -> None:
    """Take libraries' versions from a pip constraints file, for jobs that will run in another environment."""
    PINNED.update(re.findall(r"^([\w.-]+)==([^\s;]+)", constraints.read_text(), re.MULTILINE))
    version.cache_clear()


def is_installed(path: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(path).parts)


@cache
def version(top_module: str) -> str | None:
    """None for the user's own code, even if installed in editable mode: its version does not follow its edits."""
    distribution = DISTRIBUTIONS.get(top_module, top_module)
    if pinned := PINNED.get(distribution.lower().replace("_", "-")):
        return pinned
    spec = locate(top_module)
    places = [spec.origin or "", *(spec.submodule_search_locations or [])] if spec else []
    if not any(map(is_installed, places)):
        return None
    try:
        return metadata.version(distribution).partition("+")[0]  # +cpu and +cu126 are one release
    except metadata.PackageNotFoundError:
        providers = sorted(metadata.packages_distributions().get(top_module, []))
        return " ".join(map(metadata.version, providers)) or None


@cache
def locate(name: str) -> ModuleSpec | None:
    """Find a module without importing its parents."""
    parent_name, _, child_name = name.rpartition(".")
    if not parent_name:
        return find_spec(name) if name != "__main__" else None
    parent = locate(parent_name)
    child = parent and PathFinder.find_spec(child_name, list(parent.submodule_search_locations or []))
    if not child:
        return None
    spec = ModuleSpec(name, None, origin=child.origin)
    if child.submodule_search_locations is not None:
        spec.submodule_search_locations = list(child.submodule_search_locations)
    return spec
