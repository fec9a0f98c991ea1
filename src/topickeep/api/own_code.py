"""A caller's instances, classes and plain functions as summarizers and metrics."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from typing import Any, NamedTuple, TypeAlias

from topickeep.config.plugins import check_system, listed, load_system
from topickeep.config.validation import validate
from topickeep.core.errors import InputError, at
from topickeep.core.notes import quoted
from topickeep.core.records import Cluster
from topickeep.datasets import Dataset
from topickeep.metrics import Metric, built_in
from topickeep.metrics.rouge import Rouge
from topickeep.summarizers import Summarizer

Method: TypeAlias = str | Summarizer | type[Summarizer] | Callable[..., str | None]
OwnMetric: TypeAlias = Metric | type[Metric] | Callable[..., float | None]
Metrics: TypeAlias = str | OwnMetric | Iterable[str | OwnMetric | Mapping[str, OwnMetric]] | Mapping[str, OwnMetric]
CLUSTER_FIELDS = [field.name for field in fields(Cluster) if field.name not in {"annotation", "slices"}]
LAMBDA = "lambda"  # the name of a function that has none


class Asked(NamedTuple):
    typed: list[str]  # every measure, as a study would list it
    instances: list[Metric]


def as_metric(
    function: Callable[..., float | None], name: str | None = None, *, higher_is_better: bool | None = None
) -> Metric:
    """A metric for `score` and `agree`, from a function of `(cluster, summary)` that returns a number or None.

    In place of `cluster`, the function may name its fields, such as `documents` and `references`. `name` is by default
    the function's. Without `higher_is_better`, the metric only describes summaries, and so gives no ranks.
    """
    call = _Call(function, "summary")

    def score(self: Metric, cluster: Cluster, summary: str) -> float | None:
        return call(cluster, summary)  # type: ignore[no-any-return]

    needs = "references" if "references" in call.names else "documents"
    return _metric_class(Metric, name or call.name, score=score, needs=needs, higher_is_better=higher_is_better)()


def as_summarizer(method: Method, options: Mapping[str, Any], datasets: Mapping[str, Dataset]) -> Summarizer:
    """A function's options are its keyword arguments."""
    if isinstance(method, str):
        return load_system(method, options, datasets)
    system = _summarizer(method, options)
    check_system(system, type(system).__name__, datasets)
    return system


def _summarizer(method: Any, options: Mapping[str, Any]) -> Summarizer:
    if _inherits(method, Summarizer):
        return validate(method, options)  # type: ignore[no-any-return]
    if isinstance(method, Summarizer):
        if options:
            raise InputError(f"{type(method).__name__} is an instance, so give it {quoted(options)} when you make it.")
        return method
    call = _Call(functools.partial(method, **options) if callable(method) else method, "words")

    def summarize(self: Summarizer, cluster: Cluster, words: int) -> str:
        return call(cluster, words)  # type: ignore[no-any-return]

    summarizer: type[Summarizer] = type(call.name, (Summarizer,), {"__module__": __name__, "summarize": summarize})
    return summarizer()


def as_entries(metrics: Metrics | None) -> list[str | Metric]:
    """Names and instances, however they were given: alone, in a list, or in a dict that names them."""
    entries: list[str | Metric] = []
    for name, item in _with_names(metrics):
        entries += listed(item) if isinstance(item, str) and name is None else [_instance(name, item)]
    return entries


def asked_for(metrics: Metrics | None) -> Asked:
    entries = as_entries(metrics)
    by_name = [entry for entry in entries if isinstance(entry, str)]
    asked = Asked([], [])
    for entry in entries:
        if isinstance(entry, str):
            asked.typed.append(entry)
        else:
            metric = _numbered(entry, asked.instances) if entry.name() == LAMBDA else entry
            asked.typed.extend(_shown_measures(metric, by_name))
            asked.instances.append(metric)
    return asked


def _with_names(metrics: Any) -> list[tuple[str | None, Any]]:
    if isinstance(metrics, Mapping):
        return [(str(name), item) for name, item in metrics.items()]
    if isinstance(metrics, Iterable) and not isinstance(metrics, str | Metric):
        return [pair for item in metrics for pair in _with_names(item)]
    return [] if metrics is None else [(None, metrics)]


def _instance(name: str | None, item: Any) -> Metric:
    if isinstance(item, str):
        raise InputError(f"metrics: a dict names functions and instances, but '{item}' has a name. Put it in a list.")
    if _inherits(item, Metric):
        with at(item.__name__):
            item = validate(item, {})
    if isinstance(item, Metric):
        return item if name is None else _renamed(item, name)
    return as_metric(item, name)


def _shown_measures(metric: Metric, by_name: list[str]) -> list[str]:
    """All of a user's metric. One of ours gives those that are listed beside it, or else its main ones."""
    measures = list(metric.measures())
    if type(metric) not in built_in().values():
        return measures
    if set(measures) & set(by_name):
        return []
    return list(metric.rules().reported) if isinstance(metric, Rouge) else measures[:1]


def _numbered(metric: Metric, earlier: list[Metric]) -> Metric:
    count = sum(other.name().partition("_")[0] == LAMBDA for other in earlier)
    return _renamed(metric, f"{LAMBDA}_{count + 1}") if count else metric


def _renamed(metric: Metric, name: str) -> Metric:
    if list(metric.measures()) != [metric.name()] or type(metric) in built_in().values():
        raise InputError(f"metrics: {type(metric).__name__} names its own measures, so it cannot be called '{name}'.")
    renamed = metric.model_copy()
    object.__setattr__(renamed, "__class__", _metric_class(type(metric), name, title=""))
    return renamed


def _metric_class(base: type[Metric], name: str, **members: Any) -> type[Metric]:
    """A metric's name and direction belong to its class."""
    if not name.strip() or ":" in name:
        raise InputError(f"'{name}' cannot name a metric: a name is not empty, and has no colon.")
    return type(name, (base,), {"__module__": __name__, "name": classmethod(lambda _: name), **members})


def _inherits(value: Any, base: type) -> bool:
    return isinstance(value, type) and issubclass(value, base)


class _Call:
    """Calls a user's function with what its parameters name, or else with the cluster and `second`, in that order."""

    def __init__(self, function: Any, second: str) -> None:
        base = Metric if second == "summary" else Summarizer
        if not callable(function) or isinstance(function, type):
            given = function.__name__ if isinstance(function, type) else type(function).__name__
            raise InputError(
                f"expected a name, a function, or a class or instance of {base.__module__}.{base.__name__}, "
                f"not {given}."
            )
        self.function, self.second = function, second
        plain = function.func if isinstance(function, functools.partial) else function
        self.name: str = getattr(plain, "__name__", type(plain).__name__).strip("<>")
        try:
            signature = inspect.signature(function)
        except ValueError as error:  # an option that it lacks, or a built-in function that does not say what it takes
            raise InputError(f"{self.name} cannot be called: {error.__cause__ or error}.") from None
        self.names, self.is_by_name = self._arguments(signature)

    def _arguments(self, signature: inspect.Signature) -> tuple[list[str], bool]:
        usual = ["cluster", self.second]
        # A summarizer never sees the references.
        known = [*usual, *(name for name in CLUSTER_FIELDS if name != "references" or self.second == "summary")]
        parameters = [p for p in signature.parameters.values() if p.kind not in {p.VAR_POSITIONAL, p.VAR_KEYWORD}]
        names = [p.name for p in parameters if p.default is p.empty or p.name in usual]
        if names and set(names) <= set(known) and _accepts(signature, **dict.fromkeys(names)):
            return names, True
        is_misplaced = any(name in known and name != meant for name, meant in zip(names, usual, strict=False))
        if not is_misplaced and _accepts(signature, *usual):
            return usual, False
        raise InputError(
            f"{self.name}({', '.join(signature.parameters)}) must take (cluster, {self.second}), "
            f"or else name what it needs from these: {', '.join(known)}."
        )

    def __call__(self, cluster: Cluster, second: str | int) -> Any:
        usual = {"cluster": cluster, self.second: second}
        arguments = {name: usual[name] if name in usual else getattr(cluster, name) for name in self.names}
        with at(f"{self.name} was given ({', '.join(self.names)})"):
            return self.function(**arguments) if self.is_by_name else self.function(*arguments.values())


def _accepts(signature: inspect.Signature, *arguments: Any, **keywords: Any) -> bool:
    try:
        signature.bind(*arguments, **keywords)
    except TypeError:
        return False
    return True
