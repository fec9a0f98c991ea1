"""Summaries, without a study."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topickeep import summarizers
from topickeep.api.inputs import Corpus, corpus_file, temporary_folder
from topickeep.api.steps import run_steps
from topickeep.config.plugins import load_dataset, load_system
from topickeep.core.extras import explaining_missing
from topickeep.core.progress import track
from topickeep.core.records import Cluster
from topickeep.core.workload import Step, Workload, Written
from topickeep.datasets import Dataset, Split, cleaned, load
from topickeep.datasets._downloads import cached_download
from topickeep.summarizers import Summarizer
from topickeep.text.annotation.annotator import Annotator
from topickeep.text.annotation.packages import fetch
from topickeep.text.language import ENGLISH, reading_in

if TYPE_CHECKING:
    import pandas as pd


def summarize(
    documents: str | Iterable[str],
    method: str = "lexrank",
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
    method: str = "lexrank",
    words: int | None = None,
    *,
    format: str = "corpus",
    language: str | None = None,
    train: "Corpus | None" = None,
    **options: Any,
) -> "pd.DataFrame":
    """A table of `id`, `summary` and, for a method that gives them, `reasons`.

    `corpus` is a path or, in memory, records, lists of documents or a DataFrame. `options` are the method's.
    """
    import pandas as pd

    rows = summaries(corpus, method, words, format=format, language=language, train=train, **options)
    table = pd.DataFrame({"id": [row.id for row in rows], "summary": [row.summary for row in rows]})
    if any(row.reasons for row in rows):
        table["reasons"] = [[reason._asdict() for reason in row.reasons] for row in rows]
    return table


def summaries(
    corpus: Corpus,
    method: str,
    words: int | None,
    *,
    format: str = "corpus",
    language: str | None = None,
    train: "Corpus | None" = None,
    fields: dict[str, Any] | None = None,
    **options: Any,
) -> list[Written]:
    """`fields` replace those of every cluster."""
    with temporary_folder() as folder, explaining_missing():
        settings = {"format": format, "language": language, "test": corpus_file(corpus, folder / "corpus.jsonl")}
        if train is not None:
            settings["train"] = corpus_file(train, folder / "train.jsonl")
        dataset = load_dataset(settings if words is None else settings | {"words": words})
        with reading_in(dataset.language or ENGLISH):
            system = load_system(method, options, {"corpus": dataset})
            system = system.for_dataset("corpus") or system
            clusters, roster, _ = load(dataset, _files(dataset, "test"), "test")
            if fields:
                clusters = [cleaned(replace(cluster, **fields)) for cluster in clusters]
            work = Workload(clusters, dataset.budget(system.default_words), roster, scratch=folder / "scratch")
            written = summarizers.run(system, _prepared(system, dataset, work, folder))
            return [row for row in written if row.summary is not None]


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
        clusters = load(dataset, _files(dataset, "train"), "train")[0] if step.split else []
        return replace(with_models(folders), clusters=_annotated(clusters) if step.annotated else clusters)

    return with_models(run_steps(steps, work_for, folder))


def _annotated(clusters: Sequence[Cluster]) -> list[Cluster]:
    annotator = Annotator(fetch("spacy_model"))
    return [
        replace(cluster, annotation=annotator.cluster(cluster))
        for cluster in track(clusters, len(clusters), "clusters")
    ]


def _files(dataset: Dataset, split: Split) -> list[Path]:
    """The user's files of that split, or else the official ones, which stay in the user's cache."""
    path = getattr(dataset, split)
    if path:
        return dataset.files(path, split)
    return [cached_download(url, file) for url, file in dataset.downloads(split).items()]
