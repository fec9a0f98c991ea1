"""Result tables as CSV."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

TEXT_COLUMNS = (
    *("id", "system", "other", "without", "dataset", "slice", "group"),
    *("label", "word", "source_word", "summary_word", "opening", "title"),
)
FORMULA = re.compile(r"^(?='*[=+\-@\t\r])")


def write_csv(path: Path, rows: Sequence[Any] | pd.DataFrame, columns: Sequence[str] | None = None) -> None:
    """A text that a spreadsheet would run as a formula gets a leading apostrophe."""
    table = pd.DataFrame(rows, columns=columns).map(_escaped)
    table.to_csv(path, index=False, float_format="%.8g", lineterminator="\n")


def read_csv(path: Path) -> pd.DataFrame:
    """The table as it was written: 007, NA and null stay text."""
    converters = dict.fromkeys(TEXT_COLUMNS, _unescaped)
    return pd.read_csv(path, converters=converters, keep_default_na=False, na_values=[""])


def read_tables(paths: Iterable[Path]) -> dict[str, pd.DataFrame]:
    """Each table, by its file's stem."""
    return {path.stem: read_csv(path) for path in paths}


def _escaped(cell: object) -> object:
    return FORMULA.sub("'", cell) if isinstance(cell, str) else cell


def _unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
