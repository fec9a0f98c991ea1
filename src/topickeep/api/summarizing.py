"""Summaries, without a study."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topickeep import summarizers
from topickeep.api.inputs import Corpus, corpus_file
from topickeep.config import load_dataset, load_study, load_system
from topickeep.core.extras import explaining_missing
from topickeep.core.records import Cluster, Listing
from topickeep.datasets import Dataset, cleaned, load
from topickeep.summarizers import Byproducts, Reason, Summarizer, Workload
from topickeep.text.language import ENGLISH, reading_in
from topickeep.workflow.direct import execute, workspace

if TYPE_CHECKING:
    import pandas as pd

Found = tuple[dict[str, str], dict[str, list[dict[str, Any]]]]  # summaries and their reasons, by id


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
    record = {"documents": documents, "title": title, "category": category}
    record |= {"aspects": aspects, "earlier_documents": earlier_documents}
    return "".join(summaries([record], method, words, **options)[0].values())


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

    texts, reasons = summaries(corpus, method, words, format=format, language=language, train=train, **options)
    table = pd.DataFrame({"id": list(texts), "summary": list(texts.values())})
    return table.assign(reasons=[reasons.get(key, []) for key in texts]) if reasons else table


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
) -> Found:
    """`fields` replace those of every cluster."""
    with workspace() as folder, explaining_missing(), ExitStack() as context:
        settings: dict[str, Any] = {"format": format, "test": corpus_file(corpus, folder / "corpus.jsonl")}
        settings |= {} if words is None else {"words": words}
        settings |= {} if train is None else {"train": corpus_file(train, folder / "train.jsonl")}
        dataset = load_dataset(settings | {"language": language})
        context.enter_context(reading_in(dataset.language or ENGLISH))
        system = load_system(method, options, {"corpus": dataset})
        system = system.for_dataset("corpus") or system
        clusters, roster, _ = load(dataset, dataset.files(settings["test"], "test"), "test")
        clusters = [cleaned(replace(cluster, **fields)) for cluster in clusters] if fields else clusters
        if not (system.steps() or system.annotated):  # it needs no other job, and so no plan and no files
            byproducts, work = Byproducts(), Workload(clusters, dataset.budget(system.default_words), roster)
            texts = dict(summarizers.run(system, work, byproducts))
            return texts, _by_id(byproducts.reasons)
        return _through_jobs(system, dataset, clusters, roster, folder)


def _through_jobs(
    system: Summarizer, dataset: Dataset, clusters: list[Cluster], roster: list[Listing], folder: Path
) -> Found:
    from topickeep.io import parquet
    from topickeep.workflow.datasets import DatasetPlanner
    from topickeep.workflow.jobs import Plan

    planner = DatasetPlanner(Plan(), load_study({}, "the defaults"), "corpus", dataset.model_copy(update={"shards": 1}))
    entry = planner.summarize("system", system)
    (prepared := folder / str(planner.clusters)).mkdir(parents=True)  # they have been read already
    parquet.write_clusters(prepared, clusters)
    parquet.write_rows(prepared / "roster.parquet", parquet.ROSTER, roster)
    made = execute(planner.plan, entry, folder)
    return parquet.read_summaries(made), _by_id(
        row.values() for row in parquet.read(made / "explanations.parquet").to_pylist()
    )


def _by_id(rows: Iterable[Iterable[Any]]) -> dict[str, list[dict[str, Any]]]:
    reasons: dict[str, list[dict[str, Any]]] = {}
    for key, *reason in rows:
        reasons.setdefault(key, []).append(Reason(*reason)._asdict())
    return reasons
