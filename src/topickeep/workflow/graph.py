"""Read the rules, to learn each job's key before Snakemake decides what to run.

Nothing here knows any rule. It evaluates their inputs, outputs and params as Snakemake does.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from topickeep.core.errors import InputError
from topickeep.jobs.job import Job, Paths, flat
from topickeep.store import code, params
from topickeep.store.digests import digest_of
from topickeep.workflow.stage import Stage

WILDCARD = re.compile(r"\{(\w+)\}")
FILE_FORMATS = ("topickeep.io",)  # how a plug-in's files are read and written does not decide what it learns or writes
LANGUAGE_MODULE = "topickeep.text.language"


@dataclass(frozen=True)
class Node:
    """One job of one rule."""

    stage: Stage
    rule_name: str  # as Snakemake knows it, which differs inside a `module`
    wildcards: dict[str, str]
    job: Job
    upstream: list["Node"]
    params: dict[str, Any]  # encoded
    param_parts: dict[str, str]
    parts: dict[str, str]  # all that the job's recipe covers
    code: code.Fingerprint
    identity: str
    language: str


class Graph:
    """The jobs that some files need. `nodes` lists each after those that it reads from."""

    def __init__(self, stages: Iterable[Stage], rules: Any, language_of: Callable[[str], str]) -> None:
        self.rules = [(stage, _rule(rules, stage.rule)) for stage in stages]
        self.language_of = language_of
        self.nodes: list[Node] = []
        self.by_output: dict[str, Node] = {}
        self.patterns = [(_regex(output), stage, rule) for stage, rule in self.rules for output in rule.output]

    def maker(self, path: str) -> Node | None:
        """The job that makes that file, if a stage does."""
        if path not in self.by_output:
            for regex, stage, rule in self.patterns:
                match = regex.fullmatch(path)
                if match and stage.allows(match.groupdict()):
                    self._add(stage, rule, match.groupdict())
                    break
        return self.by_output.get(path)

    def outputs_under(self, folder: Path, datasets: list[str]) -> Iterator[str]:
        """The files that the rules make in that folder."""
        for stage, rule in self.rules:
            jobs = [{"dataset": dataset} for dataset in datasets] if stage.only is None else stage.only
            for output in self.patterns_under(folder, [rule]):
                yield from (_fill(output, wildcards) for wildcards in jobs)

    def patterns_under(self, folder: Path, rules: Iterable[Any] | None = None) -> list[str]:
        chosen = [rule for _, rule in self.rules] if rules is None else rules
        return [str(output) for rule in chosen for output in rule.output if output.startswith(f"{folder}/")]

    def _add(self, stage: Stage, rule: Any, wildcards: dict[str, str]) -> None:
        title = " ".join([stage.family, *wildcards.values()])
        inputs = {name: paths for name, paths in _paths(rule.input, wildcards, title).items() if paths}
        upstream = [self._needed(path, title) for path in flat(inputs)]
        encoded = {name: params.encode(_value(item, wildcards)) for name, item in rule.params.items()}
        param_parts = params.parts(encoded)
        keyed_parts = {part: sha for part, sha in param_parts.items() if part.strip("`") not in stage.unkeyed}

        plugins = {name: value for name, value in encoded.items() if params.is_plugin(value)}
        plugin_code = code.fingerprint(frozenset(params.tagged(plugins, "$module")), FILE_FORMATS)
        if stage.code == "all":
            job_code = code.fingerprint(frozenset([stage.module, *params.tagged(encoded, "$module")]))
        else:
            job_code = plugin_code if stage.code == "plug-in" else code.fingerprint(frozenset())

        values = SimpleNamespace(**wildcards)
        language = self.language_of(stage.dataset(values) if stage.dataset else wildcards.get("dataset", ""))
        outputs = _paths(rule.output, wildcards, title)
        parts = keyed_parts | job_code.parts() | {"its outputs": digest_of([Path(path).name for path in flat(outputs)])}
        if LANGUAGE_MODULE in job_code.modules:
            parts["the language"] = language
        name = stage.name(values) if stage.name else _plugin_name(plugins)
        node = Node(
            stage=stage,
            rule_name=rule.rule.name,
            wildcards=wildcards,
            job=Job(title, stage.family, name, digest_of(parts), inputs, outputs),
            upstream=upstream,
            params=encoded,
            param_parts=param_parts,
            parts=parts,
            code=job_code,
            identity=digest_of(
                [[param_parts[part] for part in _parts_of(plugins, param_parts)], plugin_code.parts(), language]
            ),
            language=language,
        )
        self.nodes.append(node)
        self.by_output |= dict.fromkeys(flat(outputs), node)

    def _needed(self, path: str, title: str) -> Node:
        node = self.maker(path)
        if node is None:
            raise InputError(
                f"{title}: no stage makes its input {path}. Name a stage's output, as rules.<rule>.output.<name>, "
                "or give a file of your own as a Path among the params."
            )
        return node


def with_upstream(nodes: Iterable[Node]) -> set[str]:
    """The ids of those jobs, and of all that they need."""
    ids = set()
    queue = list(nodes)
    while queue:
        node = queue.pop()
        if node.job.id not in ids:
            ids.add(node.job.id)
            queue += node.upstream
    return ids


def _rule(rules: Any, name: str) -> Any:
    try:
        return getattr(rules, name)
    except Exception:  # Snakemake raises an error of its own, with a list of every rule
        raise InputError(f"the stage '{name}' needs a rule of the same name.") from None


def _regex(pattern: str) -> re.Pattern[str]:
    pieces = WILDCARD.split(pattern)  # plain text and the wildcards' names, in turns
    return re.compile("".join(f"(?P<{piece}>[^/]+)" if n % 2 else re.escape(piece) for n, piece in enumerate(pieces)))


def _fill(pattern: str, wildcards: Mapping[str, str]) -> str:
    return WILDCARD.sub(lambda match: wildcards[match[1]], str(pattern))


def _value(item: Any, wildcards: Mapping[str, str]) -> Any:
    if callable(item):
        return item(SimpleNamespace(**wildcards))
    return _fill(item, wildcards) if isinstance(item, str) else item


def _paths(items: Any, wildcards: Mapping[str, str], title: str) -> Paths:
    if len(items) and not list(items.keys()):
        raise InputError(f"{title}: a stage's inputs and outputs need names.")
    paths: Paths = {}
    for name, item in items.items():
        value = item(SimpleNamespace(**wildcards)) if callable(item) else item
        paths[name] = _fill(value, wildcards) if isinstance(value, str) else [_fill(path, wildcards) for path in value]
    return paths


def _parts_of(plugins: Mapping[str, Any], parts: Iterable[str]) -> list[str]:
    return [part for part in parts if part.endswith(tuple(f" of `{name}`" for name in plugins))]


def _plugin_name(plugins: Mapping[str, Any]) -> str:
    """The name of the first plug-in's file, or `all`."""
    modules = list(params.tagged(plugins, "$module"))
    return modules[0].rpartition(".")[2] if modules else "all"
