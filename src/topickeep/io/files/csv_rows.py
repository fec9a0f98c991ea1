"""CSV and TSV as spreadsheets save them."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.io.files import field_name, suffix
from topickeep.io.files.decoding import lines_with_ends
from topickeep.io.files.limits import LARGEST_RECORD

HEADER_WITHIN = 20  # lines
COMPANIONS = {"id", "summary", "reference", "references"}


def rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """The header is the row with one of `columns`."""
    csv.field_size_limit(LARGEST_RECORD)
    skipped, delimiter, header = _header(path, columns)
    # Tab-separated files are often written without quoting, so that a text may open with a quotation mark.
    unquoted = delimiter == "\t" and not _quoted_throughout(_lines(path, skipped))
    quoting = csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL
    reader = csv.reader(_lines(path, skipped), delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)  # type: ignore[arg-type]
    line = skipped + 1
    try:
        for row in reader:
            if any(cell.strip() for cell in row[len(header) :]):
                raise InputError(
                    f"{path}, line {line}: has {len(row)} cells, but the header has {len(header)}. "
                    f"Put a text that holds {delimiter!r} in double quotes."
                )
            if any(cell.strip() for cell in row) and row != header:
                yield f"line {line}", dict(zip(header, row + [""] * len(header), strict=False))
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: a quoted cell is not closed properly ({error}).") from error


def _lines(path: Path, start: int, stop: int | None = None) -> Iterator[str]:
    return islice(lines_with_ends(path, ""), start, stop)


def _header(path: Path, columns: Sequence[str]) -> tuple[int, str, list[str]]:
    """A title may hold a column's name too, so the row that looks most like a header wins, and then the first."""
    found = []
    for number, line in enumerate(_lines(path, 0, HEADER_WITHIN), 1):
        for delimiter in "\t,;|" if suffix(path) == ".tsv" else ",;|\t":
            cells = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
            names = Counter(field_name(cell) for cell in cells if cell.strip())
            if places := [place for place, name in enumerate(columns) if name in names]:
                found.append(((len(names.keys() & COMPANIONS), -places[0]), number, delimiter, cells, names))
    if not found:
        raise InputError(
            f"{path}: found no header row with a '{columns[0]}' column in the first {HEADER_WITHIN} lines."
        )
    _, number, delimiter, cells, names = max(found, key=lambda row: row[0])
    if twice := [name for name, times in names.items() if times > 1]:
        raise InputError(f"{path}, line {number}: the header has the column '{twice[0]}' twice.")
    return number, delimiter, cells


def _quoted_throughout(lines: Iterator[str]) -> bool:
    try:
        for _ in csv.reader(lines, delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    return True
