"""Text and tables as LaTeX. The tables need the booktabs and graphicx packages."""

from collections.abc import Iterable

import pandas as pd

NUMBER_OPENINGS = "<-+0123456789"
SPECIAL = {
    "#": r"\#",
    "$": r"\$",
    "%": r"\%",
    "&": r"\&",
    "_": r"\_",
    "{": r"\{",
    "}": r"\}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # After a line break, a bare bracket would open an optional argument.
    "]": "{]}",
    "*": "{*}",
    "–": "--",
    "±": r"$\pm$",
    "†": r"$^\dagger$",
    "α": r"$\alpha$",
    "η": r"$\eta$",
    "‖": r"$\|$",
    "\n": " ",
}


def escape(text: str) -> str:
    """The text written so that LaTeX prints it and runs none of it."""
    return text.translate(str.maketrans(SPECIAL))


def table(cells: pd.DataFrame, caption: str) -> str:
    """A floating table, which shrinks to the page's width if it is wider."""
    lines = [
        r"\begin{table*}",
        r"\centering\small",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        r"\begin{tabular}{" + _alignments(cells) + "}",
        r"\toprule",
        _row(cells.columns),
        r"\midrule",
        *(_row(row) for row in cells.itertuples(index=False)),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\caption{" + escape(caption) + "}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _alignments(cells: pd.DataFrame) -> str:
    """A letter for each column. A column of numbers is aligned to the right, and any other to the left."""
    numeric_columns = cells.astype(str).map(_is_number_or_empty).all()
    return "".join("r" if is_numeric else "l" for is_numeric in numeric_columns)


def _is_number_or_empty(cell: str) -> bool:
    return not cell or cell[0] in NUMBER_OPENINGS


def _row(cells: Iterable[object]) -> str:
    return " & ".join(escape(str(cell)) for cell in cells) + r" \\"
