"""Summaries in a table, in a JSON list, or in a JSON object by id."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from topickeep.core.errors import InputError
from topickeep.core.notes import note
from topickeep.core.plugins import Options
from topickeep.core.workload import Workload
from topickeep.io.files import field_name
from topickeep.io.files.columns import MISSING, Record, check_present, pick
from topickeep.io.files.rows import as_record, read_values
from topickeep.io.files.text_lists import as_texts, joined
from topickeep.summarizers.imported.column_choice import NESTED_NAMES, USUAL_NAMES, spread_sample, summary_column
from topickeep.summarizers.imported.matching import with_ids
from topickeep.summarizers.imported.rows import Row
from topickeep.summarizers.imported.shapes import Values, one_for_each_summary

# Alternatives overlap this much. Sentences of one summary seldom do, and texts of several sentences are rarely parts.
ALTERNATIVE_SENTENCES_FROM = 0.6
ALTERNATIVE_TEXTS_FROM = 0.23


class Columns(Options):
    """None leaves the choice to the usual names."""

    id: list[str] | None = Field(None, max_length=1)  # An empty list says to match by position.
    summary: str | None = None


def table_values(path: Path, columns: Columns) -> Values:
    return list(read_values(path, _header_names(columns)))


def rows_from_table(path: Path, values: Values, columns: Columns, work: Workload) -> list[Row]:
    header_names = _header_names(columns)
    records = [
        (place, as_record(place, fields, header_names))
        for place, fields in one_for_each_summary(path, values, work.roster)
    ]
    if not records:
        return []
    sample = spread_sample([record for _, record in records])
    named_columns = [*(columns.id or []), *filter(None, [columns.summary])]
    check_present(str(path), [record for _, record in records], named_columns)
    column = columns.summary or summary_column(records[0][0], sample, work.clusters)
    note(f"summaries: the column '{column}'")
    rows = [Row(place, None, _summary(place, record, column)) for place, record in records]
    _check_one_summary_each(path, column, sample)
    return with_ids(rows, records, columns.id, work.roster)


def _header_names(columns: Columns) -> Sequence[str]:
    return [field_name(columns.summary)] if columns.summary else USUAL_NAMES


def _summary(place: str, record: Record, column: str) -> str | None:
    value = pick(record, column)
    if value is not MISSING:
        return joined(as_texts(place, column, value))
    if column in NESTED_NAMES or "custom_id" in record:  # a request that failed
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
