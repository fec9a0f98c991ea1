"""`topickeep store` and `topickeep prune`."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topickeep.cli.study import snakemake_command
from topickeep.core.errors import InputError

if TYPE_CHECKING:
    from topickeep.store.inventory import Item


def register(commands: Any) -> None:
    parser = commands.add_parser("store", help="show what a store holds, with each job's time and memory")
    parser.add_argument("folder", nargs="?", type=Path, default=Path("store"), help="the store (default: store)")
    parser.set_defaults(command=show)
    parser = commands.add_parser("prune", help="list the stored work that none of these studies uses")
    parser.add_argument("studies", nargs="+", type=Path, metavar="STUDY", help="every study that shares the store")
    parser.add_argument("--delete", action="store_true", help="delete it too")
    parser.set_defaults(command=prune)


def show(folder: Path) -> None:
    from topickeep.store.inventory import holdings

    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder. Give the study's `store`.")
    _print(holdings(folder), f"in {folder}")


def prune(studies: list[Path], delete: bool) -> None:
    from topickeep.config import read_study
    from topickeep.store import inventory

    stores = {path: read_study(path).store for path in studies}
    store = stores[studies[0]]
    used: set[str] = set()
    undecided: set[tuple[str, str]] = set()
    for path in studies:
        if stores[path].resolve() != store.resolve():
            raise InputError(f"{studies[0]} uses {store} but {path} uses {stores[path]}. Prune one store at a time.")
        listing = _work_in_use(path)
        used.update(listing["used"])
        undecided.update(map(tuple, listing["undecided"]))
        if listing["undecided"]:
            print(f"Note: {path} is not up to date, so all work that its remaining jobs might reuse is kept.")
    items = inventory.unused(store, used, undecided)
    if delete:
        for item in items:
            inventory.remove(store, item)
    _print(items, "deleted" if delete else "unused. Nothing was deleted: add --delete to do that")


def _work_in_use(study: Path) -> Any:
    """Only the rules know a study's jobs, so a dry run is asked."""
    from topickeep.store.inventory import LIST_ENTRIES

    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "entries.json")
        environment = os.environ | {LIST_ENTRIES: str(listing)}
        done = subprocess.run(snakemake_command([str(study), "-n"]), env=environment, capture_output=True, text=True)
        if done.returncode:
            raise InputError(f"a dry run of {study} failed, so nothing was pruned:\n{done.stderr}")
        return json.loads(listing.read_text())


def _print(items: "list[Item]", verdict: str) -> None:
    width = max((len(item.path) for item in items), default=0)
    if items:
        print(f"{'entry':{width}} {'MB':>8} {'seconds':>8} {'peak MB':>8}  first made as")
    for item in items:
        title = "(results kept one by one)" if item.is_journal else "(unfinished)"
        facts = item.manifest or {"seconds": "", "memory_mb": "", "title": title}
        costs = f"{item.size / 1e6:8.2f} {facts['seconds']:>8} {facts['memory_mb']:>8}"
        print(f"{item.path:{width}} {costs}  {facts['title']}")
    print(f"{len(items):,} entries, {sum(item.size for item in items) / 1e6:,.1f} MB {verdict}.")
