"""Summaries in a table, in a JSON list, or in a JSON object by id."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from topickeep.core.errors import InputError
from topickeep.core.notes import note
from topickeep.core.plugins import Options
from topickeep.core.workload import Workload
from topickeep.io.files import field_name
from topickeep.io.files.columns import MISSING, OTHER_ID_NAMES, Record, check_present, has_column, pick
from topickeep.io.files.rows import as_record, read_id, read_values
from topickeep.io.files.text_lists import as_texts, joined
from topickeep.summarizers.imported.column_choice import NESTED_NAMES, USUAL_NAMES, summary_column
from topickeep.summarizers.imported.rows import Row, by_number, counted_from_zero

Placed = list[tuple[str, Record]]
SAMPLE = 200  # records, spread over the file
# In a batch's results, `id` is the provider's and `custom_id` the user's. lm-eval keeps the dataset's row in `doc`.
ID_NAMES = ("custom_id", "id", "doc.id", *OTHER_ID_NAMES, "key")
# Alternatives overlap this much. Sentences of one summary seldom do, and texts of several sentences are rarely parts.
ALTERNATIVE_SENTENCES_FROM = 0.6
ALTERNATIVE_TEXTS_FROM = 0.23


class Columns(Options):
    """None leaves the choice to the usual names."""

    id: list[str] | None = Field(None, max_length=1)  # An empty list says to match by position.
    summary: str | None = None


def rows_from_table(path: Path, columns: Columns, work: Workload) -> list[Row]:
    records = _read(path, columns, known_ids={listing.id for listing in work.roster})
    if not records:
        return []
    sample = [record for _, record in records[:: 1 + len(records) // SAMPLE]]
    named_columns = [*(columns.id or []), *filter(None, [columns.summary])]
    check_present(str(path), [record for _, record in records], named_columns)
    column = columns.summary or summary_column(records[0][0], sample, work.clusters)
    note(f"summaries: the column '{column}'")
    _check_one_summary_each(path, column, sample)
    rows = [Row(place, None, _summary(place, record, column)) for place, record in records]
    return _with_ids(rows, records, columns, work)


def _read(path: Path, columns: Columns, known_ids: set[str]) -> Placed:
    header_names = [field_name(columns.summary)] if columns.summary else USUAL_NAMES
    values = list(read_values(path, header_names))
    if len(values) == 1 and isinstance(values[0][1], dict):
        values = _unpacked(*values[0], known_ids, str(path))
    return [(place, as_record(place, _named(value), header_names)) for place, value in values]


def _named(value: Any) -> Any:
    return value if isinstance(value, dict) else {"summary": value}


def _unpacked(place: str, whole: dict[str, Any], known_ids: set[str], path: str) -> list[tuple[str, Any]]:
    """A file of one object may hold a summary for each id, or a list for each column."""
    if not known_ids.isdisjoint(whole):
        return [(f"{path}, key '{key}'", _named(value) | {"id": key}) for key, value in whole.items()]
    lists = {name: value for name, value in whole.items() if isinstance(value, list) and len(value) > 1}
    if len(known_ids) == 1 or len({len(items) for items in lists.values()}) != 1 or isinstance(whole.get("id"), str):
        return [(place, whole)]
    rows = []
    for number, cells in enumerate(zip(*lists.values(), strict=True), 1):
        is_record = len(cells) == 1 and isinstance(cells[0], dict)
        rows.append((f"{path}, record {number}", cells[0] if is_record else dict(zip(lists, cells, strict=True))))
    return rows


def _summary(place: str, record: Record, column: str) -> str | None:
    value = pick(record, column)
    if value is not MISSING:
        return joined(as_texts(place, column, value))
    if column in NESTED_NAMES:
        return None
    raise InputError(f"{place}: needs a '{column}' that is a text. Its fields: {', '.join(map(repr, record))}.")


def _check_one_summary_each(path: Path, column: str, sample: Sequence[Record]) -> None:
    """A list is read as one summary's sentences, so it must not hold a decoder's several tries."""
    from topickeep.text.lists import are_single_sentences, overlap

    cells = [as_texts(str(path), column, pick(record, column)) for record in sample]
    lists = [texts for texts in cells if len(texts) > 1]
    if not lists:
        return
    threshold = ALTERNATIVE_SENTENCES_FROM if are_single_sentences(lists) else ALTERNATIVE_TEXTS_FROM
    if overlap(lists) >= threshold:
        advice = f"For the first, set `columns: {{summary: {column}.0}}` or --columns summary={column}.0."
        raise InputError(f"{path}: '{column}' seems to list several summaries for each cluster. {advice}")
    note(f"a list in '{column}': the sentences of one summary")


def _with_ids(rows: list[Row], records: Placed, columns: Columns, work: Workload) -> list[Row]:
    """The rows with their clusters' ids. They stay without, to be paired by position, if no column has any."""
    first_record = records[0][1]
    known_ids = {listing.id for listing in work.roster}
    candidates = [name for name in ID_NAMES if has_column([first_record], name)] if columns.id is None else columns.id

    is_lm_eval = "filtered_resps" in first_record and columns.id is None
    for column in candidates:
        is_row_number = is_lm_eval and column == "doc_id"
        ids = [str(pick(record, column)).strip() for _, record in records]
        if not is_row_number and known_ids.issuperset(ids):
            return _by_id(rows, records, column)
    if is_lm_eval and all(isinstance(record.get("doc_id"), int) for _, record in records):
        return by_number(rows, [record["doc_id"] for _, record in records], work.roster, "the column 'doc_id'")

    if not candidates or (columns.id is None and candidates[0] not in {"custom_id", "id"}):
        return rows
    column = candidates[0]
    ids = [read_id(place, record, column) for place, record in records]
    are_places = column == "custom_id" or ("0" in ids and all(map(str.isdecimal, ids)))
    if are_places and not known_ids.issuperset(ids) and (numbers := counted_from_zero(ids, work.roster)):
        return by_number(rows, numbers, work.roster, f"the column '{column}'")
    return _by_id(rows, records, column)


def _by_id(rows: list[Row], records: Placed, column: str) -> list[Row]:
    note(f"matched by id, in the column '{column}'")
    return [row._replace(id=read_id(place, record, column)) for row, (place, record) in zip(rows, records, strict=True)]
