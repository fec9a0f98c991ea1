"""Tables in memory as records: DataFrames, Arrow tables, Hugging Face datasets, lists and dicts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from topickeep.core.errors import InputError
from topickeep.core.notes import quoted
from topickeep.datasets import Split
from topickeep.datasets.corpus.column_choice import NUMBER_AT_END, USUAL_NAMES
from topickeep.datasets.corpus.splits import SPLIT_IN_NAME
from topickeep.io.files import field_name
from topickeep.io.files.text_lists import is_prose

DOCUMENT_NAMES = set(chain(*USUAL_NAMES["documents"]))
REFERENCE_NAMES = set(chain(*USUAL_NAMES["references"]))
PLAIN_NAMES = {"id", "documents", "document", "article", "text", "references", "reference", "summary", "highlights"}


def is_table_object(value: Any) -> bool:
    return not isinstance(value, Mapping) and (hasattr(value, "columns") or hasattr(value, "column_names"))


def rows_of(table: Any) -> Iterable[Any]:
    if hasattr(table, "with_format"):  # Hugging Face, whose rows may be set to come as tensors or frames
        return table.with_format(None)  # type: ignore[no-any-return]
    for method in "to_pylist", "to_dicts":  # Arrow and Polars
        if hasattr(table, method):
            return getattr(table, method)()  # type: ignore[no-any-return]
    return table.to_dict("records") if hasattr(table, "columns") else table  # type: ignore[no-any-return]


def cluster_records(corpus: Any, split: Split, named_columns: Sequence[str]) -> Iterable[Mapping[str, Any]]:
    """An item is a record, a list of documents or one document."""
    if not isinstance(corpus, Mapping):
        return map(_as_record, rows_of(corpus))
    names = [field_name(str(key)) for key in corpus]
    if (
        names
        and all(map(SPLIT_IN_NAME.fullmatch, names))
        and not any(isinstance(part, str) for part in corpus.values())
    ):
        if split not in corpus:
            raise InputError(f"the corpus has no split '{split}', only {quoted(corpus)}. Give one of them.")
        return cluster_records(corpus[split], split, named_columns)
    if _has_column_names(corpus, named_columns):
        return _from_fields(corpus)
    return ({**_as_record(item), "id": key} for key, item in corpus.items())


def _as_record(item: Any) -> Mapping[str, Any]:
    return item if isinstance(item, Mapping) else {"documents": item}


def _has_column_names(corpus: Mapping[Any, Any], named_columns: Sequence[str]) -> bool:
    """Keys such as doc1 and doc2 are ids, but `source` beside `target` is a column."""
    fields = {field_name(str(key)): value for key, value in corpus.items()}
    if any(field_name(column).partition(".")[0] in fields for column in named_columns):
        return True
    if all(isinstance(value, Mapping) and not DOCUMENT_NAMES.isdisjoint(value) for value in fields.values()):
        return False
    if not PLAIN_NAMES.isdisjoint(fields):
        return True
    sources = [name for name in fields if name in DOCUMENT_NAMES]
    other_texts = [name for name in fields if name not in DOCUMENT_NAMES and is_prose(fields[name])]
    if sources and other_texts and not any(NUMBER_AT_END.sub("", name) in REFERENCE_NAMES for name in fields):
        raise InputError(
            f"the corpus is a dict whose keys, {quoted(fields)}, could be ids or columns. For ids, give a list of "
            f"records with 'id' and 'documents'. For columns, name one, as in columns={{'documents': '{sources[0]}'}}."
        )
    return bool(sources)


def _from_fields(fields: Mapping[Any, Any]) -> Iterable[Mapping[str, Any]]:
    """The fields are those of one cluster, or else the columns of a table."""
    lengths = {len(value) if _is_column(value) else None for value in fields.values()}
    if None in lengths or len(lengths) > 1:
        if any(name != "documents" and _is_column(fields[name]) for name in fields.keys() & {"id", "document"}):
            raise InputError("the corpus is a dict of columns, but they are not all lists of one length.")
        return [fields]
    documents = fields.get("documents", [])
    if "id" not in fields and len(documents) > 1 and all(isinstance(text, str) for text in _cells(documents)):
        raise InputError(
            "the corpus is a dict whose 'documents' could be one cluster's, or one for each cluster. "
            "For one cluster, put the dict in a list. For a column, name it 'document'."
        )
    return transposed(fields)


def transposed(columns: Mapping[Any, Any]) -> Iterator[dict[str, Any]]:
    for cells in zip(*map(_cells, columns.values()), strict=True):
        yield dict(zip(map(str, columns), cells, strict=True))


def _is_column(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str)


def _cells(column: Any) -> Iterable[Any]:
    """`DataFrame.to_dict()` gives each column as a dict by row."""
    return column.values() if isinstance(column, Mapping) else column
