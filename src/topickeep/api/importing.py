"""A corpus and its systems' outputs, read with one set of options."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from topickeep import summarizers
from topickeep.api.inputs import Reading, load_split, named_in, open_dataset
from topickeep.config.plugins import load_system
from topickeep.config.validation import check_files
from topickeep.core.errors import InputError
from topickeep.core.notes import quoted
from topickeep.core.progress import log
from topickeep.core.records import Cluster
from topickeep.core.workload import Workload
from topickeep.datasets import Dataset
from topickeep.datasets.corpus.splits import split_folder, tables_in
from topickeep.io.files import TABLE_SUFFIXES, field_name, suffix
from topickeep.io.files.columns import has_column
from topickeep.io.files.decoding import decoding_as
from topickeep.io.files.rows import is_table, read_records
from topickeep.summarizers import Summarizer
from topickeep.text.faults import Faults, count_faults

Texts = dict[str, dict[str, str]]  # summaries by system, then by cluster


def dataset_and_importers(
    corpus: Path, files: Mapping[str, Path], reading: Reading, options: Mapping[str, Any]
) -> tuple[Dataset, dict[str, Summarizer]]:
    """`columns` serves all the files at once, so its `id` and `summary` apply to those that have such a column."""
    check_files({"files": list(files.values())})
    ids = named_in(reading, "id")
    summary_columns = named_in(reading, "summary") or []
    with decoding_as(reading.get("encoding"), reading.get("language")):
        ids_by_file = {path: _present(path, ids or []) for path in [corpus, *files.values()]}
        summaries_by_file = {path: _present(path, summary_columns) for path in files.values()}
    if reading.get("format") == "huggingface":  # Its columns are not known before the download.
        ids_by_file[corpus] = (ids or [])[:1]
    # A name that no file seems to have goes to a reader, which finds it or else lists the columns that there are.
    if absent_ids := _absent(ids or [], ids_by_file):
        ids_by_file[corpus] = absent_ids
    if absent_columns := _absent(summary_columns, summaries_by_file):
        tables = [path for path in summaries_by_file if suffix(path) in TABLE_SUFFIXES]
        for path in tables or summaries_by_file:
            summaries_by_file[path] += absent_columns

    def id_column(path: Path) -> dict[str, list[str]]:
        return {"id": ids_by_file[path][:1]} if ids_by_file[path] or ids == [] else {}

    corpus_columns = {
        role: named for role, named in (reading.get("columns") or {}).items() if role not in {"id", "summary"}
    }
    dataset = open_dataset(corpus, reading, columns=corpus_columns | id_column(corpus))
    importers = {}
    for system, path in files.items():
        for name, summary_column in _systems_in(system, summaries_by_file[path], len(files)).items():
            columns = {"summary": summary_column, **id_column(path)}
            settings = {**options, "files": path, "columns": columns, "encoding": dataset.encoding}
            importers[name] = load_system("imported", settings, {"corpus": dataset})
    return dataset, importers


def _present(path: Path, columns: list[str]) -> list[str]:
    """Those of the columns that the table has."""
    if not columns or not path.exists():
        return []
    tables = tables_in(split_folder(path, "test"), "test") if path.is_dir() else [path]
    if not tables or not is_table(tables[0]):
        return []
    try:
        _, record = next(read_records(tables[0], [field_name(column) for column in columns]), ("", {}))
    except InputError:  # The file's own reader says what is wrong, or reads a list that has no columns.
        return []
    return [column for column in columns if has_column([record], column)]


def _absent(columns: list[str], present_by_file: Mapping[Path, list[str]]) -> list[str]:
    return [column for column in columns if not any(column in present for present in present_by_file.values())]


def _systems_in(system: str, columns: list[str], file_count: int) -> Mapping[str, str | None]:
    """Several columns of one table are several systems."""
    if len(columns) < 2:
        return {system: next(iter(columns), None)}
    return {column if file_count == 1 else f"{system}.{column}": column for column in columns}


def read_all(dataset: Dataset, importers: Mapping[str, Summarizer]) -> tuple[list[Cluster], Texts]:
    """The test clusters, and each system's summaries of them."""
    clusters, roster = load_split(dataset, "test")
    if len(importers) > 1 and importers.keys() == {listing.id for listing in roster}:
        raise InputError(
            f"the systems are named like the clusters: {quoted(importers)}. For one system's summaries by id, "
            "give a table of `id` and `summary`, or {'system': {id: summary}}."
        )
    work = Workload(clusters, dataset.words, roster)
    return clusters, {system: _imported_texts(system, importer, work) for system, importer in importers.items()}


def _imported_texts(system: str, importer: Summarizer, work: Workload) -> dict[str, str]:
    """The system's summaries by id. What was wrong with them is logged, as a study's audit would count it."""
    written = [(row.id, row.summary, row.markup) for row in summarizers.run(importer, work) if row.summary is not None]
    log_faults(system, count_faults((summary, markup) for _, summary, markup in written))
    return {cluster_id: summary for cluster_id, summary, _ in written}


def log_faults(system: str, faults: Faults) -> None:
    counts = [f"{name}: {count:,} of {faults.summaries:,}" for name, count in faults.by_name().items() if count]
    counts += [f"markup removed: {markup} ({count:,})" for markup, count in faults.removed.most_common()]
    if counts:
        log.info(f"{system}: {'; '.join(counts)}.")
