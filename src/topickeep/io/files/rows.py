"""A table in any format as records with named fields."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.io.files import TABLE_SUFFIXES, arrow_rows, csv_rows, field_name, json_values, parquet_rows, suffix
from topickeep.io.files.columns import MISSING, pick
from topickeep.io.files.decoding import text_blocks
from topickeep.io.files.limits import counted

Records = Iterator[tuple[str, dict[str, Any]]]

QUOTED_CHARACTERS = 40  # how much of a faulty value an error shows
SURROGATE = re.compile(r"[\ud800-\udfff]")  # JSON can spell half of a character, which UTF-8 cannot store.
# An object, a list of objects, or a list with a text on each line.
JSON_OPENING = re.compile(r'\s*(?:(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[[ \r]*\n\s*")')
WHOLE_NUMBER_WITH_POINT = re.compile(r"^(\d+)\.0$")


def is_table(path: Path) -> bool:
    """Training scripts write JSON Lines to files that end in .txt, so a file's opening counts too."""
    if suffix(path) in TABLE_SUFFIXES:
        return True
    return JSON_OPENING.match(next(text_blocks(path), "")) is not None


def read_records(path: Path, columns: Sequence[str]) -> Records:
    """Each record with its place, and with its fields' names in lower case.

    `columns` are the names that the caller looks for. A CSV's header is the row that has one of them.
    """
    for place, value in read_values(path, columns):
        yield place, as_record(place, value, columns)


def read_values(path: Path, columns: Sequence[str]) -> Iterator[tuple[str, Any]]:
    """Each row with its place, as the file has it. In JSON, it need not be a record."""
    for place_in_file, value in counted(path, _raw_rows(path, columns)):
        yield f"{path}, {place_in_file}", value


def as_record(place: str, value: Any, columns: Sequence[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        opening = str(value)[:QUOTED_CHARACTERS]
        raise InputError(f"{place}: expected a record with named fields, found {opening!r}.")
    fields = {field_name(key): field for key, field in value.items()}
    if len(fields) < len(value):
        _check_spelled_once(place, value, columns)
    return fields


def _raw_rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[str, Any]]:
    if suffix(path) in {".csv", ".tsv"}:
        return csv_rows.rows(path, columns)
    if suffix(path) == ".parquet":
        return parquet_rows.rows(path)
    if suffix(path) == ".arrow":
        return arrow_rows.rows(path)
    return json_values.values(path)


def _check_spelled_once(place: str, record: dict[str, Any], columns: Sequence[str]) -> None:
    names = [field_name(key) for key in record]
    for column in columns:
        if names.count(column) > 1:
            raise InputError(f"{place}: has the field '{column}' twice, in different spellings.")


def read_id(place: str, record: dict[str, Any], column: str = "id") -> str:
    """A record's id as text: 7, 7.0 and "7" are one id."""
    value = pick(record, column)
    if value is MISSING:
        value = None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).strip() if isinstance(value, str | int) else ""
    if not text or SURROGATE.search(text):
        raise InputError(f"{place}: needs an '{column}' that is a text or a whole number, not {value!a}.")
    return WHOLE_NUMBER_WITH_POINT.sub(r"\1", text)
