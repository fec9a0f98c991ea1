"""Anyone's outputs, by id or by line, checked against their sources by content."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

from pydantic import Field

from topickeep.core.errors import InputError, suggest
from topickeep.core.plugins import UserPath
from topickeep.core.progress import log
from topickeep.core.records import Cluster, Listing
from topickeep.io.files import TABLE_SUFFIXES, suffix
from topickeep.io.files.decoding import read_lines
from topickeep.io.files.rows import read_id, read_records
from topickeep.summarizers import Summarizer, Workload
from topickeep.text.markup import clean

MOST_MISSING = 0.1  # the share of clusters that may lack a summary without `partial`


class Row(NamedTuple):
    """One line or record of a system's file."""

    place: str
    id: str | None  # It is None until the row is paired with a cluster, unless the file names the cluster.
    summary: str


class Imported(Summarizer):
    files: dict[str, UserPath] | UserPath = Field(
        description="For each dataset, a table of id and summary, or a text file with one summary a line."
    )
    ids: dict[str, UserPath] | UserPath | None = Field(
        None, description="For each dataset, a file with each line's cluster id."
    )
    partial: bool = Field(False, description="Accept outputs for fewer than 90% of the clusters.")
    check: bool = Field(True, description="Check by content that the summaries belong to their clusters.")

    light: ClassVar = True

    def check_datasets(self, names: Sequence[str]) -> None:
        if not self.files:
            raise InputError("files: give a file for at least one dataset.")
        _check_dataset_names("files", self.files, names)
        _check_dataset_names("ids", self.ids, names)

    def for_dataset(self, name: str) -> Self | None:
        file = _file_for_dataset(self.files, name)
        if file is None:
            return None
        ids_file = _file_for_dataset(self.ids, name)
        return self.model_copy(update={"files": file, "ids": ids_file})

    def summarize_all(self, work: Workload) -> list[str | None]:
        rows = self._read_with_ids(work)
        row_by_id = _index_by_id(rows, work.roster)
        self._check_content(rows, work.clusters)
        self._check_coverage(row_by_id.keys(), work.clusters)
        return [row_by_id[cluster.id].summary if cluster.id in row_by_id else None for cluster in work.clusters]

    def _read_with_ids(self, work: Workload) -> list[Row]:
        """The rows, with ids from the option `ids`, or else from the file itself, or else from the dataset's order."""
        assert isinstance(self.files, Path), "for_dataset picks the file"
        rows = _read_rows(self.files)
        if isinstance(self.ids, Path):
            ids = [line.strip() for line in read_lines(self.ids) if line.strip()]
            expectation = f"{self.ids} has {len(ids):,} ids"
            return self._pair(rows, [ids], expectation, work.clusters)
        if rows and rows[0].id is not None:
            return rows
        expectation = f"the dataset has {len(work.roster):,} clusters"
        return self._pair(rows, _possible_orders(work.roster), expectation, work.clusters)

    def _pair(
        self, rows: list[Row], orders: list[list[str]], expectation: str, clusters: Sequence[Cluster]
    ) -> list[Row]:
        """Give the rows their ids from the longest order that has an id for each. Blank rows at the end need none."""
        if _is_double_spaced(rows, orders):
            rows = [row for row in rows if row.summary]
        filled_count = _count_to_last_summary(rows)
        fitting_orders = [ids for ids in orders if filled_count <= len(ids) <= len(rows)]
        ids = max(fitting_orders or orders, key=len)
        paired_rows = [row._replace(id=cluster_id) for row, cluster_id in zip(rows, ids, strict=False)]
        if fitting_orders:
            return paired_rows

        # The count is wrong, and the summaries' content may show where a line was lost or added.
        message = f"{self.files} has {filled_count:,} summaries, but {expectation}."
        try:
            self._check_content(paired_rows, clusters)
        except InputError as error:
            raise InputError(f"{message} {error}") from None
        raise InputError(f"{message} Give one line for each, or each line's id with the option `ids`.")

    def _check_content(self, rows: list[Row], clusters: Sequence[Cluster]) -> None:
        """Refuse summaries that are about other clusters than the ones that they are paired with."""
        from topickeep.text.alignment import find_mismatch

        if not self.check:
            return
        source_by_id: dict[str | None, str] = {cluster.id: " ".join(cluster.documents) for cluster in clusters}
        used_rows = [row for row in rows if row.id in source_by_id]
        summaries = [clean(row.summary) for row in used_rows]
        sources = [source_by_id[row.id] for row in used_rows]
        mismatch = find_mismatch(summaries, sources)
        if not mismatch:
            return

        row = used_rows[mismatch.start]
        if mismatch.offset is None:
            raise InputError(
                f"{row.place}: from here on, the summaries fit their own sources no better than other clusters'. "
                "Check the file's dataset and order. If they are right, set `check: false`."
            )
        true_index = (mismatch.start + mismatch.offset) % len(used_rows)
        true_id = used_rows[true_index].id
        raise InputError(
            f"{row.place}: the summaries are shifted from here on. This one stands for cluster '{row.id}' but is about "
            f"cluster '{true_id}'. Mend the file, or give each line's id with the option `ids`."
        )

    def _check_coverage(self, summarized_ids: Collection[str | None], clusters: Sequence[Cluster]) -> None:
        """Warn if a few clusters have no summary, and refuse the file if many have none."""
        missing_ids = [cluster.id for cluster in clusters if cluster.id not in summarized_ids]
        if not missing_ids:
            return
        message = f"{self.files} lacks {len(missing_ids):,} of {len(clusters):,} clusters, first '{missing_ids[0]}'."
        if len(missing_ids) == len(clusters):
            raise InputError(message)
        tolerated_count = max(1, MOST_MISSING * len(clusters))
        if len(missing_ids) > tolerated_count and not self.partial:
            raise InputError(
                f"{message} Its means would not compare with other systems'. To go on, set `partial: true`."
            )
        log.warning(message)


def _check_dataset_names(option: str, files: dict[str, Path] | Path | None, names: Sequence[str]) -> None:
    if isinstance(files, Path) and len(names) > 1:
        raise InputError(f"{option}: say which dataset the file is for, as in {{{names[0]}: {files}}}.")
    if isinstance(files, dict):
        for name in files:
            if name not in names:
                raise InputError(f"{option}: unknown dataset '{name}'. {suggest(name, names)}")


def _file_for_dataset(files: dict[str, Path] | Path | None, name: str) -> Path | None:
    return files.get(name) if isinstance(files, dict) else files


def _read_rows(path: Path) -> list[Row]:
    """The rows of a table, or the lines of a text file. In a table, the first record decides whether all have ids."""
    if suffix(path) not in TABLE_SUFFIXES:
        return [Row(f"{path}, line {number}", None, line.strip()) for number, line in enumerate(read_lines(path), 1)]
    rows: list[Row] = []
    has_ids = False
    for place, record in read_records(path, ["summary"]):
        if "summary" not in record or not isinstance(record["summary"], str | None):
            raise InputError(f"{place}: needs a 'summary' that is a text. Its fields: {', '.join(map(repr, record))}.")
        if not rows:
            has_ids = "id" in record
        cluster_id = read_id(place, record) if has_ids else None
        rows.append(Row(place, cluster_id, record["summary"] or ""))
    return rows


def _possible_orders(roster: Sequence[Listing]) -> list[list[str]]:
    """The lists of cluster ids that a file's lines may stand for.

    A system may or may not have written a line for empty clusters, and likewise for those beyond `limit`.
    """
    within_limit = [listing for listing in roster if listing.in_limit]
    orders = []
    for listings in roster, within_limit:
        orders.append([listing.id for listing in listings])
        orders.append([listing.id for listing in listings if listing.documents])
    return orders


def _is_double_spaced(rows: list[Row], orders: list[list[str]]) -> bool:
    """Whether the blank rows only separate the summaries, and do not stand for clusters."""
    if any(row.summary and next_row.summary for row, next_row in pairwise(rows)):
        return False
    order_lengths = [len(ids) for ids in orders]
    summary_count = len([row for row in rows if row.summary])
    too_long_with_blanks = _count_to_last_summary(rows) > max(order_lengths)
    return too_long_with_blanks and summary_count in order_lengths


def _count_to_last_summary(rows: list[Row]) -> int:
    """The number of rows without the blank ones at the end."""
    return max((number for number, row in enumerate(rows, 1) if row.summary), default=0)


def _index_by_id(rows: list[Row], roster: Sequence[Listing]) -> dict[str | None, Row]:
    """Each cluster's row. An id that is unknown or repeated is refused."""
    known_ids = {listing.id for listing in roster}
    row_by_id: dict[str | None, Row] = {}
    for row in rows:
        if row.id not in known_ids:
            raise InputError(f"{row.place}: the dataset has no cluster '{row.id}'. Its ids look like '{roster[0].id}'.")
        if row.id in row_by_id:
            raise InputError(f"{row.place}: a second summary for cluster '{row.id}', after {row_by_id[row.id].place}.")
        row_by_id[row.id] = row
    return row_by_id
