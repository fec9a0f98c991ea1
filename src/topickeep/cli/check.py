"""`topickeep check`."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topickeep.cli.reading import add_reading_options, with_reading
from topickeep.cli.score import add_importing_options
from topickeep.core.errors import InputError
from topickeep.core.progress import show_progress

if TYPE_CHECKING:
    from topickeep.api.inputs import Reading
    from topickeep.core.records import Cluster

OPENING = 160  # the characters that are shown of each text


def register(commands: Any) -> None:
    parser = commands.add_parser("check", help="show a corpus, or an output file, as it will be read")
    parser.add_argument("file", type=Path, help="a corpus, or a system's outputs alone")
    parser.add_argument("summaries", type=Path, nargs="*", help="outputs to match with that corpus")
    parser.add_argument("--show", type=int, default=3, metavar="N", help="how many clusters to show; default: 3")
    add_reading_options(parser)
    add_importing_options(parser)
    parser.set_defaults(command=check)


def check(file: Path, summaries: list[Path], show: int, **options: Any) -> None:
    from topickeep.core.extras import explaining_missing
    from topickeep.datasets.corpus.column_choice import NoDocuments

    importing = {name: options.pop(name) for name in ("ids", "check", "partial", "allow_copies")}
    reading: Any = with_reading(options)
    show_progress(stream=sys.stdout)  # What was read is this command's result.
    is_alone = not summaries and file.is_file()
    if is_alone and "summary" in reading["columns"]:
        _show_outputs(file, reading, show)
        return
    try:
        with explaining_missing():
            _show_corpus(file, summaries, reading, importing, show)
    except NoDocuments as corpus_fault:
        if not is_alone:
            raise
        try:
            _show_outputs(file, reading, show)
        except InputError as output_fault:
            raise InputError(f"As a corpus: {corpus_fault}\nAs outputs: {output_fault}") from None


def _show_corpus(file: Path, summaries: list[Path], reading: "Reading", importing: dict[str, Any], show: int) -> None:
    from topickeep.api.importing import dataset_and_importers, imported_texts
    from topickeep.api.inputs import load_split, systems_files
    from topickeep.api.scratch import scratch_folder
    from topickeep.core.workload import Workload
    from topickeep.text.language import ENGLISH, reading_in

    with scratch_folder() as scratch:
        files = systems_files(summaries, scratch) if summaries else {}
    dataset, importers = dataset_and_importers(file, files, reading, importing)
    with reading_in(dataset.language or ENGLISH):
        clusters, roster = load_split(dataset, "test")
        work = Workload(clusters, dataset.words, roster)
        texts = {system: imported_texts(system, importer, work) for system, importer in importers.items()}
    for cluster in clusters[:show]:
        _show_cluster(cluster, texts)


def _show_cluster(cluster: "Cluster", texts: Mapping[str, Mapping[str, str]]) -> None:
    print(f"\ncluster {cluster.id}")
    for role, role_texts in ("document", cluster.documents), ("reference", cluster.references):
        for number, text in enumerate(role_texts, 1):
            _show_text(f"{role} {number}", text)
    for system, by_id in texts.items():
        if cluster.id in by_id:
            _show_text(system, by_id[cluster.id])


def _show_outputs(file: Path, reading: "Reading", show: int) -> None:
    from topickeep.api.importing import log_faults
    from topickeep.api.inputs import named_in
    from topickeep.core.notes import taking_notes
    from topickeep.core.workload import Workload
    from topickeep.io.files.decoding import decoding_as
    from topickeep.summarizers.imported import Imported
    from topickeep.text.faults import find_faults
    from topickeep.text.language import ENGLISH, reading_in
    from topickeep.text.outputs import clean_summary

    columns = {"id": named_in(reading, "id"), "summary": next(iter(named_in(reading, "summary") or []), None)}
    importer = Imported.model_validate({"files": file, "columns": columns})
    language = reading.get("language") or ENGLISH
    with reading_in(language), decoding_as(reading.get("encoding"), language), taking_notes() as notes:
        rows = [row for row in importer.read(Workload(clusters=[], words=0)) if row.summary is not None]
        print(f"read {len(rows):,} output(s). Give the corpus before them to see how they are matched with it.")
        print(f"{'; '.join(notes)}.")
        log_faults(file.name, find_faults(row.summary or "" for row in rows))
        print()
        for number, row in enumerate(rows[:show], 1):
            _show_text(row.id or f"row {number}", clean_summary(row.summary or ""))


def _show_text(label: str, text: str) -> None:
    one_line = " ".join(text.split())
    opening = one_line if len(one_line) <= OPENING else f"{one_line[:OPENING]}…"
    print(f"  {label} ({len(one_line):,} characters): {opening}")
