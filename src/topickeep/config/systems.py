"""A study's systems, as the runs that their sweeps make of them."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import Field, PositiveInt

from topickeep.config.plugins import load_system
from topickeep.config.sweeps import Variant, expand
from topickeep.config.validation import validate
from topickeep.core import plugins
from topickeep.core.errors import InputError, at
from topickeep.core.plugins import Options
from topickeep.datasets import Dataset
from topickeep.summarizers import Summarizer

CONTROLS = ["lead", "random", "other_cluster"]
AS_WRITTEN = {"gold", "other_cluster", "imported"}  # the methods that pass on what someone else wrote


class EverySystem(Options):
    """The keys of a system that are not its method's. A user's class that has an option of the same name keeps it."""

    words: PositiveInt | None = Field(None, description="This system's word budget. By default, the dataset's.")
    sweep: Any = Field(None, description="Options with a list of values each. [Each combination is a row](sweeps.md).")
    pool: list[str] = Field([], description="Swept options whose values are runs of one row. `seed` always is.")


@dataclass(frozen=True)
class SystemRun:
    """One set of summaries. Runs that differ only in their seed share a row of the results."""

    summarizer: Summarizer
    origin: str  # its label under `systems`
    row: str
    seed: str  # the names of its pooled values; empty if it has none
    words: int | None
    swept: dict[str, Any]  # each swept option's value

    def has_budget(self) -> bool:
        return _built_in_name(self.summarizer) not in AS_WRITTEN


def load_runs(systems: Mapping[str, Any], datasets: Mapping[str, Dataset]) -> dict[str, SystemRun]:
    """By label: gold, the user's, then the controls."""
    runs: dict[str, SystemRun] = {}
    owners = {label: label for label in ["gold", *systems, *CONTROLS]}  # the system that each label belongs to
    for origin, options in ({"gold": None} | dict(systems)).items():
        with at(f"systems.{origin}"):
            for label, run in _runs(origin, dict(options or {}), datasets).items():
                for name in label, run.row:
                    if owners.setdefault(name, origin) != origin:
                        raise InputError(f"sweep: systems.{owners[name]} has the label '{name}' too. Rename one.")
                runs[label] = run
    rows = {run.row for run in runs.values()}
    for control in CONTROLS:
        if control not in rows:
            runs |= _runs(control, {}, datasets)
    return runs


def _runs(origin: str, options: dict[str, Any], datasets: Mapping[str, Dataset]) -> dict[str, SystemRun]:
    method = _method(origin, options)
    plugin = plugins.find(Summarizer, method, "method")
    common, fixed = _split(options, plugin, "sweep", "pool")
    fixed.pop("method", None)
    if "sweep" not in common.model_fields_set:
        if common.pool:
            raise InputError("pool: it names swept options, but this system has no `sweep`.")
        return {origin: _run(origin, method, Variant(origin, origin, [], fixed), datasets)}

    if "words" in common.pool:
        raise InputError("pool: rows with different budgets are not runs of one system.")

    runs: dict[str, SystemRun] = {}
    for variant in expand(origin, plugin, fixed, common.sweep, common.pool):
        with at(f"sweep, at {variant.label}"):
            if variant.label in runs:
                raise InputError("two combinations would have this label. Give their values other names.")
            run = _run(origin, method, variant, datasets)
            for label, earlier in runs.items():
                if (earlier.summarizer, earlier.words) == (run.summarizer, run.words):
                    raise InputError(f"its options are those of {label}. Remove the repeated value.")
            runs[variant.label] = run
    return _without_idle_seeds(runs)


def _split(options: Mapping[str, Any], plugin: type[Summarizer], *keys: str) -> tuple[EverySystem, dict[str, Any]]:
    """Those keys, unless they are the method's own, and the other options."""
    common = {key: options[key] for key in keys if key in options and key not in plugin.model_fields}
    return validate(EverySystem, common), {key: value for key, value in options.items() if key not in common}


def _method(label: str, options: Mapping[str, Any]) -> str:
    typos = difflib.get_close_matches("method", list(map(str, options)), n=1, cutoff=0.8)
    if typos and "method" not in options:
        raise InputError(f"unknown key '{typos[0]}'. Did you mean 'method'?")
    method = str(options.get("method", label))
    if label in {"gold", *CONTROLS} and method != label:
        raise InputError(f"every study has its own row '{label}'. Choose another label.")
    return method


def _run(origin: str, method: str, variant: Variant, datasets: Mapping[str, Dataset]) -> SystemRun:
    common, options = _split(variant.options, plugins.find(Summarizer, method, "method"), "words")
    if common.words and method in AS_WRITTEN:
        raise InputError(f"words: {method} summaries are scored as they were written, so a budget changes nothing.")
    return SystemRun(
        summarizer=load_system(method, options, datasets, *EverySystem.model_fields),
        origin=origin,
        row=variant.row,
        seed=" ".join(choice.name for choice in variant.choices if choice.is_pooled),
        words=common.words,
        swept={".".join(choice.path): choice.value for choice in variant.choices},
    )


def _without_idle_seeds(runs: dict[str, SystemRun]) -> dict[str, SystemRun]:
    """A row that its seed cannot change gets one run, as at temperature 0 in a sweep of temperatures."""
    reasons = {label: _why_seed_is_idle(run) for label, run in runs.items()}
    if all(reasons.values()):
        raise InputError(f"sweep.seed: every run would be the same, since {next(iter(reasons.values()))}.")
    distinct: dict[str, str] = {}  # the first label for each setting that matters
    for label, run in runs.items():
        is_idle = bool(reasons[label])
        setting = {option: value for option, value in run.swept.items() if not (is_idle and _is_seed(option))}
        distinct.setdefault(repr(setting), label)
    return {label: runs[label] for label in distinct.values()}


def _is_seed(option: str) -> bool:
    """Whether it is the system's own. A selector's seed changes what even a greedy model reads."""
    return option.rpartition(".")[2] == "seed" and option != "selector.seed"


def _why_seed_is_idle(run: SystemRun) -> str:
    """Empty if no seed is swept, or if it may matter, as it always may to a user's class."""
    if not any(map(_is_seed, run.swept)) or not _built_in_name(run.summarizer):
        return ""
    options = dict(run.summarizer)
    temperature = options.get("temperature")
    is_greedy = temperature == 0 or (temperature is None and _built_in_name(run.summarizer) == "pretrained")
    if is_greedy and not options.get("shuffle"):
        return "nothing is sampled without a `temperature` above 0"
    for ready_made in "checkpoint", "vectors":
        if options.get(ready_made):
            return f"the seed only affects training, which `{ready_made}` replaces"
    return ""


def _built_in_name(summarizer: Summarizer) -> str:
    is_built_in = type(summarizer).__module__.startswith(f"{Summarizer.__module__}.")
    return plugins.kind(summarizer) if is_built_in else ""
