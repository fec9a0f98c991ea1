"""Datasets, systems and metrics, from the names and options that a user typed."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from topickeep.config.sections import Sections
from topickeep.config.validation import check_files, validate
from topickeep.core import plugins
from topickeep.core.errors import InputError, suggest
from topickeep.datasets import Dataset
from topickeep.metrics import Metric, built_in
from topickeep.summarizers import Summarizer
from topickeep.text.language import ENGLISH
from topickeep.topics.measures import TOPIC_MEASURES


class Wanted(NamedTuple):
    metric: Metric
    names: list[str]  # those of its measures that are asked for


def load_dataset(options: Mapping[str, Any]) -> Dataset:
    options = dict(options)
    dataset_format = plugins.find(Dataset, str(options.pop("format", "corpus")), "format")
    dataset = validate(dataset_format, options, "format")
    if dataset.needs_path and not dataset.test:
        raise InputError("give the path of the clusters as `test`, or a `format` that can be downloaded.")
    check_files(dict(dataset))
    if dataset.test:
        dataset.files(dataset.test, "test")
    return dataset


def load_system(
    method: str, options: Mapping[str, Any], datasets: Mapping[str, Dataset], *other_keys: str
) -> Summarizer:
    system = validate(plugins.find(Summarizer, method, "method"), options, "method", *other_keys)
    check_system(system, method, datasets)
    check_files(dict(system))
    return system


def check_system(system: Summarizer, method: str, datasets: Mapping[str, Dataset]) -> None:
    system.check_datasets(list(datasets))
    untrainable = [name for name, dataset in datasets.items() if dataset.needs_path and not dataset.train]
    if untrainable and any(step.split == "train" and not step.optional for step in system.steps()):
        raise InputError(f"{method} must be trained, but the dataset '{untrainable[0]}' has no `train`.")
    if any(step.annotated for step in [system, *system.steps()]):
        _check_english(method, datasets)


def listed(metrics: Sequence[str] | str | None) -> list[str]:
    """However they were typed: as a list, or with commas."""
    typed = metrics if isinstance(metrics, str) else " ".join(metrics or [])
    return list(dict.fromkeys(typed.replace(",", " ").split()))


def measure_names(typed: Iterable[str]) -> list[str]:
    """With the names of its measures in place of each `module:Class`."""
    names: list[str] = []
    for name in typed:
        names += plugins.find(Metric, name, "metric").measures() if ":" in name else [name]
    return names


def completed(typed: Sequence[str], sections: Sections) -> list[str]:
    """With each metric that was given settings but not listed, and the measures that another is never shown without."""
    names = list(typed)
    for metric in sections.optional_metrics():
        if metric.measures().keys().isdisjoint(names):
            names.append(next(iter(metric.measures())))
    known = built_in()
    companions = [companion for name in names if name in known for companion in known[name].reported_with(name)]
    return list(dict.fromkeys([*names, *companions]))


def load_metrics(
    typed: Iterable[str], sections: Sections, datasets: Mapping[str, Dataset], instances: Sequence[Metric] = ()
) -> dict[str, Wanted]:
    """The metrics that need no topic model, each under its own name. A caller's `instances` are used as they are."""
    known = built_in()
    given: dict[type[Metric], Metric] = {}
    for instance in instances:
        if type(instance) in given:
            raise InputError(
                f"two metrics are named '{instance.name()}'. Name each, as in metrics={{'a': ..., 'b': ...}}."
            )
        if type(instance) not in known.values():
            _check_names_are_free(type(instance), list(known.values()), "Name it, as in metrics={'mine': ...}.")
        known |= dict.fromkeys(instance.measures(), type(instance))
        given[type(instance)] = instance

    names_by_class: dict[type[Metric], list[str]] = {}
    for name in dict.fromkeys(typed):
        if ":" in name:
            metric_class = plugins.find(Metric, name, "metric")
            _check_names_are_free(metric_class, [*known.values(), *names_by_class], "Rename the class.")
            names_by_class[metric_class] = list(metric_class.measures())
        elif name in known:
            metric_class = known[name]
            names_by_class.setdefault(metric_class, []).append(name)
        elif name in TOPIC_MEASURES:
            continue
        else:
            raise InputError(f"unknown metric '{name}'. {suggest(name, [*known, *TOPIC_MEASURES])}")
        if metric_class.parsed:
            _check_english(name, datasets)

    configured = sections.configured_metrics()
    wanted = {}
    for metric_class, names in names_by_class.items():
        metric = given.get(metric_class) or configured.get(metric_class) or validate(metric_class, {})
        if metric_class not in given:  # An instance may hold what no study can, such as a loaded model.
            check_files(dict(metric))
        for dataset in datasets.values():
            metric.check_language(dataset.language or ENGLISH)
        wanted[metric_class.name()] = Wanted(metric, names)
    return wanted


def _check_names_are_free(metric: type[Metric], others: list[type[Metric]], advice: str) -> None:
    taken = {*TOPIC_MEASURES, *(name for other in others for name in [other.name(), *other.measures()])}
    for name in [metric.name(), *metric.measures()]:
        if name in taken:
            raise InputError(f"{metric.__name__} would be named '{name}', as another metric is. {advice}")


def _check_english(name: str, datasets: Mapping[str, Dataset]) -> None:
    for label, dataset in datasets.items():
        if dataset.language not in {None, ENGLISH}:
            raise InputError(f"{name} works only in English, but the dataset '{label}' is in '{dataset.language}'.")
