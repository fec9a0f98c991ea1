"""Read the rules, to learn each job's key before Snakemake decides what to run.

Nothing here knows any rule. It evaluates their inputs, outputs and params as Snakemake does.
"""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError, at
from topickeep.jobs.job import Job, Paths, flat
from topickeep.store import params
from topickeep.store.digests import digest_of
from topickeep.workflow.costs import Needs
from topickeep.workflow.recipe import Recipe
from topickeep.workflow.stage import Stage, WildcardValues

WILDCARD = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Node:
    """One job of one rule."""

    stage: Stage
    rule_name: str  # as Snakemake knows it, which differs inside a `module`
    wildcards: dict[str, str]
    job: Job
    recipe: Recipe
    upstream: list["Node"]

    @property
    def piece(self) -> str:
        """The title that all shards of a piece of work share."""
        values = [value for wildcard, value in self.wildcards.items() if wildcard != "shard"]
        return " ".join([self.stage.family, *values])

    @property
    def needs(self) -> Needs:
        return self.stage.needs(WildcardValues(**self.wildcards))


class Graph:
    """The jobs that some files need. `nodes` lists each after those that it reads from."""

    def __init__(self, stages: Iterable[Stage], rules: Any, workspace: Path, language_of: Callable[[str], str]) -> None:
        self.rules = [(stage, _rule(rules, stage.rule)) for stage in stages]
        for stage, rule in self.rules:
            _check_outputs(stage, list(map(str, rule.output)), workspace)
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
        for stage, pattern in self.patterns_under(folder):
            jobs = [{"dataset": dataset} for dataset in datasets] if stage.only is None else stage.only
            with at(f"the stage '{stage.rule}'"):
                yield from [_fill(pattern, wildcards) for wildcards in jobs]

    def patterns_under(self, folder: Path) -> list[tuple[Stage, str]]:
        outputs = [(stage, str(output)) for stage, rule in self.rules for output in rule.output]
        return [(stage, output) for stage, output in outputs if output.startswith(f"{folder}/")]

    def _add(self, stage: Stage, rule: Any, wildcards: dict[str, str]) -> None:
        title = " ".join([stage.family, *wildcards.values()])
        with at(title):
            inputs = {name: paths for name, paths in _paths(rule.input, wildcards).items() if paths}
            outputs = _paths(rule.output, wildcards)
            values = WildcardValues(**wildcards)
            encoded_params = {name: params.encode(_value(item, wildcards)) for name, item in rule.params.items()}
        upstream = [self._needed(path, title) for path in flat(inputs)]
        recipe = Recipe(
            stage=stage,
            params=encoded_params,
            output_names=[Path(path).name for path in flat(outputs)],
            language=self.language_of(stage.dataset(values) if stage.dataset else wildcards.get("dataset", "")),
        )
        name = stage.name(values) if stage.name else recipe.plugin_name()
        job = Job(title, stage.family, name, digest_of(recipe.parts), inputs, outputs)
        node = Node(stage, rule.rule.name, wildcards, job, recipe, upstream)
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


def with_downstream(ids: set[str], nodes: Iterable[Node]) -> set[str]:
    """Those ids, and the ids of all jobs that need them. `nodes` lists each after those that it reads from."""
    found = set(ids)
    for node in nodes:
        if any(earlier.job.id in found for earlier in node.upstream):
            found.add(node.job.id)
    return found


def _check_outputs(stage: Stage, outputs: list[str], workspace: Path) -> None:
    """A stage's outputs share one folder of the store."""
    names = [Path(output).name for output in outputs]
    for output, name in zip(outputs, names, strict=True):
        if not output.startswith(f"{workspace}/"):
            raise InputError(f"the stage '{stage.rule}' must name its output {output} with result(...) or work(...).")
        if names.count(name) > 1 and name not in stage.published_twice:
            raise InputError(f"the stage '{stage.rule}' has two outputs named {name}. Give each a name of its own.")


def _rule(rules: Any, name: str) -> Any:
    try:
        return getattr(rules, name)
    except Exception:  # Snakemake raises an error of its own, with a list of every rule
        raise InputError(f"the stage '{name}' needs a rule of the same name.") from None


def _regex(pattern: str) -> re.Pattern[str]:
    pieces = WILDCARD.split(pattern)  # plain text and the wildcards' names, in turns
    return re.compile("".join(f"(?P<{piece}>[^/]+)" if n % 2 else re.escape(piece) for n, piece in enumerate(pieces)))


def _fill(pattern: str, wildcards: Mapping[str, str]) -> str:
    try:
        return WILDCARD.sub(lambda match: wildcards[match[1]], str(pattern))
    except KeyError as error:
        raise InputError(
            f"the wildcard {error} has no value. Each wildcard must be in the rule's outputs, and a result's wildcards "
            "other than `dataset` need their values listed with `only`."
        ) from None


def _value(item: Any, wildcards: Mapping[str, str]) -> Any:
    if not callable(item):
        return _fill(item, wildcards) if isinstance(item, str) else item
    try:
        inspect.signature(item).bind(wildcards)
    except TypeError:
        raise InputError(
            "a function among a stage's params takes the wildcards alone, since it is part of the key."
        ) from None
    return item(WildcardValues(**wildcards))


def _paths(items: Any, wildcards: Mapping[str, str]) -> Paths:
    if len(items) and not list(items.keys()):
        raise InputError("a stage's inputs and outputs need names.")
    paths: Paths = {}
    for name, item in items.items():
        value = item(WildcardValues(**wildcards)) if callable(item) else item
        paths[name] = _fill(value, wildcards) if isinstance(value, str) else [_fill(path, wildcards) for path in value]
    return paths
