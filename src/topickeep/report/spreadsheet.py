"""A displayed table as CSV, in which a spreadsheet finds numbers and runs nothing."""

import csv
import io
import re

import pandas as pd

from topickeep.io.result_csv import FORMULA

NUMBER = re.compile(r"[-+]?(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?%?")
INTERVAL = re.compile(rf"({NUMBER.pattern}) \[(?:({NUMBER.pattern}), ({NUMBER.pattern})|no interval)\]")


def as_csv(cells: pd.DataFrame) -> str:
    """A column of values with intervals becomes three columns."""
    columns: list[list[str]] = []
    for title, texts in zip(cells.columns, cells.to_numpy().T.tolist(), strict=True):
        columns += _split(title, texts)
    file = io.StringIO()
    csv.writer(file).writerows(map(_safe, row) for row in zip(*columns, strict=True))
    return file.getvalue()


def _split(title: str, texts: list[str]) -> list[list[str]]:
    """One column or three, each with its title first."""
    matches = [INTERVAL.fullmatch(text) for text in texts]
    if not any(matches):
        return [[title, *texts]]
    rows = [match.groups("") if match else (text, "", "") for match, text in zip(matches, texts, strict=True)]
    return list(map(list, zip((title, f"{title} low", f"{title} high"), *rows, strict=True)))


def _safe(text: str) -> str:
    return text.replace(",", "") if NUMBER.fullmatch(text) else FORMULA.sub("'", text)
