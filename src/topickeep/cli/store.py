"""`topickeep store` and `topickeep prune`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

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
    from topickeep.store import entries, inventory
    from topickeep.workflow.planning import plan_study

    loaded = {path: read_study(path) for path in studies}
    store, used = loaded[studies[0]].store, set()
    for path, study in loaded.items():
        if study.store.resolve() != store.resolve():
            raise InputError(f"{studies[0]} uses {store} but {path} uses {study.store}. Prune one store at a time.")
        plan = plan_study(study)
        used |= set(plan.jobs)
        if not all(entries.manifest(store / str(entry)) for entry, _ in plan.results.values()):
            print(f"Note: {path} is not up to date. Its work under other code, options or versions counts as unused.")
    items = inventory.unused(store, used)
    for item in items if delete else []:
        inventory.remove(store, item)
    _print(items, "deleted" if delete else "unused. Nothing was deleted: add --delete to do that")


def _print(items: "list[Item]", verdict: str) -> None:
    width = max((len(item.name) for item in items), default=0)
    if items:
        print(f"{'entry':{width}} {'MB':>8} {'seconds':>8} {'peak MB':>8}  first made as")
    for item in items:
        facts = item.facts or {"seconds": "", "memory_mb": "", "title": "(unfinished)"}
        costs = f"{item.size / 1e6:8.2f} {facts['seconds']:>8} {facts['memory_mb']:>8}"
        print(f"{item.name:{width}} {costs}  {facts['title']}")
    print(f"{len(items):,} entries, {sum(item.size for item in items) / 1e6:,.1f} MB {verdict}.")
