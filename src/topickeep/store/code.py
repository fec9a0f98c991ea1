"""A fingerprint of the code that a job runs: modules by their syntax, and installed libraries by their versions."""

import contextlib
import hashlib
import os
import py_compile
import sys
from functools import cache
from importlib.util import cache_from_source, resolve_name
from pathlib import Path
from typing import NamedTuple

from topickeep.store.digests import digest_of
from topickeep.store.libraries import is_installed, locate, version
from topickeep.store.syntax import read_source

# These move data, check it or report on it, and never change it.
CARRIERS = (
    "huggingface_hub",
    "openai",
    "pooch",
    "pyarrow",
    "pydantic",
    "pydantic_core",
    "rattler",
    "safetensors",
    "topickeep.core.errors",
    "topickeep.core.extras",
    "topickeep.core.plugins",
    "topickeep.core.progress",
    "topickeep.devices",
    "topickeep.store",
)
CHECKED_HASH = 0b11  # the flags of bytecode that Python checks against its source's content (PEP 552)


class Module(NamedTuple):
    path: str
    content: str  # the digest of its bytes, which is quick to check
    syntax: str  # the digest of what they mean, which enters the key


class Fingerprint(NamedTuple):
    modules: dict[str, Module]
    libraries: dict[str, str]  # versions

    def parts(self) -> dict[str, str]:
        """What a key covers, each under a name that people can read."""
        parts = {f"the code of {name}": module.syntax for name, module in self.modules.items()}
        return parts | {f"the version of {name}": release for name, release in self.libraries.items()}


@cache
def fingerprint(roots: frozenset[str], left_out: tuple[str, ...] = ()) -> Fingerprint:
    """Of the modules `roots`, and of all that they import other than the packages `left_out`."""
    own_packages = {"topickeep", *(root.partition(".")[0] for root in roots)}
    skipped = tuple(f"{package}." for package in CARRIERS + left_out)
    modules, libraries = {}, {}
    seen = set()
    queue = list(roots)
    while queue:
        name = queue.pop()
        package = name.partition(".")[0]
        if name in seen or package in sys.stdlib_module_names or f"{name}.".startswith(skipped):
            continue
        seen.add(name)
        if package not in own_packages and (release := version(package)):
            libraries[package] = release
        elif (spec := locate(name)) and spec.origin and os.path.isfile(spec.origin):
            modules[name], imported = _read(spec.origin, spec.parent)
            modules |= _data_beside(name, spec.origin) if package == "topickeep" else {}
            queue += imported
            queue += [name.rpartition(".")[0]] if "." in name else []
    return Fingerprint(dict(sorted(modules.items())), dict(sorted(libraries.items())))


def is_unchanged(module: Module) -> bool:
    """Whether the module's file still means what it meant."""
    try:
        content = Path(module.path).read_bytes()
    except OSError:
        return False
    return _sha(content) == module.content or _syntax(content, module.path) == module.syntax


def file_digest(path: str) -> str:
    """Of a file of code that no import statement leads to, with the versions of the libraries that it imports."""
    try:
        content = Path(path).read_bytes()
    except OSError:
        return ""
    imports = read_source(content, path).imports if path.endswith(".py") else []
    packages = sorted({name.partition(".")[0] for name, level in imports if not level} - set(CARRIERS))
    return digest_of([_syntax(content, path), list(filter(None, map(version, packages)))])


def trust_no_date(path: str) -> None:
    """Have Python check this file's bytecode by content. By default it trusts a file's size and its date in seconds."""
    if is_installed(path) or not path.endswith(".py") or not os.access(os.path.dirname(path) or ".", os.W_OK):
        return
    with contextlib.suppress(OSError), open(cache_from_source(path), "rb") as bytecode:
        if int.from_bytes(bytecode.read(8)[4:], "little") == CHECKED_HASH:
            return
    with contextlib.suppress(OSError):
        py_compile.compile(path, invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH, quiet=2)


@cache
def _read(path: str, package: str | None) -> tuple[Module, list[str]]:
    """A module, and every name that it imports."""
    content = Path(path).read_bytes()
    trust_no_date(path)
    imports = read_source(content, path).imports if path.endswith(".py") else []
    names = [resolve_name("." * level + name, package) for name, level in imports if package or not level]
    return Module(path, _sha(content), _syntax(content, path)), names


def _data_beside(name: str, path: str) -> dict[str, Module]:
    """A module may keep its tables in a TOML file of the same name, which then counts as its code."""
    data = Path(path).with_suffix(".toml")
    return {f"{name} ({data.name})": _read(str(data), None)[0]} if data.is_file() else {}


def _syntax(content: bytes, path: str) -> str:
    return read_source(content, path).digest if path.endswith(".py") else _sha(content)


def _sha(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
