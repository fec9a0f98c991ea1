"""A caller's corpus and summaries as the files and settings that a study takes."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from topickeep.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

File: TypeAlias = str | os.PathLike[str]
Corpus: TypeAlias = "File | pd.DataFrame | Iterable[Mapping[str, Any] | Iterable[str] | str]"
OneSystem: TypeAlias = "File | pd.DataFrame | Mapping[Any, str] | Iterable[str]"
Summaries: TypeAlias = "OneSystem | Mapping[str, OneSystem] | Iterable[os.PathLike[str]]"


def corpus_file(corpus: Corpus, path: Path) -> Path:
    """An item is a record, a list of documents or one document."""
    if isinstance(corpus, str | os.PathLike):
        return Path(corpus)
    records = (item if isinstance(item, Mapping) else {"documents": item} for item in _rows(corpus))
    return _write(path, records)


def systems_files(summaries: Summaries, folder: Path) -> dict[str, Path]:
    """A file for each system. A file's stem names its system, and so does a table's `system` column."""
    given: Any = summaries
    if hasattr(given, "columns") and "system" in given.columns:
        given = dict(iter(given.groupby("system", sort=False)))
    elif isinstance(given, str | os.PathLike):
        given = _by_stem([given])
    elif not (isinstance(given, Mapping) or hasattr(given, "columns")):
        given = list(given)
        given = _by_stem(given) if given and all(isinstance(item, os.PathLike) for item in given) else {"system": given}
    elif hasattr(given, "columns") or all(isinstance(text, str) for text in given.values()):
        given = {"system": given}
    return {
        str(name): _summaries_file(own, folder / f"summaries {n}.jsonl")
        for n, (name, own) in enumerate(given.items(), 1)
    }


def table_file(table: "File | pd.DataFrame", path: Path) -> Path:
    return Path(table) if isinstance(table, str | os.PathLike) else _write(path, _rows(table))


def _by_stem(files: list[File]) -> dict[str, Path]:
    named: dict[str, Path] = {}
    for path in map(Path, files):
        if (name := Path(path.name.removesuffix(".gz")).stem) in named:
            raise InputError(f"{named[name]} and {path} would both be the system '{name}'. Rename one.")
        named[name] = path
    return named


def _summaries_file(summaries: Any, path: Path) -> Path:
    if isinstance(summaries, str | os.PathLike):
        return Path(summaries)
    if isinstance(summaries, Mapping):
        return _write(path, ({"id": key, "summary": text} for key, text in summaries.items()))
    return _write(path, (row if isinstance(row, Mapping) else {"summary": row} for row in _rows(summaries)))


def _rows(table: Any) -> Iterable[Any]:
    return table.to_dict("records") if hasattr(table, "columns") else table  # type: ignore[no-any-return]


def _write(path: Path, records: Iterable[Mapping[str, Any]]) -> Path:
    def plain(value: Any) -> Any:
        return (
            value.tolist() if hasattr(value, "tolist") else list(value) if isinstance(value, Iterable) else str(value)
        )

    with path.open("w") as file:
        file.writelines(f"{json.dumps(record, default=plain)}\n" for record in records)
    return path
