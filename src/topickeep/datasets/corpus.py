"""The user's own clusters: a table of records, a folder of such tables, or folders of text files."""

import ast
import contextlib
import json
import re
import warnings
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.core.records import Cluster
from topickeep.datasets import Dataset, PlacedClusters, Split
from topickeep.io.files import TABLE_SUFFIXES, suffix, visible
from topickeep.io.files.decoding import read_text
from topickeep.io.files.rows import read_id, read_records
from topickeep.text.markup import split_documents

DOCUMENTS = ("documents", "document", "article", "text")
REFERENCES = ("references", "reference", "summary", "highlights")
SUBFOLDERS = ("documents", "references", "earlier_documents")
REFERENCE_FILE = re.compile(
    r"((reference|ref|summary|gold|human)s?[-_ .]?)+([-_ .][a-z]|\d*)|.+[-_ .](reference|summary)", re.IGNORECASE
)
NUMBERED_FIELD = re.compile(r"(document|article|reference|summary)_?\d+")
LIST_OF_TEXTS = re.compile(r"""\s*\[\s*(["'].*["']\s*,?\s*)?\]\s*""", re.DOTALL)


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
            return ((str(folder), _from_folder(folder)) for folder in folders)
        return _from_tables(tables) if tables else iter(_from_pairs(path) or [(str(path), _from_folder(path, "0"))])


def _from_pairs(folder: Path) -> list[tuple[str, Cluster]]:
    """documents/a.txt beside references/a.txt is a cluster for each name."""
    documents, references = (
        {path.stem: path for path in visible(folder / name)} if (folder / name).is_dir() else {}
        for name in SUBFOLDERS[:2]
    )
    if not documents.keys() & references.keys():
        return []
    return [
        (
            str(path),
            Cluster(
                name, split_documents(read_text(path)), [read_text(references[name])] if name in references else []
            ),
        )
        for name, path in documents.items()
    ]


def _from_folder(folder: Path, name: str | None = None) -> Cluster:
    texts: dict[str, list[str]] = {field: [] for field in SUBFOLDERS}
    for entry in visible(folder):
        if suffix(entry) in TABLE_SUFFIXES:
            raise InputError(f"{entry}: a cluster's folder holds text files, and this would be read as a document.")
        if not entry.is_dir():
            texts["references" if REFERENCE_FILE.fullmatch(entry.stem) else "documents"].append(read_text(entry))
        elif entry.name in SUBFOLDERS:
            texts[entry.name] += map(read_text, visible(entry))
        else:
            raise InputError(f"{entry}: a cluster's folder holds text files, or folders named {', '.join(SUBFOLDERS)}.")
    return Cluster(
        name or folder.name, texts["documents"], texts["references"], earlier_documents=texts["earlier_documents"]
    )


def _from_tables(paths: list[Path]) -> PlacedClusters:
    for path in paths:
        if suffix(path) not in TABLE_SUFFIXES:
            raise InputError(f"{path}: a corpus is a folder, or a file ending in {', '.join(sorted(TABLE_SUFFIXES))}.")
    records = (placed for path in paths for placed in read_records(path, DOCUMENTS))
    has_ids = False
    for index, (place, record) in enumerate(records):
        if not any(name in record for name in DOCUMENTS):
            raise InputError(f"{place}: has no 'documents' field, only {', '.join(map(repr, record))}.")
        if numbered := next(filter(NUMBERED_FIELD.fullmatch, record), None):
            raise InputError(f"{place}: '{numbered}' would be ignored. List the texts in 'documents' or 'references'.")
        has_ids = has_ids or "id" in record
        yield (
            place,
            Cluster(
                id=read_id(place, record) if has_ids else str(index),
                documents=[
                    part for text in _texts(place, record, *DOCUMENTS) for part in split_documents(text) or [""]
                ],
                references=_texts(place, record, *REFERENCES),
                title=str(record.get("title") or ""),
                category=str(record.get("category") or ""),
                aspects=_texts(place, record, "aspects"),
                earlier_documents=_texts(place, record, "earlier_documents"),
            ),
        )


def _texts(place: str, record: dict[str, Any], *names: str) -> list[str]:
    """A field as a list of texts. A lone text is a list of one, unless it spells a list, as a CSV cell does."""
    name = next((name for name in names if name in record), names[0])
    value = record.get(name)
    if isinstance(value, str):
        value = _parse_list(place, name, value) if LIST_OF_TEXTS.fullmatch(value) else [value]
    if value is None or value != value:  # pandas writes a missing value as NaN
        return []
    if not isinstance(value, list) or not all(isinstance(text, str | None) for text in value):
        raise InputError(f"{place}: '{name}' must be a text or a list of texts, not {str(value)[:40]}.")
    return [text or "" for text in value]


def _parse_list(place: str, name: str, cell: str) -> Any:
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(cell, strict=False)
    try:
        # NumPy prints a list without commas, which Python would read as one long text.
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(re.sub(r"""(?<=["'])\r?\n (?=["'])""", ", ", cell.strip()))
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        raise InputError(f"{place}: '{name}' looks like a list but is not valid JSON or Python.") from None
