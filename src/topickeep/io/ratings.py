"""People's ratings of summaries, from a table of system, id and a column for each rating."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

from topickeep.core.errors import InputError, suggest
from topickeep.io.files.rows import read_id, read_records

NOT_RATINGS = {"system", "id", "summary", "rater", "annotator", "assessor", "comment", ""}
UNRATED = {"", "NA", "N/A"}  # what stands in the cell of a summary that was not rated
NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d\s*$|True$|False$")


def read_ratings(
    file: Path, systems: Collection[str] = (), ids: Collection[str] = ()
) -> dict[tuple[str, str], dict[str, float]]:
    """The ratings by system and metric, and then by cluster id. A column's metric is named rating_<column>.

    The rows of several raters are averaged. If `systems` or `ids` are given, a row about any other is refused.
    """
    records = list(read_records(file, ["system"]))
    rating_columns = _rating_columns(record for _, record in records)
    ratings: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for place, record in records:
        system = str(record.get("system", "")).strip()
        cluster_id = read_id(place, record)
        if systems and system not in systems:
            raise InputError(f"{place}: the study has no system '{system}'. {suggest(system, systems)}")
        if ids and cluster_id not in ids:
            raise InputError(f"{place}: the dataset has no cluster '{cluster_id}'.")
        for column, cell in record.items():
            if column not in rating_columns:
                continue
            rating = _read_rating(place, column, cell)
            if not math.isnan(rating):
                ratings[system, f"rating_{column}"][cluster_id].append(rating)
    if not ratings:
        raise InputError(f"{file}: holds no rating. It needs the columns system and id, and one of numbers.")

    means = {}
    for system_and_metric, by_cluster in ratings.items():
        means[system_and_metric] = {cluster_id: fmean(values) for cluster_id, values in by_cluster.items()}
    return means


def _rating_columns(records: Iterable[dict[str, Any]]) -> set[str]:
    """A column without a single number holds remarks, not ratings."""
    with_numbers = set()
    for record in records:
        for column, cell in record.items():
            if NUMBER.match(str(cell)):
                with_numbers.add(column)
    return with_numbers - NOT_RATINGS


def _read_rating(place: str, column: str, cell: Any) -> float:
    """The cell's number, or NaN if it has no rating."""
    if cell is None or str(cell).strip().upper() in UNRATED:
        return math.nan
    try:
        rating = float(cell)
    except (TypeError, ValueError):
        rating = None
    if rating is None or math.isinf(rating):
        raise InputError(f"{place}: '{column}' must be a number with a decimal point, or empty, not {cell!r}.")
    return rating
