"""The typed study. Datasets and systems take their keys from their plug-ins."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topickeep import HOME
from topickeep.config.sections import Resources, Sections, Slurm, Topics
from topickeep.config.validation import at, check_files, validate
from topickeep.core import plugins
from topickeep.core.errors import InputError, suggest
from topickeep.datasets import Dataset
from topickeep.io.files.yaml_values import read_yaml
from topickeep.metrics import Metric, families
from topickeep.metrics.content_kept import ContentKept
from topickeep.metrics.content_kept.with_synonyms import WithSynonyms
from topickeep.metrics.rouge import Rouge
from topickeep.summarizers import Summarizer
from topickeep.text.language import ENGLISH

CONTROLS = ["lead", "random", "other_cluster"]
TOPIC_METRICS = ["kl", "js", "kl_equal_length", "kl_random", "js_random", "kl_excess", "no_known_word"]
ALWAYS = ["words", "copy_rate", "covers_first", "covers_second", "covers_later", "redundancy", "content_kept"]
LABEL = re.compile(r"\w[\w .+-]{0,59}(?<![ .])")
TAKEN = {
    "datasets": {"logs", "report.html", "datasets.csv", "datasets.md", "published.csv", "published.tex"},
    "systems": {"sources"},
}


@dataclass(frozen=True)
class Study:
    results: Path
    store: Path
    datasets: dict[str, Dataset]
    systems: dict[str, Summarizer]  # gold, the user's, then the controls
    topics: Topics
    metrics: list[str]  # those that the user chose
    scorers: list[tuple[Metric, list[str]]]  # each family, with all the metrics wanted of it
    rouge: Rouge
    content_kept: WithSynonyms
    resources: Resources
    cluster: Slurm


def read_study(path: Path) -> Study:
    return load_study(read_settings(path), str(path))


def read_settings(path: Path) -> dict[str, Any]:
    if not isinstance(found := read_yaml(path), dict):
        raise InputError(f"{path}: a study is a set of keys and values, such as `datasets:` and `systems:`.")
    return found


def load_study(given: Mapping[str, Any], origin: str) -> Study:
    """The user's `datasets` and `systems` replace the demo's. Other sections change key by key."""
    merged = read_settings(HOME / "config.yaml")
    for section, value in given.items():
        if section in {"datasets", "systems"} or section not in Sections.model_fields:
            merged[section] = value
        elif isinstance(value, Mapping) and isinstance(merged.get(section), Mapping):
            merged[section] = merged[section] | value
        elif value is not None:
            merged[section] = value
    with at(origin):
        sections = validate(Sections, merged)
        for name in "results", "store":
            if re.search("[{}]", str(getattr(sections, name))):
                raise InputError(f"{name}: Snakemake cannot use a path with braces in it.")
        if not sections.topics.seed_list():
            raise InputError("topics.seeds: give at least one seed.")
        for name in "resources", "content_kept":
            with at(name):
                check_files(getattr(sections, name))
        wanted = {"gold": None} | _labelled("systems", sections.systems or {})
        wanted |= {name: wanted.get(name) for name in CONTROLS}
        datasets = {}
        for name, options in _labelled("datasets", sections.datasets).items():
            with at(f"datasets.{name}"):
                datasets[name] = load_dataset(options or {})
                if unknown := [label for label in datasets[name].published if label not in wanted]:
                    raise InputError(f"published: unknown system '{unknown[0]}'. {suggest(unknown[0], wanted)}")
        systems = {label: _system(label, dict(options or {}), datasets) for label, options in wanted.items()}
        named = sections.rouge.rules().reported if sections.metrics is None else listed(sections.metrics)
        chosen = [name for name in dict.fromkeys(named) if name not in {*ALWAYS, *TOPIC_METRICS}]
        with at("metrics"):
            checked: dict[str, Any] = {
                "datasets": datasets,
                "systems": systems,
                "metrics": chosen,
                "scorers": scorers([*ALWAYS, *chosen], sections, datasets),
            }
    return Study(**dict(sections) | checked)


def load_dataset(options: Mapping[str, Any]) -> Dataset:
    options = dict(options)
    dataset = validate(plugins.find(Dataset, str(options.pop("format", "corpus")), "format"), options, "format")
    if dataset.needs_path and not dataset.test:
        raise InputError("give the path of the clusters as `test`, or a `format` that can be downloaded.")
    check_files(dataset)
    if dataset.test:
        dataset.files(dataset.test, "test")
    return dataset


def load_system(method: str, options: Mapping[str, Any], datasets: Mapping[str, Dataset]) -> Summarizer:
    system = validate(plugins.find(Summarizer, method, "method"), options, "method")
    system.check_datasets(list(datasets))
    untrainable = [name for name, dataset in datasets.items() if dataset.needs_path and not dataset.train]
    if untrainable and any(step.split == "train" and not step.optional for step in system.steps()):
        raise InputError(f"{method} must be trained, but the dataset '{untrainable[0]}' has no `train`.")
    if any(step.annotated for step in [system, *system.steps()]):
        check_english(method, datasets)
    check_files(system)
    return system


def check_english(name: str, datasets: Mapping[str, Dataset]) -> None:
    for label, dataset in datasets.items():
        if dataset.language not in {None, ENGLISH}:
            raise InputError(f"{name} works only in English, but the dataset '{label}' is in '{dataset.language}'.")


def scorers(
    names: Iterable[str], study: Sections | Study, datasets: Mapping[str, Dataset]
) -> list[tuple[Metric, list[str]]]:
    """The metrics that need no topic model, by family."""
    known, grouped = families(), dict[type[Metric], list[str]]()
    for name in names:
        if name in known:
            if known[name].parsed:
                check_english(name, datasets)
            grouped.setdefault(known[name], []).append(name)
        elif name not in TOPIC_METRICS:
            raise InputError(f"unknown metric '{name}'. {suggest(name, [*known, *TOPIC_METRICS])}")
    configured: dict[type[Metric], Metric] = {Rouge: study.rouge}
    if study.content_kept.embeddings:
        configured[ContentKept] = study.content_kept
    return [(configured.get(kind) or kind(), own) for kind, own in grouped.items()]


def listed(metrics: Sequence[str] | str | None) -> list[str]:
    """However they were typed: as a list, or with commas."""
    return (metrics if isinstance(metrics, str) else " ".join(metrics or [])).replace(",", " ").split()


def _system(label: str, options: dict[str, Any], datasets: dict[str, Dataset]) -> Summarizer:
    with at(f"systems.{label}"):
        if "method" not in options and (typo := difflib.get_close_matches("method", list(map(str, options)), 1, 0.8)):
            raise InputError(f"unknown key '{typo[0]}'. Did you mean 'method'?")
        method = str(options.pop("method", label))
        if label in {"gold", *CONTROLS} and method != label:
            raise InputError(f"every study has its own row '{label}'. Choose another label.")
        return load_system(method, options, datasets)


def _labelled(section: str, items: dict[str, Any]) -> dict[str, Any]:
    for label, options in items.items():
        if not LABEL.fullmatch(label):
            raise InputError(f"{section}: '{label}' must be at most 60 letters, digits, spaces and the marks _ . + -")
        if label in TAKEN[section]:
            raise InputError(f"{section}: the name '{label}' is taken by the results. Choose another.")
        if not isinstance(options, Mapping | None):
            example = "test" if section == "datasets" else "method"
            raise InputError(f"{section}.{label}: expected keys and values, such as {{{example}: {options}}}.")
    return items
