"""Anyone's outputs, by id or by line, checked against their sources by content."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import Field

from topickeep.core.errors import InputError, suggest
from topickeep.core.notes import note, taking_notes
from topickeep.core.plugins import UserPath
from topickeep.core.progress import log
from topickeep.core.records import Cluster, Listing
from topickeep.io.files.columns import how_to_name
from topickeep.io.files.decoding import decoding_as, read_lines
from topickeep.io.files.rows import is_table
from topickeep.summarizers import Summarizer, Workload
from topickeep.summarizers.imported.copies import copied_from
from topickeep.summarizers.imported.lines import placed_lines, printed_values, rows_from_lines
from topickeep.summarizers.imported.rows import Row, possible_orders
from topickeep.summarizers.imported.tables import Columns, rows_from_table, table_values
from topickeep.text.language import language
from topickeep.text.outputs import clean_summary

MOST_MISSING = 0.1  # the share of clusters that may lack a summary without `partial`


class Imported(Summarizer):
    files: dict[str, UserPath] | UserPath = Field(
        description="For each dataset, a table of id and summary, or a text file with one summary a line."
    )
    ids: dict[str, UserPath] | UserPath | None = Field(
        None, description="For each dataset, a file with each line's cluster id."
    )
    columns: Columns = Field(default_factory=Columns, description="Which columns hold the `id` and the `summary`.")
    encoding: str | None = Field(None, description="Such as cp1251, for files that are not Unicode.")
    allow_copies: bool = Field(False, description="Accept outputs that equal their references or their sources.")
    partial: bool = Field(False, description="Accept outputs for fewer than 90% of the clusters.")
    check: bool | Literal["unless_by_id"] = Field(
        True, description="Check by content that the summaries belong to their clusters: true, false or unless_by_id."
    )

    light: ClassVar = True
    reads_references: ClassVar = True  # only to tell them from the summaries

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
        with decoding_as(self.encoding, language()), taking_notes() as notes:
            rows = self._read_with_ids(work)
        rows = [row for row in rows if row.summary is not None]
        log.info(f"{self.files}: {'; '.join(notes)}.")
        row_by_id = _index_by_id(rows, work.roster)
        self._check_not_copies(row_by_id, work.clusters)
        if self.check != "unless_by_id" or any(row.is_by_position for row in rows):
            self._check_content(rows, work.clusters)
        self._check_coverage(row_by_id.keys(), work.clusters)
        return [row_by_id[cluster.id].summary if cluster.id in row_by_id else None for cluster in work.clusters]

    def _read_with_ids(self, work: Workload) -> list[Row]:
        """The rows with their ids: their own, or those in their positions in the file `ids` or in the dataset."""
        rows = self.read(work)
        if isinstance(self.ids, Path):
            note("matched by id, in the file `ids`")
            ids = [line.strip() for line in read_lines(self.ids) if line.strip()]
            return self._pair(rows, [ids], f"{self.ids} has {len(ids):,} ids", work.clusters)
        if rows and rows[0].id is not None:
            return rows
        note("matched by position")
        expectation = f"the dataset has {len(work.roster):,} clusters"
        return self._pair(rows, possible_orders(work.roster), expectation, work.clusters)

    def read(self, work: Workload) -> list[Row]:
        """The file's rows, with ids only where the file gives them and they are wanted."""
        assert isinstance(self.files, Path), "for_dataset picks the file"
        columns = self.columns.model_copy(update={"id": []}) if self.ids else self.columns
        if is_table(self.files):
            return rows_from_table(self.files, table_values(self.files, columns), columns, work)
        lines = placed_lines(self.files)
        if values := printed_values(lines, work.roster):
            return rows_from_table(self.files, values, columns, work)
        if columns.summary or columns.id:
            raise InputError(f"{self.files}: is plain text, which has no columns for `columns` to name.")
        rows = rows_from_lines(lines, work.roster)
        if rows and rows[0].id is not None and not rows[0].is_by_position:
            if columns.id == []:
                return [row._replace(id=None) for row in rows]
            note("matched by id")
        return rows

    def _pair(
        self, rows: list[Row], orders: list[list[str]], expectation: str, clusters: Sequence[Cluster]
    ) -> list[Row]:
        """Give the rows their ids from the longest order that has an id for each. Blank rows at the end need none."""
        if _is_double_spaced(rows, orders):
            rows = [row for row in rows if row.summary]
        filled_count = _count_to_last_summary(rows)
        fitting_orders = [ids for ids in orders if filled_count <= len(ids) <= len(rows)]
        ids = max(fitting_orders or orders, key=len)
        paired_rows = [
            row._replace(id=cluster_id, is_by_position=True) for row, cluster_id in zip(rows, ids, strict=False)
        ]
        if fitting_orders:
            return paired_rows

        # The count is wrong, and the summaries' content may show where a line was lost or added.
        message = f"{self.files} has {filled_count:,} summaries, but {expectation}."
        try:
            self._check_content(paired_rows, clusters)
        except InputError as error:
            raise InputError(f"{message} {error}") from None
        raise InputError(f"{message} Give one line for each, or each line's id with the option `ids`.")

    def _check_not_copies(self, row_by_id: dict[str | None, Row], clusters: Sequence[Cluster]) -> None:
        pairs = [(row_by_id[cluster.id].summary or "", cluster) for cluster in clusters if cluster.id in row_by_id]
        if not self.allow_copies and (kind := copied_from(pairs)):
            raise InputError(
                f"{self.files}: the summaries {kind}, word for word. If the outputs are in another column, "
                f"name it with {how_to_name('summary')}. "
                "If this is meant, set `allow_copies: true` or --allow-copies."
            )

    def _check_content(self, rows: list[Row], clusters: Sequence[Cluster]) -> None:
        """Refuse summaries that are about other clusters than the ones that they are paired with."""
        from topickeep.text.alignment import find_mismatch

        if not self.check:
            return
        source_by_id: dict[str | None, str] = {cluster.id: " ".join(cluster.documents) for cluster in clusters}
        used_rows = [row for row in rows if row.id in source_by_id]
        summaries = [clean_summary(row.summary or "") for row in used_rows]
        sources = [source_by_id[row.id] for row in used_rows]
        mismatch = find_mismatch(summaries, sources)
        if not mismatch:
            return

        row = used_rows[mismatch.start]
        if mismatch.offset is None:
            raise InputError(
                f"{row.place}: from here on, the summaries fit their own sources no better than other clusters'. "
                "Check the file's dataset and order, or name its ids in `columns`. "
                "If all is right, set `check: false` or --no-check."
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
                f"{message} Its means would not compare with other systems'. "
                "To go on, set `partial: true` or --partial."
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
            raise InputError(
                f"{row.place}: the dataset has no cluster '{row.id}'. Its ids look like '{roster[0].id}'. "
                "Name the ids' column in `columns`, or match by position with `columns: {id: []}` or --columns id=[]."
            )
        if row.id in row_by_id:
            raise InputError(f"{row.place}: a second summary for cluster '{row.id}', after {row_by_id[row.id].place}.")
        row_by_id[row.id] = row
    return row_by_id
