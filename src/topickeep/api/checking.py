"""Files as they will be read, without scoring them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from topickeep.api.importing import Texts, dataset_and_importers, log_faults, read_all
from topickeep.api.inputs import Reading, named_in, systems_files
from topickeep.api.scratch import scratch_folder
from topickeep.config.validation import check_files
from topickeep.core.errors import InputError
from topickeep.core.extras import explaining_missing
from topickeep.core.notes import taking_notes
from topickeep.core.progress import log
from topickeep.core.records import Cluster
from topickeep.core.workload import Workload
from topickeep.datasets.corpus.column_choice import NoDocuments
from topickeep.io.files import suffix
from topickeep.io.files.decoding import decoding_as
from topickeep.io.files.rows import read_values
from topickeep.summarizers.imported import Imported
from topickeep.text.faults import find_faults
from topickeep.text.language import ENGLISH, reading_in
from topickeep.text.outputs import clean_summary


class Section(NamedTuple):
    """A cluster's texts, or the outputs in one column."""

    heading: str
    texts: list[tuple[str, str]]  # each after its label


def preview(
    file: Path, summaries: Sequence[Path], reading: Reading, importing: Mapping[str, Any], most: int
) -> list[Section]:
    """The first clusters or outputs. A file on its own is taken for outputs if it has no documents."""
    is_alone = not summaries and file.is_file()
    if is_alone and (named_in(reading, "summary") or _is_shaped_as_outputs(file, reading)):
        return _outputs(file, reading, most)
    try:
        return _corpus(file, summaries, reading, importing, most)
    except NoDocuments as corpus_fault:
        if not is_alone:
            raise
        try:
            sections = _outputs(file, reading, most)
        except InputError as output_fault:
            raise InputError(f"As a corpus: {corpus_fault}\nAs outputs: {output_fault}") from None
        log.info(f"If it is meant as a corpus: {corpus_fault}")
        return sections


def _is_shaped_as_outputs(file: Path, reading: Reading) -> bool:
    """Whether it is a list of bare texts, lm-eval's samples or a DataFrame's JSON, none of which is a corpus."""
    if suffix(file) not in {".json", ".jsonl"}:
        return False
    with decoding_as(reading.get("encoding"), reading.get("language")):
        _, first = next(read_values(file, []), ("", {}))
    return not isinstance(first, dict) or "filtered_resps" in first or isinstance(first.get("id"), dict)


def _corpus(
    file: Path, summaries: Sequence[Path], reading: Reading, importing: Mapping[str, Any], most: int
) -> list[Section]:
    with scratch_folder() as scratch, explaining_missing():
        files = systems_files(summaries, scratch) if summaries else {}
        dataset, importers = dataset_and_importers(file, files, reading, importing)
        with reading_in(dataset.language or ENGLISH):
            clusters, texts = read_all(dataset, importers)
    return [_cluster_section(cluster, texts) for cluster in clusters[:most]]


def _cluster_section(cluster: Cluster, texts: Texts) -> Section:
    documents = [(f"document {number}", text) for number, text in enumerate(cluster.documents, 1)]
    references = [(f"reference {number}", text) for number, text in enumerate(cluster.references, 1)]
    summaries = [(system, by_id[cluster.id]) for system, by_id in texts.items() if cluster.id in by_id]
    return Section(f"cluster {cluster.id}", [*documents, *references, *summaries])


def _outputs(file: Path, reading: Reading, most: int) -> list[Section]:
    check_files({"files": [file]})
    columns: list[str | None] = [*(named_in(reading, "summary") or [])] or [None]
    language = reading.get("language") or ENGLISH
    with reading_in(language), decoding_as(reading.get("encoding"), language):
        return [_column_section(file, column, named_in(reading, "id"), most) for column in columns]


def _column_section(file: Path, column: str | None, id_columns: list[str] | None, most: int) -> Section:
    columns = {"id": id_columns and id_columns[:1], "summary": column}
    importer = Imported.model_validate({"files": file, "columns": columns})
    with taking_notes() as notes:
        rows = [row for row in importer.read(Workload(clusters=[], words=0)) if row.summary is not None]
    log.info(f"read {len(rows):,} output(s). Give the corpus before them to see how they are matched with it.")
    log.info(f"{file}: {'; '.join(notes)}.")
    log_faults(file.name, find_faults(row.summary or "" for row in rows))
    texts = [(row.id or f"row {number}", clean_summary(row.summary or "")) for number, row in enumerate(rows[:most], 1)]
    return Section(column or "outputs", texts)
