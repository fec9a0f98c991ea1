"""A caller's corpus and summaries as the files and settings that a study takes."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from topickeep.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

File: TypeAlias = str | os.PathLike[str]
Corpus: TypeAlias = "File | pd.DataFrame | Iterable[Mapping[str, Any] | Iterable[str] | str]"
OneSystem: TypeAlias = "File | pd.DataFrame | Mapping[Any, str] | Iterable[str]"
Summaries: TypeAlias = "OneSystem | Mapping[str, OneSystem] | Iterable[os.PathLike[str]]"
ONLY_SYSTEM = "system"  # the name of a system that was given none


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """For a caller's data in memory. Errors name its files without this folder, which the caller never saw."""
    with tempfile.TemporaryDirectory(prefix="topickeep-") as folder:
        try:
            yield Path(folder)
        except InputError as error:
            raise InputError(str(error).replace(f"{folder}/", "")) from None


def corpus_file(corpus: Corpus, path: Path) -> Path:
    """An item is a record, a list of documents or one document."""
    if isinstance(corpus, str | os.PathLike):
        return Path(corpus)
    records = (item if isinstance(item, Mapping) else {"documents": item} for item in _rows(corpus))
    return _write(path, records)


def systems_files(summaries: Summaries, folder: Path) -> dict[str, Path]:
    """A file for each system."""
    numbered = enumerate(_by_system(summaries).items(), 1)
    return {str(name): _summaries_file(texts, folder / f"summaries {n}.jsonl") for n, (name, texts) in numbered}


def _by_system(summaries: Any) -> Mapping[Any, Any]:
    """A file's stem names its system, and so does a table's `system` column."""
    if isinstance(summaries, str | os.PathLike):
        return _by_stem([summaries])
    if hasattr(summaries, "columns"):
        has_systems = "system" in summaries.columns
        return dict(iter(summaries.groupby("system", sort=False))) if has_systems else {ONLY_SYSTEM: summaries}
    if isinstance(summaries, Mapping):
        is_by_id = all(isinstance(text, str) for text in summaries.values())
        return {ONLY_SYSTEM: summaries} if is_by_id else summaries
    items = list(summaries)
    are_files = items and all(isinstance(item, os.PathLike) for item in items)
    return _by_stem(items) if are_files else {ONLY_SYSTEM: items}


def table_file(table: "File | pd.DataFrame", path: Path) -> Path:
    return Path(table) if isinstance(table, str | os.PathLike) else _write(path, _rows(table))


def _by_stem(files: list[File]) -> dict[str, Path]:
    named: dict[str, Path] = {}
    for path in map(Path, files):
        name = Path(path.name.removesuffix(".gz")).stem
        if name in named:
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
        if hasattr(value, "tolist"):
            return value.tolist()
        return list(value) if isinstance(value, Iterable) else str(value)

    with path.open("w") as file:
        file.writelines(f"{json.dumps(record, default=plain)}\n" for record in records)
    return path
