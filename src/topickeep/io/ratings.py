"""People's ratings of summaries, from a table of system, id and a column for each rating."""

import math
import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from statistics import fmean
from typing import Any

from topickeep.core.errors import InputError, suggest
from topickeep.io.files.rows import read_id, read_records

NOT_RATINGS = {"system", "id", "summary", "rater", "annotator", "assessor", "comment", ""}
NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d\s*$|True$|False$")  # a column without one holds remarks


def read_ratings(
    file: Path, systems: Collection[str] = (), ids: Collection[str] = ()
) -> dict[tuple[str, str], dict[str, float]]:
    """By system and metric, which is rating_<column>, then by id. Several raters' rows are averaged."""
    given: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    records = list(read_records(file, ["system"]))
    numeric = {column for _, record in records for column, cell in record.items() if NUMBER.match(str(cell))}
    for place, record in records:
        label, key = str(record.get("system", "")).strip(), read_id(place, record)
        if systems and label not in systems:
            raise InputError(f"{place}: the study has no system '{label}'. {suggest(label, systems)}")
        if ids and key not in ids:
            raise InputError(f"{place}: the dataset has no cluster '{key}'.")
        for column, cell in record.items():
            if column in numeric - NOT_RATINGS and not math.isnan(value := _number(place, column, cell)):
                given[label, f"rating_{column}"][key].append(value)
    if not given:
        raise InputError(f"{file}: holds no rating. It needs the columns system and id, and one of numbers.")
    return {name: {key: fmean(values) for key, values in own.items()} for name, own in given.items()}


def _number(place: str, column: str, cell: Any) -> float:
    try:
        value = math.nan if cell is None or str(cell).strip().upper() in {"", "NA", "N/A"} else float(cell)
    except (TypeError, ValueError):
        value = math.inf
    if math.isinf(value):
        raise InputError(f"{place}: '{column}' must be a number with a decimal point, or empty, not {cell!r}.")
    return value
