"""CSV and TSV as spreadsheets save them."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, tee
from pathlib import Path
from typing import NamedTuple

from topickeep.core.errors import InputError
from topickeep.io.files import field_name, suffix
from topickeep.io.files.decoding import lines_with_ends
from topickeep.io.files.limits import LARGEST_RECORD

HEADER_WITHIN = 20  # rows
LONGEST_HEADER = 100_000  # characters
DELIMITERS = ",;|\t"
USUAL_COLUMNS = {"id", "summary", "reference", "references"}  # These tell a header from a title.


class Header(NamedTuple):
    """The row that names a table's columns."""

    line: int  # where it ends, counted from 1
    delimiter: str
    cells: list[str]


def rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row below the header, with its place. The header is the row that has one of `columns`, or the first."""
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
                    f"{path}, line {line}: has {len(row)} cells, but the header on line {header.line} has {width}. "
                    f"Put a text that holds {header.delimiter!r} in double quotes."
                )
            is_empty_cell = width == 1 and row == [""]  # With one column, "" is a record that holds no text.
            is_header = row == header.cells  # Files that were joined repeat their header.
            if (_has_text(row) or is_empty_cell) and not is_header:
                padded_row = row + [""] * width
                yield f"line {line}", dict(zip(header.cells, padded_row, strict=False))
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: a quoted cell is not closed properly ({error}).") from error


def _lines(path: Path, start: int) -> Iterator[str]:
    return islice(lines_with_ends(path, newline=""), start, None)


def _has_text(cells: list[str]) -> bool:
    return any(cell.strip() for cell in cells)


def _find_header(path: Path, columns: Sequence[str]) -> Header:
    searched_lines, lines = tee(_lines(path, 0))
    start, stop = _header_span(searched_lines, columns)
    header_text = "".join(islice(lines, start, stop))[:LONGEST_HEADER]
    if stop - start > 1 and header_text.count('"') % 2:
        raise InputError(f"{path}, line {start + 1}: a quotation mark is not closed.")
    delimiter = _delimiter(header_text, columns) or ("\t" if suffix(path) == ".tsv" else ",")
    header = Header(stop, delimiter, _cells(header_text, delimiter))
    names = Counter(field_name(cell) for cell in header.cells if cell.strip())
    for name, times in names.items():
        if times > 1:
            raise InputError(f"{path}, line {header.line}: the header has the column '{name}' twice.")
    return header


def _cells(row_text: str, delimiter: str) -> list[str]:
    lines = io.StringIO(row_text, newline="")
    return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [])


def _delimiter(header_text: str, columns: Sequence[str]) -> str | None:
    """The delimiter that sets one of `columns` apart, or else the sniffed one. A lone column has none.

    Only the header is looked at, since prose is full of commas and semicolons.
    """
    fitting = [delimiter for delimiter in DELIMITERS if _likeness(_cells(header_text, delimiter), columns)]
    if len(fitting) == 1:
        return fitting[0]

    import clevercsv

    dialect = clevercsv.Detector().detect(header_text, delimiters=fitting or list(DELIMITERS))
    return dialect.delimiter if dialect else None


def _header_span(lines: Iterator[str], columns: Sequence[str]) -> tuple[int, int]:
    """The lines of the row that looks most like a header, as a title may hold a column's name too.

    A tie goes to the first row.
    """
    # The delimiter is not known yet, so each of them ends a cell.
    reader = csv.reader(map(_with_commas, lines), skipinitialspace=True)
    likeness_by_span = {}
    start = 0
    with suppress(csv.Error):  # Reading the rows meets the same fault, and reports it with its line.
        for row in islice(reader, HEADER_WITHIN):
            if _has_text(row):
                likeness_by_span[start, reader.line_num] = _likeness(row, columns)
            start = reader.line_num
    return max(likeness_by_span, key=likeness_by_span.__getitem__, default=(0, 0))


def _with_commas(line: str) -> str:
    for delimiter in DELIMITERS:
        line = line.replace(delimiter, ",")
    return line


def _likeness(row: list[str], columns: Sequence[str]) -> tuple[int, ...]:
    """A row is more like a header if it has more of the usual columns, and then if it has an earlier of `columns`."""
    names = set(map(field_name, row))
    if names.isdisjoint(columns):
        return ()
    usual_count = len(names & USUAL_COLUMNS)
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
