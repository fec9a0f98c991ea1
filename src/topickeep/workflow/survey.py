"""Compare what the rules ask for with what the store and the results folder hold, before a run."""

import json
import os
import re
import sys
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

from topickeep.config import Study
from topickeep.core.errors import InputError
from topickeep.jobs import publishing
from topickeep.jobs.job import find_stored, flat
from topickeep.jobs.workspace import Plan, Workspace, link_outputs
from topickeep.workflow.bills import bill
from topickeep.workflow.command import Command
from topickeep.workflow.fanout import Fanout
from topickeep.workflow.graph import WILDCARD, Graph, Node, with_downstream, with_upstream
from topickeep.workflow.reasons import why_due

PUBLISHED = "results"  # the workspace's folder whose files are copied to the results
PUBLISH_RULE = re.compile(r"(\w+_)?publish")  # A `module` gives it a prefix.
MOST_REASONS = 5


class Survey:
    def __init__(self, study: Study, graph: Graph, command: Command, workspace: Workspace) -> None:
        self.study = study
        self.graph = graph
        self.workspace = workspace
        folder = workspace.folder / PUBLISHED
        outputs = graph.outputs_under(folder, list(study.datasets))
        self.published = {os.path.relpath(output, folder): output for output in outputs}
        self.by_result = {
            os.path.abspath(study.results / name): graph.maker(path) for name, path in self.published.items()
        }
        self.wanted = self._wanted(command.targets) & self._wanted(command.until)
        self.wanted -= with_downstream(self._ids(command.omitted), graph.nodes)
        self.forced = self.wanted if command.forces_all else self._ids(command.forced) & self.wanted
        self.plan = Plan(
            store=str(study.store),
            results=str(study.results),
            jobs=[node.job for node in graph.nodes],
            wanted=sorted(self.wanted),
            published=self.published,
            result_patterns=[
                WILDCARD.sub("*", os.path.relpath(path, folder)) for _, path in graph.patterns_under(folder)
            ],
        )
        unforced = [job for job in self.plan.jobs if job.id not in self.forced]
        self.stored = find_stored(unforced, study.store)
        self.must_publish = self.results_are_due()
        if self.must_publish:  # stored files are about to be read, so their sizes alone are not proof enough
            self.stored = find_stored(unforced, study.store, thoroughly=True)

    def named_by(self, word: str) -> Iterator[Node]:
        """The jobs that a word of the command line stands for: a rule's, or the one that makes a file."""
        yield from (node for node in self.graph.nodes if word in self._rule_names(node))
        if node := self.by_result.get(os.path.abspath(word)) or self.graph.by_output.get(word):
            yield node

    def are_ours(self, targets: Iterable[str]) -> bool:
        others = [target for target in targets if not any(self.named_by(target))]
        return all(Path(target) == self.workspace.receipt or PUBLISH_RULE.fullmatch(target) for target in others)

    def rule_targets(self, targets: Iterable[str]) -> dict[str, list[str]]:
        """For each target that is the name of one of our rules, files that ask for the same."""
        stage_names = {name for stage, rule in self.graph.rules for name in (stage.family, rule.rule.name)}
        replacements = {}
        for target in filter(stage_names.__contains__, targets):
            outputs = [next(flat(node.job.outputs)) for node in self.named_by(target)]
            if not outputs:
                raise InputError(f"this study has no job of the rule '{target}'.")
            replacements[target] = [*outputs, str(self.workspace.receipt)]
        return replacements

    def due(self) -> list[Node]:
        return [node for node in self.graph.nodes if node.job.id in self.wanted and node.job.id not in self.stored]

    def last_outputs(self) -> list[str]:
        """One output of each wanted job that no other wanted job reads from."""
        wanted = [node for node in self.graph.nodes if node.job.id in self.wanted]
        read_from = {earlier.job.id for node in wanted for earlier in node.upstream}
        return [next(flat(node.job.outputs)) for node in wanted if node.job.id not in read_from]

    def results_are_due(self) -> bool:
        if self.due():
            return True
        changes = publishing.changes(self.plan, self.stored)
        return bool(changes.to_copy or changes.to_move_aside)

    def wanted_results(self) -> list[str]:
        return [name for name, output in self.published.items() if self.graph.by_output[output].job.id in self.wanted]

    def lay_out_workspace(self) -> None:
        self.workspace.clear()
        self.plan.save(self.workspace.plan_file)
        run_id = uuid.uuid4().hex[:12]
        for node in self.graph.nodes:
            if entry := self.stored.get(node.job.id):
                link_outputs(node.job, entry)
            else:
                self.workspace.save_call(node.job, node.recipe.call(run_id if node.job.id in self.forced else ""))
        if not self.must_publish:
            for flag in self.workspace.outdated, self.workspace.ready:
                flag.parent.mkdir()
                flag.touch()
                os.utime(flag, (0, 0))  # older than any result
            self.workspace.receipt.touch()

    def list_entries(self, path: Path) -> None:
        """For `topickeep prune`: the entries in use, and the rule and name of each job whose entry is not known yet."""
        used = [str(entry.folder.relative_to(self.study.store)) for entry in self.stored.values()]
        undecided = [(node.job.family, node.job.name) for node in self.due()]
        path.write_text(json.dumps({"used": used, "undecided": undecided}))

    def say_why(self, fanout: Fanout, briefly: bool) -> None:
        """A line for each expensive piece of work. Its shards share one. What may cost money is never left out."""
        pieces: dict[str, Node] = {}
        for node in self.due():
            if node.stage.explains(node.wildcards):
                pieces.setdefault(node.piece, node)
        is_too_long = briefly and len(pieces) > MOST_REASONS + 1
        left_out = 0
        for place, (piece, node) in enumerate(pieces.items()):
            cost = bill(fanout, node.stage.family, node.wildcards)
            if is_too_long and place >= MOST_REASONS and not cost:
                left_out += 1
                continue
            reason = why_due(node, self.stored, node.job.id in self.forced, self.study.store)
            print(f"Due: {piece}: {reason}.{cost}", file=sys.stderr)
        if left_out:
            print(f"Due: {left_out:,} more, which a dry run (-n) lists.", file=sys.stderr)

    def _wanted(self, targets: list[str]) -> set[str]:
        """The jobs that those targets need. One that is not ours, such as a rule of the user's, may need any."""
        named_ids = self._ids(targets)
        if not named_ids or not self.are_ours(targets):
            return with_upstream(self.graph.nodes)
        return with_upstream(node for node in self.graph.nodes if node.job.id in named_ids)

    def _ids(self, words: list[str]) -> set[str]:
        return {node.job.id for word in words for node in self.named_by(word)}

    @staticmethod
    def _rule_names(node: Node) -> set[str]:
        variant = node.stage.rule.removeprefix(node.stage.family)
        return {node.rule_name, node.rule_name.removesuffix(variant)}
