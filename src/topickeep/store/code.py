"""A fingerprint of the code that a job runs: its own modules by their syntax, and libraries by their versions."""

import ast
import hashlib
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

from topickeep.core.errors import InputError

DISTRIBUTIONS = {"bs4": "beautifulsoup4", "sklearn": "scikit-learn", "Stemmer": "PyStemmer", "yaml": "PyYAML"}
CARRIERS = {
    "pooch",
    "rattler",
    "huggingface_hub",
    "safetensors",
    "pyarrow",
    "pydantic",
    "pydantic_core",
}  # they move data and never change it
PINNED: dict[str, str] = {}


def fingerprint(roots: frozenset[str]) -> dict[str, str]:
    """For `roots` and all that they import, at the top or inside functions: each module's hash or library's version."""
    own = {"topickeep", *(root.partition(".")[0] for root in roots)}
    found: dict[str, str] = {}
    queue = list(roots)
    while queue:
        name = queue.pop()
        top = name.partition(".")[0]
        if name in found or top in sys.stdlib_module_names or top in CARRIERS:
            continue
        if top not in own and (release := version(top)):
            found[top] = release
        elif spec := _locate(name):
            found[name], imports = _read(name, spec.origin, spec.parent, _source(spec.origin))
            queue += imports
    return dict(sorted(found.items()))


def pin(constraints: Path) -> None:
    """Take libraries' versions from a pip constraints file, for jobs that will run in another environment."""
    PINNED.update(re.findall(r"^([\w.-]+)==([^\s;]+)", constraints.read_text(), re.MULTILINE))


def forget() -> None:
    """Read the files again the next time."""
    _source.cache_clear()
    version.cache_clear()


@cache
def version(top: str) -> str | None:
    """None for the user's own code, even if installed in editable mode: its version does not follow its edits."""
    if pinned := PINNED.get(DISTRIBUTIONS.get(top, top).lower().replace("_", "-")):
        return pinned
    spec = _locate(top)
    places = [spec.origin or "", *(spec.submodule_search_locations or [])] if spec else []
    if not any({"site-packages", "dist-packages"} & set(Path(place).parts) for place in places):
        return None
    try:
        return metadata.version(DISTRIBUTIONS.get(top, top)).partition("+")[0]  # +cpu and +cu126 are one release
    except metadata.PackageNotFoundError:
        return " ".join(map(metadata.version, sorted(metadata.packages_distributions().get(top, [])))) or None


@cache
def _locate(name: str) -> ModuleSpec | None:
    """Find a module without importing its parents."""
    parent, _, child = name.rpartition(".")
    if not parent:
        return find_spec(name)
    package = _locate(parent)
    found = package and PathFinder.find_spec(child, list(package.submodule_search_locations or []))
    if not found:
        return None
    spec = ModuleSpec(name, None, origin=found.origin)
    spec.submodule_search_locations = found.submodule_search_locations and list(found.submodule_search_locations)
    return spec


@cache
def _source(origin: str | None) -> bytes:
    return Path(origin).read_bytes() if origin else b""


@cache
def _read(name: str, origin: str | None, package: str | None, source: bytes) -> tuple[str, list[str]]:
    """A module's hash, and every name that it imports which may be a module."""
    imports = [name.rpartition(".")[0]] if "." in name else []
    if not (origin or "").endswith(".py"):
        return hashlib.sha256(source).hexdigest(), imports
    try:
        tree = ast.parse(source, origin or name)
    except SyntaxError as error:
        raise InputError(f"{origin}, line {error.lineno}: {error.msg}.") from error
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            imports += [module, *(f"{module}.{alias.name}" for alias in node.names)]
    syntax = " ".join(_syntax(tree, keep_docstrings=b"__doc__" in source))
    return hashlib.sha256(syntax.encode()).hexdigest(), imports


def _syntax(tree: ast.AST, keep_docstrings: bool) -> Iterator[str]:
    """Like ast.dump, but the same in every Python version: newer ones add fields that are empty."""
    stack: list[object] = [tree]
    while stack:
        node = stack.pop()
        if isinstance(node, list):
            items = [item for item in node if keep_docstrings or not _is_docstring(item)]
            yield f"[{len(items)}"
            stack += items
        elif isinstance(node, ast.AST):
            fields = {field: value for field, value in ast.iter_fields(node) if value is not None and value != []}
            yield f"{type(node).__name__}({','.join(fields)})"
            stack += fields.values()
        else:
            yield ascii(node)


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
