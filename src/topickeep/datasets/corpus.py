"""The user's own clusters: a table of records, a folder of such tables, or folders of text files."""

import re
from itertools import chain
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.datasets import Dataset, PlacedClusters, Split
from topickeep.io.files import TABLE_SUFFIXES, suffix, visible
from topickeep.io.files.decoding import read_text
from topickeep.io.files.rows import read_id, read_records
from topickeep.io.files.text_lists import read_texts
from topickeep.text.markup import split_documents

# The names that a table's fields may have. The first one that a record has is read.
DOCUMENT_FIELDS = ("documents", "document", "article", "text")
REFERENCE_FIELDS = ("references", "reference", "summary", "highlights")
NUMBERED_FIELD = re.compile(r"(document|article|reference|summary)_?\d+")

SUBFOLDERS = ("documents", "references", "earlier_documents")
# The name of a reference's file, without its suffix: summary, ref2, gold_summary_a or story.reference.
REFERENCE_FILE = re.compile(
    r"((reference|ref|summary|gold|human)s?[-_ .]?)+([-_ .][a-z]|\d*)|.+[-_ .](reference|summary)", re.IGNORECASE
)


class Corpus(Dataset):
    def read(self, files: list[Path], split: Split) -> PlacedClusters:
        (path,) = files
        if not path.is_dir():
            return _from_tables([path])

        entries = visible(path)
        folders = [entry for entry in entries if entry.is_dir() and entry.name not in SUBFOLDERS]
        tables = [entry for entry in entries if suffix(entry) in TABLE_SUFFIXES]
        if folders and tables:
            raise InputError(
                f"{path}: holds both tables ({tables[0].name}) and folders ({folders[0].name}). Give one kind."
            )
        if folders:
            return ((str(folder), _from_folder(folder, folder.name)) for folder in folders)
        if tables:
            return _from_tables(tables)
        paired_clusters = _from_paired_files(path)
        if paired_clusters:
            return iter(paired_clusters)
        only_cluster = _from_folder(path, cluster_id="0")
        return iter([(str(path), only_cluster)])


def _from_paired_files(folder: Path) -> list[tuple[str, Cluster]]:
    """A cluster for each file in documents/, provided that some file in references/ has the same name as one."""
    document_files = _files_by_stem(folder / "documents")
    reference_files = _files_by_stem(folder / "references")
    if document_files.keys().isdisjoint(reference_files):
        return []
    clusters = []
    for name, path in document_files.items():
        documents = split_documents(read_text(path))
        references = [read_text(reference_files[name])] if name in reference_files else []
        clusters.append((str(path), Cluster(name, documents, references)))
    return clusters


def _files_by_stem(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        return {}
    return {path.stem: path for path in visible(folder)}


def _from_folder(folder: Path, cluster_id: str) -> Cluster:
    """One cluster from a folder of text files. A file's name or subfolder says whether it is a reference."""
    texts: dict[str, list[str]] = {field: [] for field in SUBFOLDERS}
    for entry in visible(folder):
        if suffix(entry) in TABLE_SUFFIXES:
            raise InputError(f"{entry}: a cluster's folder holds text files, and this would be read as a document.")
        if not entry.is_dir():
            field = "references" if REFERENCE_FILE.fullmatch(entry.stem) else "documents"
            texts[field].append(read_text(entry))
        elif entry.name in SUBFOLDERS:
            texts[entry.name] += [read_text(path) for path in visible(entry)]
        else:
            raise InputError(f"{entry}: a cluster's folder holds text files, or folders named {', '.join(SUBFOLDERS)}.")
    return Cluster(cluster_id, texts["documents"], texts["references"], earlier_documents=texts["earlier_documents"])


def _from_tables(paths: list[Path]) -> PlacedClusters:
    """One cluster from each record. Records without ids are numbered, but after one with an id all need one."""
    for path in paths:
        if suffix(path) not in TABLE_SUFFIXES:
            raise InputError(f"{path}: a corpus is a folder, or a file ending in {', '.join(sorted(TABLE_SUFFIXES))}.")
    records = chain.from_iterable(read_records(path, DOCUMENT_FIELDS) for path in paths)
    has_ids = False
    for index, (place, record) in enumerate(records):
        _check_fields(place, record)
        has_ids = has_ids or "id" in record
        cluster_id = read_id(place, record) if has_ids else str(index)
        yield place, _from_record(place, record, cluster_id)


def _check_fields(place: str, record: dict[str, Any]) -> None:
    if not any(name in record for name in DOCUMENT_FIELDS):
        raise InputError(f"{place}: has no 'documents' field, only {', '.join(map(repr, record))}.")
    for name in record:
        if NUMBERED_FIELD.fullmatch(name):
            raise InputError(f"{place}: '{name}' would be ignored. List the texts in 'documents' or 'references'.")


def _from_record(place: str, record: dict[str, Any], cluster_id: str) -> Cluster:
    documents = []
    for text in read_texts(place, record, *DOCUMENT_FIELDS):
        documents += split_documents(text) or [""]  # An empty document still counts as listed.
    return Cluster(
        id=cluster_id,
        documents=documents,
        references=read_texts(place, record, *REFERENCE_FIELDS),
        title=str(record.get("title") or ""),
        category=str(record.get("category") or ""),
        aspects=read_texts(place, record, "aspects"),
        earlier_documents=read_texts(place, record, "earlier_documents"),
    )
