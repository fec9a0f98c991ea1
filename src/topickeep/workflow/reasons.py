"""Why each expensive job is due."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from topickeep.jobs.job import flat, output_contents
from topickeep.store.entries import Entry
from topickeep.workflow.graph import Node

MOST_NAMED = 3


def why_due(node: Node, stored: Mapping[str, Entry], is_forced: bool, store: Path) -> str:
    if is_forced:
        return "it is forced"
    waits_for = [earlier for earlier in node.upstream if earlier.job.id not in stored]
    parts = dict(node.recipe.parts)
    if not waits_for:
        contents: dict[str, str] = {}
        for earlier in node.upstream:
            contents |= output_contents(earlier.job, stored[earlier.job.id])
        entry = Entry.open(node.job.folder(store, {path: contents[path] for path in flat(node.job.inputs)}))
        if flaw := entry and entry.flaw(thoroughly=True):
            return flaw
        parts |= node.job.input_parts(contents)

    earlier_work = _manifests(store / node.job.family, node.job.name)
    same_title = [manifest for manifest in earlier_work if manifest["title"] == node.job.title]
    differences = [_differences(parts, manifest["parts"]) for manifest in same_title]
    if not differences:
        return "the store has no earlier result of it"
    if changed := min(differences, key=len):
        more = f" and {len(changed) - MOST_NAMED} more" if len(changed) > MOST_NAMED else ""
        return f"{', '.join(changed[:MOST_NAMED])}{more} changed"
    if waits_for:
        return f"it follows {waits_for[0].job.title}, and will reuse its stored work wherever its input is the same"
    return "its stored result is gone"


@cache
def _manifests(family: Path, name: str) -> list[dict[str, Any]]:
    entries = map(Entry.open, family.glob(f"{name}-*"))
    return [entry.manifest for entry in entries if entry and "parts" in entry.manifest]


def _differences(parts: Mapping[str, str], earlier: Mapping[str, str]) -> list[str]:
    return [name for name, sha in parts.items() if earlier.get(name) != sha]
