"""A table's columns by name. A nested field is named by its path, as in `choices.0.message.content`."""

from collections.abc import Iterable, Sequence
from typing import Any

from topickeep.core.errors import InputError
from topickeep.core.notes import quoted
from topickeep.io.files import field_name

Record = dict[str, Any]
MISSING = object()
MOST_LISTED = 20  # columns in a message

# What else a column of ids is usually called.
OTHER_ID_NAMES = (
    *("cluster_id", "doc_id", "document_id", "article_id", "paper_id"),
    *("example_id", "instance_id", "sample_id", "row_id", "uid", "guid"),
)
# Tables call their sources and references by these names too, besides the plainest ones.
SOURCE_NAMES = (
    *("source", "sources", "src", "source_text", "source_documents", "input", "inputs", "input_text"),
    *("doc", "docs", "articles", "texts", "body", "content", "story", "report", "dialogue", "transcript"),
    *("review", "reviews", "rev"),
)
REFERENCE_NAMES = (
    *("reference", "references", "ref", "refs", "reference_summary", "reference_summaries", "ground_truth"),
    *("gold", "gold_summary", "gold_summaries", "human_summary", "human_summaries"),
    *("target", "targets", "target_text", "target_summary", "tgt", "label", "labels"),
)


def pick(record: Record, column: str) -> Any:
    """The record's value in that column, or MISSING."""
    name = field_name(column)
    if name in record:
        return record[name]
    value: Any = record
    for step in name.split("."):
        value = _inside(value, step)
    return value


def _inside(value: Any, step: str) -> Any:
    """In a list, a number picks one item, and a name picks that field of every item. * picks an object's values."""
    if isinstance(value, dict) and step == "*":
        return list(value.values())
    if isinstance(value, dict):
        return next((item for key, item in value.items() if field_name(str(key)) == step), MISSING)
    if not isinstance(value, list):
        return MISSING
    if step.isdecimal():
        return value[int(step)] if int(step) < len(value) else MISSING
    found = [_inside(item, step) for item in value]
    present = [item for item in found if item is not MISSING]
    return present if present or not value else MISSING


def has_column(records: Iterable[Record], column: str) -> bool:
    return any(pick(record, column) is not MISSING for record in records)


def names_in(records: Iterable[Record]) -> list[str]:
    return list(dict.fromkeys(name for record in records for name in record))


def check_present(place: str, records: Sequence[Record], columns: Iterable[str], named_by: str = "columns") -> None:
    """Refuse a name in the user's setting that no record has."""
    for column in columns:
        if not has_column(records, column):
            present = quoted(names_in(records), MOST_LISTED)
            raise InputError(f"{place}: has no column '{column}', which `{named_by}` names. It has {present}.")


def how_to_name(role: str, column: str = "NAME") -> str:
    return f"`columns: {{{role}: {column}}}` or --columns {role}={column}"
