"""A cluster from each record of a table."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, count, islice
from pathlib import Path

from topickeep.core.errors import InputError
from topickeep.core.notes import note, quoted
from topickeep.core.records import Cluster
from topickeep.datasets import PlacedClusters
from topickeep.datasets.corpus.column_choice import USUAL_NAMES, Role, lists_sentences, usual_columns
from topickeep.datasets.corpus.options import Tabular
from topickeep.datasets.corpus.text_files import documents_in
from topickeep.io.files import field_name, suffix
from topickeep.io.files.columns import MISSING, OTHER_ID_NAMES, Record, check_present, has_column, pick
from topickeep.io.files.rows import Records, as_record, read_id, read_records, read_values
from topickeep.io.files.text_lists import as_texts, is_prose, joined

SAMPLE = 50  # The first records of a table show what its columns hold.
OPTIONAL_FIELDS = ("title", "category", "aspects", "earlier_documents")


def read_tables(paths: list[Path], options: Tabular) -> PlacedClusters:
    """Records without ids are numbered, but after one with an id all need one."""
    id_column = next(iter(options.columns.id or []), None)
    numbers = count()
    rated_clusters: dict[str, Cluster] = {}
    for path in paths:
        table = _Table(path, options)
        if path == paths[0] and table.sample and options.columns.id is None:
            id_column = _id_column(table.sample[0], paths, options)
        for place, record in table.records:
            if options.columns.id is None and "id" in record:
                id_column = "id"
            note(f"ids: the column '{id_column}'" if id_column else "ids: row numbers from 0")
            cluster_id = read_id(place, record, id_column) if id_column else str(next(numbers))
            cluster = table.cluster(place, record, cluster_id)
            if id_column and "system" in record:  # A table of rated summaries repeats a cluster for each system.
                if rated_clusters.get(cluster_id) == cluster:
                    note("rows that repeat a cluster for another system: read once")
                    continue
                rated_clusters[cluster_id] = cluster
            yield place, cluster


def _records(path: Path, options: Tabular) -> Records:
    header_names = [field_name(name) for name in options.columns.documents or chain(*USUAL_NAMES["documents"])]
    records = read_records(path, header_names)
    if suffix(path) != ".json":
        return records
    first_records = list(islice(records, 2))
    if len(first_records) == 1 and not any(has_column([first_records[0][1]], name) for name in header_names):
        return _unwrapped(path, header_names)
    return chain(first_records, records)


def _unwrapped(path: Path, header_names: list[str]) -> Records:
    """A JSON file that is one object may hold its records by id, or in a list named `data`."""
    place, whole = next(read_values(path, header_names))
    if isinstance(whole.get("data"), list):
        for number, item in enumerate(whole["data"], 1):
            place = f"{path}, record {number}"
            yield place, as_record(place, item, header_names)
    elif whole and all(isinstance(item, dict) for item in whole.values()):
        for key, item in whole.items():
            place = f"{path}, key {key!r}"
            yield place, as_record(place, item, header_names) | {"id": key}
    else:
        yield place, as_record(place, whole, header_names)


def _id_column(first_record: Record, paths: list[Path], options: Tabular) -> str | None:
    """Without a column `id`, one of another usual name will do if it tells all the records apart."""
    if "id" in first_record:
        return "id"
    for name in filter(first_record.__contains__, OTHER_ID_NAMES):
        ids = [record.get(name) for path in paths for _, record in _records(path, options)]
        are_usable = all(isinstance(value, str | int) and value != "" for value in ids)
        if are_usable and len(set(ids)) == len(ids):
            return name
    return None


class _Table:
    def __init__(self, path: Path, options: Tabular) -> None:
        records = _records(path, options)
        first_records = list(islice(records, SAMPLE))
        self.records: Iterator[tuple[str, Record]] = chain(first_records, records)
        self.sample = [record for _, record in first_records]
        self.path = str(path)
        self.options = options
        self.lists_sentences = cache(self._lists_sentences)
        self.columns_by_names: dict[tuple[str, ...], dict[str, list[str]]] = {}
        if self.sample:
            named_columns = chain(*filter(None, dict(options.columns).values()))
            check_present(self.path, self.sample, named_columns)
            check_present(self.path, self.sample, options.slices, named_by="slices")

    def cluster(self, place: str, record: Record, cluster_id: str) -> Cluster:
        names = tuple(record)
        if names not in self.columns_by_names:
            self.columns_by_names[names] = self._choose_columns(place, record)
        columns = self.columns_by_names[names]

        def texts(field: str) -> list[str]:
            found = []
            for column in columns[field]:
                cell = as_texts(place, column, pick(record, column))
                found += [joined(cell)] if len(cell) > 1 and self.lists_sentences(field, column) else cell
            return found

        def label(field: str) -> str:
            values = [pick(record, column) for column in columns[field]]
            return "".join(str(value) for value in values if value and value is not MISSING)

        documents = []
        for text in texts("documents"):
            documents += documents_in(text) or [""]  # An empty document still counts as listed.
        return Cluster(
            id=cluster_id,
            documents=documents,
            references=texts("references"),
            title=label("title"),
            category=label("category"),
            aspects=texts("aspects"),
            earlier_documents=texts("earlier_documents"),
            slices={name: _as_group(pick(record, name)) for name in self.options.slices},
        )

    def _choose_columns(self, place: str, record: Record) -> dict[str, list[str]]:
        named = self.options.columns
        taken = {field_name(column) for columns in dict(named).values() for column in columns or []}
        free_names = [name for name in record if name not in taken]
        unsliced_names = [name for name in free_names if name not in map(field_name, self.options.slices)]
        sample = [record, *self.sample]
        if named.documents and not any(has_column([record], column) for column in named.documents):
            raise InputError(f"{place}: has no {quoted(named.documents)}, which `columns` names for the documents.")

        columns: dict[str, list[str]] = {}
        for role in USUAL_NAMES:
            given = getattr(named, role)
            columns[role] = usual_columns(place, role, unsliced_names, sample) if given is None else given
            note(f"{role}: {_described(columns[role])}")
        for field in OPTIONAL_FIELDS:
            given = getattr(named, field)
            columns[field] = [name for name in free_names if name == field] if given is None else given

        used = {field_name(column).partition(".")[0] for column in chain(*columns.values())}
        unread = [name for name in free_names if name not in used and is_prose(record[name])]
        if unread:
            note(f"not read: {_described(unread)}")
        return columns

    def _lists_sentences(self, field: str, column: str) -> bool:
        role: Role = "documents" if field == "documents" else "references"
        if field != role:
            return False
        if self.options.sentence_lists is None:
            is_one_text = lists_sentences(self.path, role, column, self.sample)
        else:
            is_one_text = role in self.options.sentence_lists
        if is_one_text:
            note(f"a list in '{column}': the sentences of one text (see `sentence_lists`)")
        return is_one_text


def _as_group(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_as_group, value))
    is_blank = value is MISSING or value is None or (isinstance(value, float) and math.isnan(value))
    return "" if is_blank else " ".join(str(value).split())


def _described(columns: Sequence[str]) -> str:
    if not columns:
        return "none"
    return f"the column{'s' if len(columns) > 1 else ''} {quoted(columns)}"
