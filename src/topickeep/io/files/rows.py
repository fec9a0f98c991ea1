"""A table in any format as records with named fields."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from topickeep.core.errors import InputError
from topickeep.io.files import csv_rows, field_name, json_values, parquet_rows, suffix
from topickeep.io.files.limits import counted

Records = Iterator[tuple[str, dict[str, Any]]]

QUOTED_CHARACTERS = 40  # how much of a faulty value an error shows
SURROGATE = re.compile(r"[\ud800-\udfff]")  # JSON can spell half of a character, which UTF-8 cannot store.
WHOLE_NUMBER_WITH_POINT = re.compile(r"^(\d+)\.0$")


def read_records(path: Path, columns: Sequence[str]) -> Records:
    """Each record with its place, and with its fields' names in lower case.

    `columns` are the names that the caller looks for. A CSV's header is the row that has one of them.
    """
    for place_in_file, record in counted(path, _raw_rows(path, columns)):
        place = f"{path}, {place_in_file}"
        if not isinstance(record, dict):
            opening = str(record)[:QUOTED_CHARACTERS]
            raise InputError(f"{place}: expected a record with named fields, found {opening!r}.")
        fields = {field_name(key): value for key, value in record.items()}
        if len(fields) < len(record):
            _check_spelled_once(place, record, columns)
        yield place, fields


def _raw_rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[str, Any]]:
    if suffix(path) in {".csv", ".tsv"}:
        return csv_rows.rows(path, columns)
    if suffix(path) == ".parquet":
        return parquet_rows.rows(path)
    return json_values.values(path)


def _check_spelled_once(place: str, record: dict[str, Any], columns: Sequence[str]) -> None:
    names = [field_name(key) for key in record]
    for column in columns:
        if names.count(column) > 1:
            raise InputError(f"{place}: has the field '{column}' twice, in different spellings.")


def read_id(place: str, record: dict[str, Any]) -> str:
    """A record's id as text: 7, 7.0 and "7" are one id."""
    value = record.get("id")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).strip() if isinstance(value, str | int) else ""
    if not text or SURROGATE.search(text):
        raise InputError(f"{place}: needs an 'id' that is a text or a whole number, not {value!a}.")
    return WHOLE_NUMBER_WITH_POINT.sub(r"\1", text)
