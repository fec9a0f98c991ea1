"""Tables as LaTeX floats, sized for a two-column paper such as ACL's."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

import pandas as pd

from topickeep.report.latex.text import breakable, escape, preamble, switches

PACKAGES = ["booktabs", "graphicx"]
NUMBER = re.compile(r"$|–$|[<+−-]?\d[\d\s.,%*–+−\[\]()=-]*(?:(?:no interval|n =)[\d\s,\])]*)?$")
MINUS = re.compile(r"(?<![\d.])-(?=\d)")

# Widths are in ems of 9-point Times.
COLUMN = 24.3
PAGE = 50.5
GAP = 0.67  # between two columns
NARROWEST_TEXT = 7.5  # A column of text wraps to no less than this,
MOST_LINES = 3  # and to about this many lines at most.

Heading = str | tuple[str, str]  # a title, or the title of a group of columns and one of its own


def table(
    cells: pd.DataFrame,
    caption: str,
    label: str = "",
    bold: Collection[tuple[int, int]] = (),
    rules_above: Collection[int] = (),
) -> str:
    """A float, one column wide if the table fits in that, and otherwise as wide as the page.

    The cells, the headings and the caption are plain text. `bold` holds the (row, column) positions of the bold
    cells, and `rules_above` the rows that start a block. Both count from 0. Neighbouring headings of the form
    (group, title) stand under their group's name. Long texts wrap, and a table that is still too wide shrinks.
    """
    texts = cells.astype(object).fillna("").map(str)
    is_numeric = _numeric_columns(texts)
    room = COLUMN if fits_a_column(texts) else PAGE
    environment = "table" if room == COLUMN else "table*"
    wrap_widths = _wrap_widths(texts, room)

    rows = []
    for row, values in enumerate(texts.itertuples(index=False)):
        if row and row in rules_above:
            rows.append(r"\midrule")
        columns = enumerate(zip(values, is_numeric, wrap_widths, strict=True))
        rows.append(_row(_cell(*cell, is_bold=(row, column) in bold) for column, cell in columns))

    alignments = "".join(map(_alignment, is_numeric, wrap_widths))
    lines = [
        r"\centering\small\setlength{\tabcolsep}{3pt}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        r"\begin{tabular}{@{}" + alignments + "@{}}",
        r"\toprule",
        *_header(list(texts.columns), is_numeric),
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}}",
        r"\caption{\protect\sloppy " + breakable(caption) + "}",
    ]
    if label:
        lines.append(r"\label{" + re.sub(r"[^\w:.-]+", "-", label) + "}")
    body = "\n".join(lines)
    whole = [
        *preamble(body, PACKAGES),
        rf"\begin{{{environment}}}[tp]",
        *switches(body),
        body,
        rf"\end{{{environment}}}",
    ]
    return "\n".join(whole) + "\n"


def fits_a_column(texts: pd.DataFrame) -> bool:
    return sum(_widths(texts, wrapped=True)) <= COLUMN + GAP


def _numeric_columns(texts: pd.DataFrame) -> list[bool]:
    """The first column names the rows, even where those names are numbers."""
    return [place > 0 and all(map(NUMBER.match, column)) for place, (_, column) in enumerate(texts.items())]


def _ems(text: str) -> float:
    """About how wide a text is."""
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
    for (heading, column), is_numeric in zip(texts.items(), _numeric_columns(texts), strict=True):
        width = max(map(_ems, column), default=0)
        if wrapped and not is_numeric:
            width = min(width, max(NARROWEST_TEXT, width / MOST_LINES))
        widths.append(GAP + max(width, *map(_ems, _heading_lines(heading))))
    return widths


def _wrap_widths(texts: pd.DataFrame, room: float) -> list[float | None]:
    """The width at which each column wraps, or None. The room to spare is shared by those that want more."""
    whole = _widths(texts, wrapped=False)
    least = _widths(texts, wrapped=True)
    wanted = sum(whole) - sum(least)
    spare = max(room + GAP - sum(least), 0)
    if wanted <= spare:
        return [None] * len(whole)
    return [
        narrow - GAP + (wide - narrow) * spare / wanted if wide > narrow else None
        for wide, narrow in zip(whole, least, strict=True)
    ]


def _alignment(is_numeric: bool, wrap_width: float | None) -> str:
    if wrap_width:
        return f"p{{{wrap_width:.1f}em}}"
    return "r" if is_numeric else "l"


def _cell(text: str, is_numeric: bool, wrap_width: float | None, is_bold: bool) -> str:
    if is_numeric:
        text = MINUS.sub("−", text)
    written = breakable(text) if wrap_width else escape(text)
    if is_numeric and text.endswith("*"):
        written = escape(text[:-1]) + r"\rlap{*}"  # The digits stay in line.
    if is_bold:
        written = r"\textbf{\boldmath " + written + "}" if "$" in written else r"\textbf{" + written + "}"
    return r"\raggedright\hangindent1em " + written if wrap_width and text else written


def _heading_lines(heading: Heading) -> list[str]:
    """A heading has a line for each word, and for each part of a long name. Short words stay with the one before."""
    title = heading[1] if isinstance(heading, tuple) else str(heading)
    parts = re.split(r"(?<=\S{3}) (?=\w)|(?<=\w{4}[_-])(?=\w{3})", title)
    return [line for part in parts for line in re.findall(".{1,14}", part)] or [""]


def _header(headings: Sequence[Heading], is_numeric: Sequence[bool]) -> list[str]:
    titles = _row(map(_stacked, map(_heading_lines, headings), is_numeric))
    groups = [heading[0] if isinstance(heading, tuple) else "" for heading in headings]
    if not any(groups):
        return [titles]

    spans, rules = [], []
    first = 1
    for group, members in groupby(groups):
        count = len(list(members))
        spans.append(rf"\multicolumn{{{count}}}{{c}}{{{escape(group)}}}")
        if group:
            rules.append(rf"\cmidrule(l){{{first}-{first + count - 1}}}")
        first += count
    return [_row(spans), "".join(rules), titles]


def _stacked(lines: list[str], is_numeric: bool) -> str:
    if len(lines) == 1:
        return escape(lines[0])
    side = "r" if is_numeric else "l"
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}" + r"\\".join(map(escape, lines)) + r"\end{tabular}"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
