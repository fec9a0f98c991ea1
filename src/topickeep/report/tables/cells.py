"""How values become the texts of a table's cells."""

from typing import NamedTuple

import pandas as pd

SMALLEST_P = 0.001  # A smaller p-value is written as being below this.
NOTABLE_COUNT = 0.01  # A mean gives its own number of clusters if that differs from its neighbours' by this share.
SHARES = "copy_rate", "junk_rate", "input_kept", "no_known_word", "covers_first", "covers_second", "covers_later"


class Shown(NamedTuple):
    """A table whose cells are texts, with its caption."""

    cells: pd.DataFrame
    caption: str


class Column(NamedTuple):
    """How a metric appears in a table."""

    title: str
    form: str  # a format specification, such as ".3f"


def metric_cells(table: pd.DataFrame, columns: dict[str, Column]) -> dict[str, list[str]]:
    """The cells of each column, by its title. A metric that the table lacks gets no column."""
    return {
        column.title: formatted(table[metric], column.form) for metric, column in columns.items() if metric in table
    }


def formatted(values: pd.Series, form: str) -> list[str]:
    return ["" if pd.isna(value) else format(value, form) for value in values]


def rank_range(best: float, worst: float) -> str:
    if pd.isna(best):
        return ""
    return f"{best:.0f}" if best == worst else f"{best:.0f}–{worst:.0f}"


def p_value(p: float) -> str:
    if pd.isna(p):
        return ""
    return f"{p:.3f}" if p >= SMALLEST_P else f"<{SMALLEST_P}"
