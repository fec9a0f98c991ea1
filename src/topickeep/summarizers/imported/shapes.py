"""A JSON file's values as one record for each summary, however a script has arranged them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from topickeep.core.records import Listing
from topickeep.io.files import field_name
from topickeep.io.files.text_lists import is_prose
from topickeep.summarizers.imported.column_choice import has_system_name
from topickeep.summarizers.imported.rows import possible_orders

Values = list[tuple[str, Any]]  # each with its place


def one_for_each_summary(path: Path, values: Values, roster: Sequence[Listing]) -> list[tuple[str, dict[str, Any]]]:
    known_ids = {listing.id for listing in roster}
    if len(values) == 1 and isinstance(values[0][1], dict):
        values = _unpacked(path, *values[0], known_ids)
    elif all(isinstance(value, str) for _, value in values):
        values = _regrouped(path, values, roster)
    records = [(place, _named(value)) for place, value in values]
    if all(len(record) == 1 and is_id_and_text(record.get("summary"), known_ids) for _, record in records):
        return [(place, dict(zip(("id", "summary"), record["summary"], strict=True))) for place, record in records]
    return records


def is_id_and_text(value: Any, known_ids: set[str]) -> bool:
    return isinstance(value, list) and len(value) == 2 and str(value[0]) in known_ids


def _named(value: Any) -> dict[str, Any]:
    return {str(key): cell for key, cell in value.items()} if isinstance(value, dict) else {"summary": value}


def _unpacked(path: Path, place: str, whole: dict[str, Any], known_ids: set[str]) -> Values:
    """A file of one object may hold a summary for each id, or the cells of each column."""
    whole = _named(whole)
    if _is_by_id(whole, known_ids):
        return [(f"{path}, key '{key}'", _with_key(_named(value), key)) for key, value in whole.items()]
    if len(known_ids) == 1 or "custom_id" in whole or isinstance(whole.get("id"), str):
        return [(place, whole)]
    columns = _columns_by_row(whole) or {
        name: cells for name, cells in whole.items() if isinstance(cells, list) and len(cells) > 1
    }
    if len({len(cells) for cells in columns.values()}) != 1:
        return [(place, whole)]
    rows = []
    for number, cells in enumerate(zip(*columns.values(), strict=True), 1):
        is_record = len(cells) == 1 and isinstance(cells[0], dict)
        rows.append((f"{path}, record {number}", cells[0] if is_record else dict(zip(columns, cells, strict=True))))
    return rows


def _with_key(record: dict[str, Any], key: str) -> dict[str, Any]:
    """A record's own id comes first, since the key may only number the rows."""
    return record | {"key" if "id" in record else "id": key}


def _is_by_id(whole: dict[str, Any], known_ids: set[str]) -> bool:
    """Without a corpus, keys are taken for ids if none is the name of a column of summaries."""
    if whole and all(map(str.isdecimal, whole)):
        return True
    if known_ids:
        return not known_ids.isdisjoint(whole)
    names_a_column = any(has_system_name(field_name(key)) for key in whole)
    return len(whole) > 1 and not names_a_column and all(map(is_prose, whole.values()))


def _columns_by_row(whole: dict[str, Any]) -> dict[str, list[Any]]:
    """`DataFrame.to_json` writes each column as an object by row. The rows' keys may be ids."""
    if not whole or not all(isinstance(cells, dict) for cells in whole.values()):
        return {}
    keys, *others = [list(cells) for cells in whole.values()]
    if any(other_keys != keys for other_keys in others):
        return {}
    return {"key": keys} | {name: list(cells.values()) for name, cells in whole.items()}


def _regrouped(path: Path, texts: Values, roster: Sequence[Listing]) -> Values:
    """A list on each line holds a batch of summaries or, if there is one for each cluster, a summary's sentences."""
    lists: list[list[str]] = []
    for place, text in texts:
        if place.endswith(", record 1") or not lists:
            lists.append([])
        lists[-1].append(text)
    cluster_counts = set(map(len, possible_orders(roster)))
    if len(lists) not in cluster_counts or len(texts) in cluster_counts:
        return texts
    return [(f"{path}, list {number}", sentences) for number, sentences in enumerate(lists, 1)]
