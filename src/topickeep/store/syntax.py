"""A module's source, reduced to what can change its results."""

import ast
import contextlib
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from topickeep.core.errors import InputError

RESOURCE_HINTS = {"mem_mb", "seconds_per_megabyte"}  # class variables that only size a job
LOGGERS = {"log", "logger", "logging"}


class Import(NamedTuple):
    name: str  # it may be a module, or a name inside one
    level: int  # the dots of a relative import


class Source(NamedTuple):
    digest: str
    imports: list[Import]  # at the top of the module or inside its functions


_known: dict[str, Source] = {}  # by the digest of a file's bytes


def read_source(content: bytes, path: str) -> Source:
    sha = hashlib.sha256(content).hexdigest()
    if sha not in _known:
        _known[sha] = _parse(content, path)
    return _known[sha]


@contextlib.contextmanager
def remembered_in(memo: Path) -> Iterator[None]:
    """Spare later runs the parsing of unchanged files, which is a quarter of a run with nothing to do."""
    method = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()
    with contextlib.suppress(OSError, ValueError, KeyError):
        for sha, (digest, imports) in json.loads(memo.read_bytes())[method].items():
            _known[sha] = Source(digest, list(map(Import._make, imports)))
    known_before = len(_known)
    yield
    if len(_known) > known_before:
        with contextlib.suppress(OSError):  # a memo that is cut short is passed over
            memo.write_text(json.dumps({method: _known}))


def _parse(content: bytes, path: str) -> Source:
    try:
        tree = ast.parse(content, path)
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}.") from error
    imports = []
    for node in ast.walk(tree):
        imports += _imports(node)
        _drop_wording(node)
    keep_docstrings = b"__doc__" in content
    spelt = " ".join(_spell(tree, keep_docstrings))
    return Source(hashlib.sha256(spelt.encode()).hexdigest(), imports)


def _imports(node: ast.AST) -> list[Import]:
    if isinstance(node, ast.Import):
        return [Import(alias.name, 0) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        prefix = f"{node.module}." if node.module else ""
        names = [node.module or "", *(prefix + alias.name for alias in node.names)]
        return [Import(name, node.level) for name in names]
    return []


def _drop_wording(node: ast.AST) -> None:
    """Remove, in place, what only people read or only the scheduler uses."""
    match node:
        case ast.Raise(exc=ast.Call(func=ast.Name(id=name)) as call) if name.endswith("Error"):
            call.args = [argument for argument in call.args if not _is_text(argument)]
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))) as call) if name in LOGGERS:
            call.args = [argument for argument in call.args if not _is_text(argument)]
        case ast.Assert():
            node.msg = None
        case ast.Call(func=ast.Name(id="Field")):
            node.keywords = [keyword for keyword in node.keywords if keyword.arg != "description"]
        case ast.ClassDef():
            node.body = [statement for statement in node.body if not _is_resource_hint(statement)]


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def _is_resource_hint(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name in RESOURCE_HINTS
    return False


def _spell(tree: ast.AST, keep_docstrings: bool) -> Iterator[str]:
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
