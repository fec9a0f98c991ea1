"""Which of a table's columns say what cluster each row is about."""

import os
import re
from collections.abc import Sequence

from topickeep.core.errors import InputError
from topickeep.core.notes import note
from topickeep.core.records import Listing
from topickeep.io.files.columns import OTHER_ID_NAMES, Record, has_column, pick
from topickeep.io.files.rows import read_id
from topickeep.summarizers.imported.rows import Row, as_numbers, by_number, counted_from_zero

Placed = list[tuple[str, Record]]
# In a batch's results, `id` is the provider's and `custom_id` the user's. lm-eval keeps the dataset's row in `doc`.
ID_NAMES = ("custom_id", "id", "doc.id", *OTHER_ID_NAMES, "ids", "key")
SEPARATOR = re.compile(r"[\W_]")


def with_ids(rows: list[Row], records: Placed, named: list[str] | None, roster: Sequence[Listing]) -> list[Row]:
    """The rows with their clusters' ids. They stay without, to be paired by position, if no column has any."""
    if named == []:
        return rows
    first_record = records[0][1]
    is_lm_eval = named is None and "filtered_resps" in first_record and isinstance(first_record.get("doc_id"), int)
    usual_columns = [name for name in ID_NAMES if has_column([first_record], name)]
    candidates = named or [name for name in usual_columns if not (is_lm_eval and name == "doc_id")]
    known_ids = {listing.id for listing in roster}

    for column in candidates:
        if known_ids.issuperset(_ids_if_readable(records, column)):
            return _by_id(rows, _ids(records, column), column)
    if is_lm_eval and (numbers := as_numbers(_ids(records, "doc_id"))):
        return by_number(rows, numbers, roster, "the column 'doc_id'")
    if "custom_id" in candidates:
        return _by_request(rows, _ids(records, "custom_id"), roster)
    if not named and (other := _column_with_known_ids(records, [*candidates, *first_record], known_ids)):
        return _by_id(rows, _ids(records, other), other)
    if not named and "id" not in candidates:
        return rows

    ids = _ids(records, candidates[0])
    if "0" in ids and (numbers := counted_from_zero(ids, roster)):
        return by_number(rows, numbers, roster, f"the column '{candidates[0]}'")
    return _by_id(rows, ids, candidates[0])


def _ids(records: Placed, column: str) -> list[str]:
    return [read_id(place, record, column) for place, record in records]


def _ids_if_readable(records: Placed, column: str) -> list[str]:
    try:
        return _ids(records, column)
    except InputError:
        return [""]  # No cluster has this id.


def _column_with_known_ids(records: Placed, columns: list[str], known_ids: set[str]) -> str | None:
    """A column of any name that mostly holds the clusters' ids. Numbers do not count, since they agree by chance."""
    telling_ids = {cluster_id for cluster_id in known_ids if not cluster_id.isdecimal()}
    for column in columns if telling_ids else []:
        cells = [pick(record, column) for _, record in records]
        if 2 * len(telling_ids.intersection(cell for cell in cells if isinstance(cell, str))) > len(records):
            return column
    return None


def _by_id(rows: list[Row], ids: list[str], column: str) -> list[Row]:
    note(f"matched by id, in the column '{column}'")
    return [row._replace(id=cluster_id) for row, cluster_id in zip(rows, ids, strict=True)]


def _by_request(rows: list[Row], request_ids: list[str], roster: Sequence[Listing]) -> list[Row]:
    """People name a batch's requests by a prefix and then a cluster's id or its number: task-d17, request-1."""
    prefix = os.path.commonprefix(request_ids)  # noqa: RUF071  # These are no paths.
    ids = _known_after_prefix(request_ids, prefix, roster)
    word_length = len(prefix.rstrip("0123456789"))
    places = _places([text[word_length:] for text in request_ids], roster)
    if places is None:
        return _by_id(rows, ids or request_ids, "custom_id")
    if ids is None:
        return by_number(rows, places, roster, "the column 'custom_id'")
    if as_numbers(ids) and ids != [roster[place].id for place in places]:
        raise InputError(
            f"{rows[0].place}: the number in '{request_ids[0]}' could be a cluster's id or its place in the dataset. "
            "Make each `custom_id` the bare id."
        )
    return _by_id(rows, ids, "custom_id")


def _known_after_prefix(request_ids: list[str], prefix: str, roster: Sequence[Listing]) -> list[str] | None:
    known_ids = {listing.id for listing in roster}
    for separator in SEPARATOR.finditer(prefix):
        ids = [text[separator.end() :] for text in request_ids]
        if known_ids.issuperset(ids):
            return ids
    return None


def _places(endings: list[str], roster: Sequence[Listing]) -> list[int] | None:
    """Failed requests may be in a file of their own. The first or the last number still shows where counting began."""
    if places := counted_from_zero(endings, roster):
        return places
    numbers = as_numbers(endings)
    if numbers and min(numbers) == 0 and max(numbers) < len(roster):
        return numbers
    if numbers and min(numbers) > 0 and max(numbers) == len(roster):
        return [number - 1 for number in numbers]
    return None
