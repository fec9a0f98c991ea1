"""How a table is fitted to a two-column paper such as ACL's. Sizes are estimates, in ems of 9-point Times."""

import math
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import pandas as pd

COLUMN = 24.3
PAGE = 50.5
GAP = 0.67  # between two columns
INDENT = 1  # of a cell's further lines
NARROWEST_TEXT = 7.5  # A column of text wraps to no less than this,
NARROWEST_LONG_TEXT = 10  # or this, if it would take more than three lines.
RAGGEDNESS = 1.25  # Wrapped lines are not full.
MOST_LINES = 50  # A page holds this many beside a heading and a caption.
NUMBER = re.compile(r"|–|[<+−-]?\d(?:[\d\s.,%*–+−\[\]()-]|no interval|n =)*")

Heading = str | tuple[str, str]  # a title, or the title of a group of columns and one of its own


@dataclass(frozen=True)
class Layout:
    room: float
    is_numeric: list[bool]  # by column
    wrap_widths: list[float | None]  # by column; None where the text stays on one line
    lines: list[int]  # by row

    @classmethod
    def of(cls, texts: pd.DataFrame) -> Self:
        """A column wide, unless the table is too wide for that, or wrapping would make it too tall."""
        on_a_page = cls._within(texts, PAGE)
        if not is_narrow(texts):
            return on_a_page
        in_a_column = cls._within(texts, COLUMN)
        return in_a_column if sum(in_a_column.lines) <= max(MOST_LINES, sum(on_a_page.lines)) else on_a_page

    @classmethod
    def _within(cls, texts: pd.DataFrame, room: float) -> Self:
        wrap_widths = _wrap_widths(texts, room)
        lines = [max(map(_line_count, row, wrap_widths)) for row in texts.to_numpy().tolist()]
        return cls(room, _numeric_columns(texts), wrap_widths, lines)

    def parts(self) -> list[range]:
        """The rows of each float, since a float cannot run on to the next page."""
        starts = [0]
        for row in range(1, len(self.lines)):
            if sum(self.lines[starts[-1] : row + 1]) > MOST_LINES:
                starts.append(row)
        return list(map(range, starts, [*starts[1:], len(self.lines)]))


def is_narrow(texts: pd.DataFrame) -> bool:
    """Whether the table is no wider than a column, once its long texts wrap."""
    return sum(_widths(texts, wrapped=True)) <= COLUMN + GAP


def heading_lines(heading: Heading) -> list[str]:
    """A heading has a line for each word, and for each part of a long name. Short words stay with the next."""
    title = heading[1] if isinstance(heading, tuple) else str(heading)
    parts = re.split(r"(?<=\S{3}) (?=\w)|(?<=\w{4}[_-])(?=\w{3})", title)
    return [line for part in parts for line in re.findall(".{1,14}", part)] or [""]


def _columns(texts: pd.DataFrame) -> list[list[str]]:
    """Lists are many times quicker to go through than a DataFrame's columns."""
    return list(texts.to_numpy().T.tolist())


def _numeric_columns(texts: pd.DataFrame) -> list[bool]:
    """The first column names the rows, even where those names are numbers."""
    return [place > 0 and all(map(NUMBER.fullmatch, column)) for place, column in enumerate(_columns(texts))]


@lru_cache(maxsize=4096)  # The same names are measured for every table and every trial of its columns.
def _ems(text: str) -> float:
    return sum(map(_character_ems, text))


def _character_ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    if character in " .,:;[]()-ijlftrI":
        return 0.29
    return 0.72 if character.isupper() or character in "mw%" else 0.5


def _widths(texts: pd.DataFrame, wrapped: bool) -> list[float]:
    """Each column's width with its gap. If `wrapped`, the columns of text are as narrow as they may get."""
    widths = []
    for heading, column, is_numeric in zip(texts.columns, _columns(texts), _numeric_columns(texts), strict=True):
        width = max(map(_ems, column), default=0)
        if wrapped and not is_numeric:
            width = min(width, NARROWEST_TEXT if width < 3 * NARROWEST_TEXT else NARROWEST_LONG_TEXT)
        widths.append(GAP + max(width, *map(_ems, heading_lines(heading))))
    return widths


def _wrap_widths(texts: pd.DataFrame, room: float) -> list[float | None]:
    """The room to spare is shared equally, and what a column does not need goes to the others."""
    whole = _widths(texts, wrapped=False)
    least = _widths(texts, wrapped=True)
    wanted = [wide - narrow for wide, narrow in zip(whole, least, strict=True)]
    spare = max(room + GAP - sum(least), 0)
    wrap_widths: list[float | None] = [None] * len(whole)
    for served, column in enumerate(sorted(range(len(whole)), key=wanted.__getitem__)):
        share = min(wanted[column], spare / (len(whole) - served))
        spare -= share
        if share < wanted[column]:
            wrap_widths[column] = least[column] + share - GAP
    return wrap_widths


def _line_count(text: str, wrap_width: float | None) -> int:
    if wrap_width is None or _ems(text) <= wrap_width:
        return 1
    return math.ceil(RAGGEDNESS * _ems(text) / (wrap_width - INDENT))
