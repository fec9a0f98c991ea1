"""A caller's corpus and summaries as the files and settings that a study takes."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Sized
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

from topickeep.api.objects import cluster_records, is_table_object, rows_of, transposed
from topickeep.api.scratch import Scratch
from topickeep.config.plugins import load_dataset
from topickeep.core.errors import InputError
from topickeep.core.records import Cluster, Listing
from topickeep.datasets import Dataset, Split, load
from topickeep.datasets._downloads import cached_download

if TYPE_CHECKING:
    import pandas as pd

File: TypeAlias = str | os.PathLike[str]
Corpus: TypeAlias = "File | pd.DataFrame | Mapping[Any, Any] | Iterable[Mapping[str, Any] | Iterable[str] | str]"
OneSystem: TypeAlias = "File | pd.DataFrame | Mapping[Any, str] | Iterable[str]"
Summaries: TypeAlias = "OneSystem | Mapping[str, OneSystem] | Iterable[os.PathLike[str]]"
ONLY_SYSTEM = "system"  # the name of a system that was given none


class Reading(TypedDict, total=False):
    """How to read the files. These are the options of a study's dataset."""

    format: str
    language: str | None
    columns: Mapping[str, str | Sequence[str]] | None
    encoding: str | None
    layout: str | None
    sentence_lists: str | Sequence[str] | None
    dataset: Mapping[str, Any] | None  # any others, such as the `config` of a dataset on the Hub


def named_in(reading: Reading, role: str) -> list[str] | None:
    """The columns that the user names for that role, if they name any."""
    named = (reading.get("columns") or {}).get(role)
    if named is None:
        return None
    return [named] if isinstance(named, str) else list(named)


def corpus_path(corpus: Corpus, reading: Reading, scratch: Scratch, split: Split = "test") -> Path:
    if isinstance(corpus, str | os.PathLike):
        return Path(corpus)
    records = cluster_records(corpus, split, named_in(reading, "documents") or [])
    return scratch.write("the corpus" if split == "test" else "the train corpus", records)


def open_dataset(path: Path, reading: Reading, **settings: Any) -> Dataset:
    """For the Hugging Face Hub, the path is the dataset's name."""
    given = {**reading, **(reading.get("dataset") or {}), **settings}
    given["name" if given.get("format") == "huggingface" else "test"] = str(path)
    if given.get("columns") == {}:
        del given["columns"]
    return load_dataset({key: value for key, value in given.items() if value is not None and key != "dataset"})


def load_split(dataset: Dataset, split: Split) -> tuple[list[Cluster], list[Listing]]:
    """From the user's files of that split, or else from the official ones, which stay in the user's cache."""
    if path := getattr(dataset, split):
        files = dataset.files(path, split)
    else:
        files = [cached_download(url, file) for url, file in dataset.downloads(split).items()]
    clusters, roster, _ = load(dataset, files, split)
    return clusters, roster


def systems_files(summaries: Summaries, scratch: Scratch) -> dict[str, Path]:
    """A file for each system."""
    files = {}
    for name, texts in _by_system(summaries).items():
        label = f"the system '{name}'"
        is_file = isinstance(texts, str | os.PathLike)
        files[str(name)] = Path(texts) if is_file else scratch.write(label, _summary_records(label, texts))
    return files


def table_file(table: "File | pd.DataFrame", label: str, scratch: Scratch) -> Path:
    if isinstance(table, str | os.PathLike):
        return Path(table)
    return scratch.write(label, _rows(label, table))


def _by_system(summaries: Any) -> Mapping[Any, Any]:
    """A file's stem names its system, and so does a table's `system` column."""
    if isinstance(summaries, str | os.PathLike):
        return _by_stem([summaries])
    if isinstance(summaries, Mapping) and not _is_dict_of_columns(summaries):
        is_by_id = all(map(_is_one_cell, summaries.values())) and not all(map(_names_file, summaries.values()))
        return {ONLY_SYSTEM: summaries} if is_by_id or not summaries else summaries
    is_table = is_table_object(summaries) or isinstance(summaries, Mapping)
    items = list(_rows("the summaries", summaries))
    if items and all(map(_names_file, items)):
        return _by_stem(items)
    if not is_table:
        return {ONLY_SYSTEM: items}
    rows_by_system: dict[Any, list[Any]] = {}
    for row in items:
        rows_by_system.setdefault(row.get("system", ONLY_SYSTEM), []).append(row)
    return rows_by_system or {ONLY_SYSTEM: []}


def _is_one_cell(value: Any) -> bool:
    return isinstance(value, str | float | None)  # pandas has NaN for a missing text.


def _names_file(value: Any) -> bool:
    is_file_name = isinstance(value, str) and bool(Path(value).suffix) and os.path.isfile(value)
    return is_file_name or isinstance(value, os.PathLike)


def _is_dict_of_columns(summaries: Mapping[Any, Any]) -> bool:
    return "id" in summaries and not isinstance(summaries["id"], str)


def _by_stem(files: list[File]) -> dict[str, Path]:
    """Tools give every run's file the same name, so such files go by their folders."""
    stems = [Path(Path(file).name.removesuffix(".gz")).stem for file in files]
    stem_counts = Counter(stems)
    named: dict[str, Path] = {}
    for path, stem in zip(map(Path, files), stems, strict=True):
        name = stem if stem_counts[stem] == 1 else f"{path.absolute().parent.name}/{stem}"
        if name in named:
            raise InputError(f"{named[name]} and {path} would both be the system '{name}'. Rename one.")
        named[name] = path
    return named


def _summary_records(label: str, summaries: Any) -> Iterable[Mapping[str, Any]]:
    if isinstance(summaries, Mapping) and not _is_dict_of_columns(summaries):
        return ({"id": key, "summary": text} for key, text in summaries.items())
    return map(_as_record, _rows(label, summaries))


def _as_record(row: Any) -> Mapping[str, Any]:
    return row if isinstance(row, Mapping) else {"summary": row}


def _rows(label: str, table: Any) -> Iterable[Any]:
    if isinstance(table, Mapping):
        if len({len(cells) if isinstance(cells, Sized) else None for cells in table.values()}) > 1:
            raise InputError(f"{label}: the columns are not all lists of one length.")
        return transposed(table)
    rows = rows_of(table)
    if not isinstance(rows, Iterable) or isinstance(rows, set):  # A set has no order.
        raise InputError(f"{label}: expected a path, a list, a dict or a table, not {type(table).__name__}.")
    index = getattr(table, "index", None)
    if isinstance(index, Iterable) and all(isinstance(key, str) for key in index):  # pandas may keep the ids there.
        return ({"key": key, **_as_record(row)} for key, row in zip(index, rows, strict=True))
    return rows
