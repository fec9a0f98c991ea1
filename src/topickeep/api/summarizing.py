"""Summaries, without a study."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from topickeep import summarizers
from topickeep.api.inputs import Corpus, Reading, corpus_path, load_split, open_dataset
from topickeep.api.own_code import Method, as_summarizer
from topickeep.api.scratch import scratch_folder
from topickeep.api.steps import run_steps
from topickeep.core.extras import explaining_missing
from topickeep.core.progress import track
from topickeep.core.records import Cluster, Listing
from topickeep.core.workload import Step, Workload, Written
from topickeep.datasets import Dataset, cleaned
from topickeep.datasets.corpus.column_choice import UnclearReferences
from topickeep.datasets.corpus.options import Tabular
from topickeep.summarizers import Summarizer
from topickeep.text.annotation.annotator import Annotator
from topickeep.text.annotation.packages import fetch
from topickeep.text.language import ENGLISH, reading_in

if TYPE_CHECKING:
    import pandas as pd


def summarize(
    documents: str | Iterable[str],
    method: Method = "lexrank",
    words: int | None = None,
    *,
    title: str = "",
    category: str = "",
    aspects: Sequence[str] = (),
    earlier_documents: Sequence[str] = (),
    **options: Any,
) -> str:
    """One cluster's summary. The other arguments are those of `summarize_corpus`."""
    record = {
        "documents": documents,
        "title": title,
        "category": category,
        "aspects": aspects,
        "earlier_documents": earlier_documents,
    }
    return "".join(written.summary or "" for written in summaries([record], method, words, **options))


def summarize_corpus(
    corpus: Corpus,
    method: Method = "lexrank",
    words: int | None = None,
    *,
    train: "Corpus | None" = None,
    **options: Any,
) -> "pd.DataFrame":
    """A table of `id`, `summary` and, for a method that gives them, `reasons`.

    `method` is a name, a `Summarizer` or its class, or a function of `(cluster, words)` or `(documents, words)`.
    `corpus` is a path or, in memory, records, lists of documents or a DataFrame. `options` are the method's, and
    those that say how to read the corpus: `format`, `language`, `columns`, `encoding` and `layout`.
    """
    import pandas as pd

    rows = summaries(corpus, method, words, train=train, **options)
    table = pd.DataFrame({"id": [row.id for row in rows], "summary": [row.summary for row in rows]})
    if any(row.reasons for row in rows):
        table["reasons"] = [[reason._asdict() for reason in row.reasons] for row in rows]
    return table


def summaries(
    corpus: Corpus,
    method: Method,
    words: int | None,
    *,
    train: "Corpus | None" = None,
    fields: dict[str, Any] | None = None,
    **options: Any,
) -> list[Written]:
    """`fields` replace those of every cluster."""
    reading = cast(Reading, {name: options.pop(name) for name in Reading.__annotations__ if name in options})
    with scratch_folder() as scratch, explaining_missing():
        folder = scratch.folder
        train_path = None if train is None else corpus_path(train, reading, scratch, "train")
        dataset = open_dataset(corpus_path(corpus, reading, scratch), reading, train=train_path, words=words)
        with reading_in(dataset.language or ENGLISH):
            system = as_summarizer(method, options, {"corpus": dataset})
            system = system.for_dataset("corpus") or system
            clusters, roster = _test_clusters(dataset, system)
            if fields:
                clusters = [cleaned(replace(cluster, **fields)) for cluster in clusters]
            work = Workload(clusters, dataset.budget(system.default_words), roster, scratch=folder / "scratch")
            written = summarizers.run(system, _prepared(system, dataset, work, folder))
            return [row for row in written if row.summary is not None]


def _test_clusters(dataset: Dataset, system: Summarizer) -> tuple[list[Cluster], list[Listing]]:
    """Doubt about which references are meant does not stop a system that reads none."""
    try:
        return load_split(dataset, "test")
    except UnclearReferences:
        if system.reads_references:
            raise
    assert isinstance(dataset, Tabular), "only a table leaves that doubt"
    columns = dataset.columns.model_copy(update={"references": []})
    return load_split(dataset.model_copy(update={"columns": columns}), "test")


def _prepared(system: Summarizer, dataset: Dataset, work: Workload, folder: Path) -> Workload:
    """With the annotations and the models that the system needs."""
    steps = [step for step in system.steps() if dataset.has_train() or not step.optional]
    if any(step.annotated for step in [system, *steps]):
        work = replace(work, clusters=_annotated(work.clusters), wordnet=fetch("wordnet"))

    def with_models(folders: list[Path]) -> Workload:
        *_, base, model = None, None, *folders
        return replace(work, model=model, base=base)

    def work_for(step: Step, folders: list[Path]) -> Workload:
        if step.split == "test":
            return with_models(folders).seen_by(step)
        clusters = load_split(dataset, "train")[0] if step.split else []
        return replace(with_models(folders), clusters=_annotated(clusters) if step.annotated else clusters)

    return with_models(run_steps(steps, work_for, folder))


def _annotated(clusters: Sequence[Cluster]) -> list[Cluster]:
    annotator = Annotator(fetch("spacy_model"))
    return [
        replace(cluster, annotation=annotator.cluster(cluster))
        for cluster in track(clusters, len(clusters), "clusters")
    ]
