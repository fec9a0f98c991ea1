"""People's ratings of summaries, from a table of system, id and a column for each rating."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from topickeep.core.errors import InputError, suggest
from topickeep.core.progress import log
from topickeep.io.files import field_name
from topickeep.io.files.rows import QUOTED_CHARACTERS, read_id, read_records

SYSTEM_COLUMNS = ["system", "model", "system_id", "model_id", "system_name", "model_name"]
ID_COLUMNS = ["id", "doc_id", "document_id", "cluster_id"]
# `rater_1` is not among these: it holds the first rater's ratings.
NOT_A_RATING = re.compile(
    r"""
      |unnamed:.*|__index_level_\d+__|level_\d+|\#|no\.?|nr|index|(row|item)(_?(index|number|no))?|idx
    | (.*[_.-])?(id|ids|idx|uid|uuid)
    | (hit|hittype|assignment|doc|document|user|task|item|response|summary)id
    | (rater|annotator|assessor|worker|judge|coder|evaluator|reviewer|participant|user|system|model)
      (_?(id|name|number|no|index))?
    | (.*[_.-])?(time_?stamp|date|datetime|time|duration|seconds)|.*(ed_at|timeinseconds)|time_(spent|taken).*
    | (accept|submit|creation|start|end)(time|date)|(lifetime|last\d+days)approvalrate|maxassignments
    | summary|documents?|references?|comments?|remarks?|notes?|batch|split|fold|seed
    """,
    re.VERBOSE,
)
UNRATED = {"", "NA", "N/A", "NAN", "NONE", "NULL", "#N/A"}  # what stands in the cell of a summary that was not rated
TRUTH_VALUES = {"TRUE": 1.0, "FALSE": 0.0}
NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*+(E[-+]?\d++)?\s*+(%|/\s*+\d[\d.,]*+)?|TRUE|FALSE")
# "4 stars", "3-4", "[4, 5]" and "Good (4)" are meant as ratings, though none is a number.
GRADE = re.compile(r"[\[(<>~]?\s*+[-+−]?\d++\b.{0,60}|\D{1,40}\(\d++\)", re.DOTALL)
DATE_OR_TIME = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}|\d\d?:\d\d")


class RatedRow(NamedTuple):
    """A row of the table, with the system and the cluster that it is about."""

    place: str
    system: str
    cluster_id: str
    record: dict[str, Any]


def rated_rows(file: Path) -> Iterator[RatedRow]:
    """The table's rows, under whichever of the usual names it has the system and the id."""
    for place, record in read_records(file, SYSTEM_COLUMNS):
        system = str(_key_cell(place, record, SYSTEM_COLUMNS)).strip()
        cluster_id = read_id(place, {"id": _key_cell(place, record, ID_COLUMNS)})
        if isinstance(record.get("ratings"), dict):  # JSON may keep them together in one field.
            nested_ratings = record.pop("ratings")
            record |= {field_name(name): cell for name, cell in nested_ratings.items()}
        yield RatedRow(place, system, cluster_id, record)


def _key_cell(place: str, record: dict[str, Any], names: list[str]) -> Any:
    """The cell under the first of these names or, failing that, under the only other one that the record has."""
    own_name = names[0]
    present = [name for name in names if name in record]
    if not present:
        raise InputError(f"{place}: has no '{own_name}' column, only {_listed(record)}.")
    if own_name not in present and len(present) > 1:
        raise InputError(f"{place}: each of {_listed(present)} could be meant. Rename the right one '{own_name}'.")
    return record[present[0]]


def read_ratings(
    file: Path, systems: Collection[str] = (), ids: Collection[str] = ()
) -> dict[tuple[str, str], dict[str, float]]:
    """The ratings by system and metric, and then by cluster id. A column's metric is named rating_<column>.

    The rows of several raters are averaged. If `systems` or `ids` are given, a row about any other is refused.
    """
    rows = list(rated_rows(file))
    rating_columns = _rating_columns(file, rows)
    ratings: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    notations: dict[str, str] = {}  # by column
    for place, system, cluster_id, record in rows:
        if systems and system not in systems:
            raise InputError(f"{place}: the study has no system '{system}'. {suggest(system, systems)}")
        if ids and cluster_id not in ids:
            raise InputError(f"{place}: the dataset has no cluster '{cluster_id}'.")
        for column in rating_columns:
            cell = record.get(column)
            if _spelling(cell) in UNRATED:
                continue
            rating, notation = _read_rating(place, column, cell)
            # Beside 4/5, a plain 4 may be on either scale.
            if notations.setdefault(column, notation) != notation:
                raise InputError(f"{place}: '{column}' has {cell!r} among {notations[column]}. Write them all alike.")
            ratings[system, f"rating_{column}"][cluster_id].append(rating)

    means = {}
    for system_and_metric, by_cluster in ratings.items():
        means[system_and_metric] = {cluster_id: fmean(values) for cluster_id, values in by_cluster.items()}
    return means


def _rating_columns(file: Path, rows: list[RatedRow]) -> list[str]:
    """The columns that hold ratings. The user is told which those are, and which are not."""
    columns = dict.fromkeys(column for row in rows for column in row.record)
    candidates = [column for column in columns if not NOT_A_RATING.fullmatch(column)]
    rating_columns = [column for column in candidates if _holds_ratings(column, rows)]
    without_numbers = [column for column in candidates if column not in rating_columns]
    advice = f"These have no numbers: {_listed(without_numbers)}. If one is a rating, write it in numbers."
    if not rating_columns:
        cause = advice if without_numbers else "It needs the columns system and id, and one of numbers."
        raise InputError(f"{file}: holds no rating. {cause}")

    other_columns = [column for column in columns if column not in rating_columns]
    log.info(f"{file}: read as ratings: {_listed(rating_columns)}. Not ratings: {_listed(other_columns)}.")
    if without_numbers:
        log.warning(f"{file}: some columns are left out. {advice}")
    return rating_columns


def _holds_ratings(column: str, rows: list[RatedRow]) -> bool:
    """One number is enough, so that a column with a slip in it is refused and not dropped."""
    cells = {_spelling(row.record.get(column)) for row in rows} - UNRATED
    undated_cells = [cell for cell in cells if not DATE_OR_TIME.match(cell)]
    if not undated_cells:
        return False
    return any(map(NUMBER.fullmatch, undated_cells)) or all(map(GRADE.fullmatch, undated_cells))


def _read_rating(place: str, column: str, cell: Any) -> tuple[float, str]:
    """The cell's number, and the notation that it is in. Both 80% and 4/5 are 0.8."""
    text = _spelling(cell).replace("−", "-")
    if text in TRUTH_VALUES:
        return TRUTH_VALUES[text], "plain numbers"
    if text.endswith("%"):
        numerator, denominator, notation = text.removesuffix("%"), "100", "percentages"
    elif "/" in text:
        numerator, _, denominator = text.partition("/")
        notation = "fractions"
    else:
        numerator, denominator, notation = text, "1", "plain numbers"
    try:
        rating = float(numerator) / float(denominator)
    except (ValueError, ZeroDivisionError):
        rating = math.nan
    if not math.isfinite(rating):
        opening = str(cell)[:QUOTED_CHARACTERS]
        raise InputError(
            f"{place}: '{column}' must be a number with a decimal point, a percentage, a fraction or empty, "
            f"not {opening!r}. If the column is no rating, remove it."
        )
    return rating, notation


def _spelling(cell: Any) -> str:
    return str(cell).strip().upper()


def _listed(columns: Collection[str]) -> str:
    return ", ".join(f"'{column}'" for column in columns)
