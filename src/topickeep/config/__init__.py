"""The typed study. Datasets and systems take their keys from their plug-ins."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topickeep import HOME
from topickeep.config.plugins import Wanted, completed, listed, load_dataset, load_metrics, measure_names
from topickeep.config.sections import Resources, Sections, Site, Topics
from topickeep.config.systems import CONTROLS as CONTROLS
from topickeep.config.systems import SystemRun, load_runs
from topickeep.config.validation import check_files, validate
from topickeep.core.errors import InputError, at, suggest
from topickeep.datasets import Dataset
from topickeep.io.files.yaml_values import read_yaml
from topickeep.summarizers import Summarizer
from topickeep.topics.measures import TOPIC_MEASURES

ALWAYS = [
    *("words", "copy_rate", "covers_first", "covers_second", "covers_later", "first_lean"),
    *("redundancy", "content_kept"),
]
LABEL = re.compile(r"\w[\w .+-]{0,59}(?<![ .])")
TAKEN = {
    "datasets": {
        "logs",
        "report.html",
        "datasets.csv",
        "datasets.md",
        "datasets_paired.csv",
        "published.csv",
        "published.tex",
    },
    "systems": {"sources"},
}


@dataclass(frozen=True)
class Study:
    results: Path
    store: Path
    datasets: dict[str, Dataset]
    runs: dict[str, SystemRun]  # gold, the user's, then the controls
    topics: Topics
    metrics: dict[str, Wanted]  # all that need no topic model
    chosen_metrics: list[str]  # the measures that the user added to those that every study has
    rank_by: str
    resources: Resources
    site: Site
    rules: list[Path]

    @property
    def systems(self) -> dict[str, Summarizer]:
        return {label: run.summarizer for label, run in self.runs.items()}


def read_study(path: Path) -> Study:
    return load_study(read_settings(path), str(path))


def read_settings(path: Path) -> dict[str, Any]:
    settings = read_yaml(path)
    if not isinstance(settings, dict):
        raise InputError(f"{path}: a study is a set of keys and values, such as `datasets:` and `systems:`.")
    return settings


def load_sections(settings: Mapping[str, Any]) -> Sections:
    """The user's `datasets` and `systems` replace the demo's. Other sections change key by key."""
    merged = read_settings(HOME / "config.yaml")
    for section, value in settings.items():
        if section in {"datasets", "systems"} or section not in Sections.model_fields:
            merged[section] = value
        elif isinstance(value, Mapping) and isinstance(merged.get(section), Mapping):
            merged[section] = merged[section] | value
        elif value is not None:
            merged[section] = value
    sections = validate(Sections, merged)
    for name in "results", "store":
        if re.search("[{}]", str(getattr(sections, name))):
            raise InputError(f"{name}: Snakemake cannot use a path with braces in it.")
    if not sections.topics.seed_list():
        raise InputError("topics.seeds: give at least one seed.")
    check_files({"rules": sections.rules})
    for name in "resources", "content_kept":
        with at(name):
            check_files(dict(getattr(sections, name)))
    return sections


def typed_metrics(sections: Sections) -> list[str]:
    return list(sections.rouge.rules().reported) if sections.metrics is None else listed(sections.metrics)


def load_study(settings: Mapping[str, Any], origin: str) -> Study:
    with at(origin):
        sections = load_sections(settings)
        systems = _labelled("systems", sections.systems or {})
        datasets = {
            label: _dataset(label, options or {}) for label, options in _labelled("datasets", sections.datasets).items()
        }
        runs = load_runs(systems, datasets)
        _check_published(datasets, {run.row for run in runs.values()})
        with at("metrics"):
            typed = completed(typed_metrics(sections), sections)
            metrics = load_metrics([*ALWAYS, *typed], sections, datasets)
        with at("rank_by"):
            if sections.rank_by not in measure_names([*ALWAYS, *typed]):  # Ranking by a metric asks for it.
                typed = completed([*typed, sections.rank_by], sections)
                metrics = load_metrics([*ALWAYS, *typed], sections, datasets)
            rank_by = _with_direction(sections.rank_by, metrics)
    return Study(
        results=sections.results,
        store=sections.store,
        datasets=datasets,
        runs=runs,
        topics=sections.topics,
        metrics=metrics,
        chosen_metrics=[name for name in measure_names(typed) if name not in {*ALWAYS, *TOPIC_MEASURES}],
        rank_by=rank_by,
        resources=sections.resources,
        site=sections.cluster,
        rules=sections.rules,
    )


def _with_direction(typed: str, metrics: dict[str, Wanted]) -> str:
    """The name of the measure that was typed. For `module:Class`, that is the class's first."""
    name = measure_names([typed])[0]
    measures = dict(TOPIC_MEASURES)
    for wanted in metrics.values():
        measures |= wanted.metric.measures()
    if measures[name].higher_is_better is None:
        raise InputError(f"'{name}' only describes summaries, and does not say which is better.")
    return name


def _dataset(label: str, options: Mapping[str, Any]) -> Dataset:
    with at(f"datasets.{label}"):
        return load_dataset(options)


def _check_published(datasets: Mapping[str, Dataset], rows: set[str]) -> None:
    for label, dataset in datasets.items():
        for system in dataset.published:
            if system not in rows:
                raise InputError(f"datasets.{label}: published: unknown system '{system}'. {suggest(system, rows)}")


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
