"""How a model with a limited input gets to read a cluster: in what order, and what of it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from topickeep.core import plugins
from topickeep.core.errors import InputError, at, suggest
from topickeep.summarizers import Cluster, Explained, Extractive, Summarizer, Workload
from topickeep.summarizers._long_inputs.merging import merged
from topickeep.summarizers._long_inputs.selecting import from_selections
from topickeep.summarizers._long_inputs.writer import Writer

DEFAULT_SELECTOR = "mmr"


def _load_selector(typed: Any) -> Any:
    """From a method's name, or from its options. Without `method` among them, they are the default's."""
    if not isinstance(typed, str | Mapping):
        return typed
    options = {"method": typed} if isinstance(typed, str) else dict(typed)
    method = str(options.pop("method", DEFAULT_SELECTOR))
    with at("selector"):
        selector = plugins.find(Summarizer, method, "method")
        if not issubclass(selector, Extractive) or selector.learns or selector.annotated:
            raise InputError(f"'{method}' cannot rank sentences by itself, as lexrank, textrank, mmr and sumy do.")
        for key in map(str, options):
            if key not in selector.model_fields:
                raise InputError(f"unknown key '{key}'. {suggest(key, ['method', *selector.model_fields])}")
    return selector.model_validate(options)


def _as_typed(selector: Extractive) -> dict[str, Any]:
    return {"method": plugins.kind(selector)} | selector.model_dump(exclude_defaults=True)


Selector = Annotated[Extractive, BeforeValidator(_load_selector), PlainSerializer(_as_typed)]


class Prompted(Summarizer):
    """A summarizer that gives documents to a model. A subclass has a `seed`."""

    long_input: Literal["share", "merge", "select"] = Field(
        "share",
        description=(
            "`share` reads each document's opening; `merge` summarizes each document, then those summaries;"
            " `select` reads the sentences that `selector` ranks best."
        ),
    )
    selector: Selector | None = Field(
        None, description=f"For `select`: an extractive method, or its options. By default, {DEFAULT_SELECTOR}."
    )
    shuffle: bool = Field(False, description="Give the documents in an order drawn from `seed` and the cluster's id.")

    @model_validator(mode="after")
    def _selector_goes_with_select(self) -> Self:
        if self.long_input == "select":
            self.selector = self.selector or _load_selector(DEFAULT_SELECTOR)
        elif self.selector:
            raise InputError("selector: it is used only with `long_input: select`.")
        return self

    def summaries_by(self, writer: Writer, work: Workload, seed: int, at_once: int) -> Iterator[Explained]:
        """`at_once` clusters are merged together. None of their summaries is kept until all are done."""
        clusters = [_shuffled(cluster, seed) for cluster in work.clusters] if self.shuffle else work.clusters
        if self.long_input == "merge":
            for start in range(0, len(clusters), at_once):
                yield from merged(clusters[start : start + at_once], writer, work.words)
        elif self.selector:
            yield from from_selections(clusters, self.selector, writer, work.words)
        else:
            yield from writer.write(clusters, work.words)


def _shuffled(cluster: Cluster, seed: int) -> Cluster:
    generator = Random(f"{seed} {cluster.id}")
    return replace(cluster, documents=generator.sample(cluster.documents, len(cluster.documents)))
