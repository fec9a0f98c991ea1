"""CSV and TSV as spreadsheets save them."""

import csv
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from topickeep.errors import InputError
from topickeep.files import field_name, suffix
from topickeep.files.limits import LARGEST_RECORD
from topickeep.files.text import lines_with_ends

HEADER_WITHIN = 20  # lines


def rows(path: Path, columns: Collection[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """The header is the first row with one of `columns`."""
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


def _header(path: Path, columns: Collection[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(_lines(path, 0, HEADER_WITHIN), 1):
        for delimiter in "\t,;|" if suffix(path) == ".tsv" else ",;|\t":
            cells = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
            if any(field_name(cell) in columns for cell in cells):
                ((name, times),) = Counter(field_name(cell) for cell in cells if cell.strip()).most_common(1)
                if times > 1:
                    raise InputError(f"{path}, line {number}: the header has the column '{name}' twice.")
                return number, delimiter, cells
    wanted = next(iter(columns))
    raise InputError(f"{path}: found no header row with a '{wanted}' column in the first {HEADER_WITHIN} lines.")


def _quoted_throughout(lines: Iterator[str]) -> bool:
    try:
        for _ in csv.reader(lines, delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    return True
