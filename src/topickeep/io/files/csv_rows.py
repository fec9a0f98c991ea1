"""CSV and TSV as spreadsheets save them."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from topickeep.core.errors import InputError
from topickeep.io.files import field_name, suffix
from topickeep.io.files.decoding import lines_with_ends
from topickeep.io.files.limits import LARGEST_RECORD

HEADER_WITHIN = 20  # lines
LONGEST_HEADER = 100_000  # characters
USUAL_COLUMNS = {"id", "summary", "reference", "references"}  # These tell a header from a title.


class Header(NamedTuple):
    """A line that is, or may be, the table's header."""

    line: int  # counted from 1
    delimiter: str
    cells: list[str]

    def names(self) -> Counter[str]:
        """How often each column's name occurs."""
        return Counter(field_name(cell) for cell in self.cells if cell.strip())


def rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row below the header, with its place. The header is the row that has one of `columns`."""
    csv.field_size_limit(LARGEST_RECORD)
    header = _find_header(path, columns)
    width = len(header.cells)
    # Tab-separated files are often written without quoting, so that a text may open with a quotation mark.
    unquoted = header.delimiter == "\t" and not _quoted_throughout(_lines(path, header.line))
    reader = csv.reader(
        _lines(path, header.line),
        delimiter=header.delimiter,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    line = header.line + 1  # where the next row starts
    try:
        for row in reader:
            if _has_text(row[width:]):
                raise InputError(
                    f"{path}, line {line}: has {len(row)} cells, but the header has {width}. "
                    f"Put a text that holds {header.delimiter!r} in double quotes."
                )
            if _has_text(row) and row != header.cells:  # Files that were joined repeat their header.
                padded_row = row + [""] * width
                yield f"line {line}", dict(zip(header.cells, padded_row, strict=False))
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: a quoted cell is not closed properly ({error}).") from error


def _lines(path: Path, start: int, stop: int | None = None) -> Iterator[str]:
    return islice(lines_with_ends(path, newline=""), start, stop)


def _has_text(cells: list[str]) -> bool:
    return any(cell.strip() for cell in cells)


def _find_header(path: Path, columns: Sequence[str]) -> Header:
    """A title may hold a column's name too, so the row that looks most like a header wins. A tie goes to the first."""
    delimiters = "\t,;|" if suffix(path) == ".tsv" else ",;|\t"
    candidates = []
    for number, line in enumerate(_lines(path, 0, HEADER_WITHIN), 1):
        for delimiter in delimiters:
            reader = csv.reader([line[:LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True)
            candidate = Header(number, delimiter, cells=next(reader, []))
            if not candidate.names().keys().isdisjoint(columns):
                candidates.append(candidate)
    if not candidates:
        raise InputError(
            f"{path}: found no header row with a '{columns[0]}' column in the first {HEADER_WITHIN} lines."
        )

    header = max(candidates, key=lambda candidate: _likeness(candidate, columns))
    for name, times in header.names().items():
        if times > 1:
            raise InputError(f"{path}, line {header.line}: the header has the column '{name}' twice.")
    return header


def _likeness(candidate: Header, columns: Sequence[str]) -> tuple[int, int]:
    """A row is more like a header if it has more of the usual columns, and then if it has an earlier of `columns`."""
    names = candidate.names()
    usual_count = len(names.keys() & USUAL_COLUMNS)
    earliest_column = min(index for index, name in enumerate(columns) if name in names)
    return usual_count, -earliest_column


def _quoted_throughout(lines: Iterator[str]) -> bool:
    """Whether every quotation mark in these tab-separated lines follows the rules of CSV."""
    try:
        for _ in csv.reader(lines, delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    return True
