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
from topickeep.store import params
from topickeep.store.digests import digest_of
from topickeep.workflow.recipe import Recipe
from topickeep.workflow.stage import Stage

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
        for stage, pattern in self.patterns_under(folder):
            jobs = [{"dataset": dataset} for dataset in datasets] if stage.only is None else stage.only
            yield from (_fill(pattern, wildcards) for wildcards in jobs)

    def patterns_under(self, folder: Path) -> list[tuple[Stage, str]]:
        outputs = [(stage, str(output)) for stage, rule in self.rules for output in rule.output]
        return [(stage, output) for stage, output in outputs if output.startswith(f"{folder}/")]

    def _add(self, stage: Stage, rule: Any, wildcards: dict[str, str]) -> None:
        title = " ".join([stage.family, *wildcards.values()])
        inputs = {name: paths for name, paths in _paths(rule.input, wildcards, title).items() if paths}
        outputs = _paths(rule.output, wildcards, title)
        upstream = [self._needed(path, title) for path in flat(inputs)]
        values = SimpleNamespace(**wildcards)
        recipe = Recipe(
            stage=stage,
            params={name: params.encode(_value(item, wildcards)) for name, item in rule.params.items()},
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
