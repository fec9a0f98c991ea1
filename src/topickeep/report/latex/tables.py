"""Tables as LaTeX floats."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

import pandas as pd

from topickeep.report.latex.layout import COLUMN, INDENT, Heading, Layout, heading_lines
from topickeep.report.latex.text import breakable, escape, preamble, switches

PACKAGES = ["booktabs", "graphicx"]
MINUS = re.compile(r"(?<![\d.])-(?=\d)")
# LaTeX's own command for this would break the row's end.
RAGGED = rf"\rightskip0pt plus1fil\hangindent{INDENT}em "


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
    One that is too long for a page continues in further floats.
    """
    by_row = [["" if pd.isna(cell) else str(cell) for cell in row] for row in cells.to_numpy(dtype=object)]
    texts = pd.DataFrame(by_row, columns=cells.columns, dtype=object)
    layout = Layout.of(texts)
    rows = []
    for row, values in enumerate(by_row):
        columns = enumerate(zip(values, layout.is_numeric, layout.wrap_widths, strict=True))
        rows.append(_row(_cell(*cell, is_bold=(row, column) in bold) for column, cell in columns))

    ending = [r"\caption{\protect\sloppy " + breakable(caption) + "}"]
    if label:
        ending.append(r"\label{" + re.sub(r"[^\w:.-]+", "-", label) + "}")
    floats = []
    for part in layout.parts():
        ruled = [rf"\midrule {rows[row]}" if row in rules_above and row > part.start else rows[row] for row in part]
        floats.append(_float(list(texts.columns), ruled, layout, ending))
        ending = [r"\addtocounter{table}{-1}\caption[]{Continued.}"]
    body = "".join(floats)
    return "\n".join([*preamble(body, PACKAGES), body])


def _float(headings: list[Heading], rows: list[str], layout: Layout, ending: list[str]) -> str:
    environment = "table" if layout.room == COLUMN else "table*"
    alignments = "".join(map(_alignment, layout.is_numeric, layout.wrap_widths))
    lines = [
        r"\centering\small\setlength{\tabcolsep}{3pt}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        r"\begin{tabular}{@{}" + alignments + "@{}}",
        r"\toprule",
        *_header(headings, layout.is_numeric),
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}}",
        *ending,
    ]
    body = "\n".join(lines)
    return "\n".join([rf"\begin{{{environment}}}[tp]", *switches(body), body, rf"\end{{{environment}}}", ""])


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
    return RAGGED + written if wrap_width and text else written


def _header(headings: Sequence[Heading], is_numeric: Sequence[bool]) -> list[str]:
    titles = _row(map(_stacked, map(heading_lines, headings), is_numeric))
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
