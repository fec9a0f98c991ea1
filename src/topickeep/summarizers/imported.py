"""Anyone's outputs, by id or by line, checked against their sources by content."""

from collections.abc import Collection, Sequence
from itertools import pairwise, product
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

from pydantic import Field

from topickeep.core.errors import InputError, suggest
from topickeep.core.plugins import UserPath
from topickeep.core.progress import log
from topickeep.io.files import TABLE_SUFFIXES, suffix
from topickeep.io.files.decoding import read_lines
from topickeep.io.files.rows import read_id, read_records
from topickeep.summarizers import Summarizer, Workload
from topickeep.text.markup import clean

MOST_MISSING = 0.1


class Row(NamedTuple):
    place: str
    id: str | None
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
        for option, value in ("files", self.files), ("ids", self.ids):
            if isinstance(value, Path) and len(names) > 1:
                raise InputError(f"{option}: say which dataset the file is for, as in {{{names[0]}: {value}}}.")
            if isinstance(value, dict) and (unknown := [name for name in value if name not in names]):
                raise InputError(f"{option}: unknown dataset '{unknown[0]}'. {suggest(unknown[0], names)}")

    def for_dataset(self, name: str) -> Self | None:
        file, ids = (value.get(name) if isinstance(value, dict) else value for value in (self.files, self.ids))
        return self.model_copy(update={"files": file, "ids": ids}) if file else None

    def summarize_all(self, work: Workload) -> list[str | None]:
        assert isinstance(self.files, Path), "for_dataset picks the file"
        roster = work.roster
        rows = _read(self.files)
        if isinstance(self.ids, Path):
            ids = [line.strip() for line in read_lines(self.ids) if line.strip()]
            rows = self._pair(rows, [ids], f"{self.ids} has {len(ids):,} ids", work)
        elif not rows or rows[0].id is None:
            # A system may have written a line for empty clusters or not, and for those beyond `limit` or not.
            orders = [
                [row.id for row in roster if (row.documents or with_empty) and (row.in_limit or with_rest)]
                for with_rest, with_empty in product([True, False], repeat=2)
            ]
            rows = self._pair(rows, orders, f"the dataset has {len(roster):,} clusters", work)
        found = _by_id(rows, dict.fromkeys(row.id for row in roster))
        self._check_content(rows, work)
        self._check_coverage([cluster.id for cluster in work.clusters if cluster.id not in found], work)
        return [found[cluster.id].summary if cluster.id in found else None for cluster in work.clusters]

    def _pair(self, rows: list[Row], orders: list[list[str]], expected: str, work: Workload) -> list[Row]:
        """Give the rows the ids of the order that has as many, blank lines at the end aside."""
        filled = max((number for number, row in enumerate(rows, 1) if row.summary), default=0)
        written = [row for row in rows if row.summary]
        spaced = not any(one.summary and other.summary for one, other in pairwise(rows))
        if spaced and filled > max(map(len, orders)) and len(written) in map(len, orders):
            rows, filled = written, len(written)
        fitting = [ids for ids in orders if filled <= len(ids) <= len(rows)]
        ids = max(fitting or orders, key=len)
        paired = [row._replace(id=key) for row, key in zip(rows, ids, strict=False)]
        if not fitting:
            message = f"{self.files} has {filled:,} summaries, but {expected}."
            try:
                self._check_content(paired, work)
            except InputError as error:
                raise InputError(f"{message} {error}") from None
            raise InputError(f"{message} Give one line for each, or each line's id with the option `ids`.")
        return paired

    def _check_content(self, rows: list[Row], work: Workload) -> None:
        from topickeep.text.alignment import find_mismatch

        sources = {cluster.id: " ".join(cluster.documents) for cluster in work.clusters}
        kept = [(row, sources[row.id]) for row in rows if row.id in sources]
        mismatch = self.check and find_mismatch([clean(row.summary) for row, _ in kept], [source for _, source in kept])
        if not mismatch:
            return
        row = kept[mismatch.start][0]
        if mismatch.offset is None:
            raise InputError(
                f"{row.place}: from here on, the summaries fit their own sources no better than other clusters'. "
                "Check the file's dataset and order. If they are right, set `check: false`."
            )
        other = kept[(mismatch.start + mismatch.offset) % len(kept)][0]
        raise InputError(
            f"{row.place}: the summaries are shifted from here on. This one stands for cluster '{row.id}' but is about "
            f"cluster '{other.id}'. Mend the file, or give each line's id with the option `ids`."
        )

    def _check_coverage(self, missing: list[str], work: Workload) -> None:
        if not missing:
            return
        message = f"{self.files} lacks {len(missing):,} of {len(work.clusters):,} clusters, first '{missing[0]}'."
        if len(missing) == len(work.clusters):
            raise InputError(message)
        if len(missing) > max(1, MOST_MISSING * len(work.clusters)) and not self.partial:
            raise InputError(
                f"{message} Its means would not compare with other systems'. To go on, set `partial: true`."
            )
        log.warning(message)


def _read(path: Path) -> list[Row]:
    if suffix(path) not in TABLE_SUFFIXES:
        return [Row(f"{path}, line {number}", None, line.strip()) for number, line in enumerate(read_lines(path), 1)]
    rows: list[Row] = []
    for place, record in read_records(path, ["summary"]):
        if "summary" not in record or not isinstance(record["summary"], str | None):
            raise InputError(f"{place}: needs a 'summary' that is a text. Its fields: {', '.join(map(repr, record))}.")
        has_id = rows[0].id is not None if rows else "id" in record
        rows.append(Row(place, read_id(place, record) if has_id else None, record["summary"] or ""))
    return rows


def _by_id(rows: list[Row], roster: Collection[str]) -> dict[str | None, Row]:
    found: dict[str | None, Row] = {}
    for row in rows:
        if row.id not in roster:
            raise InputError(
                f"{row.place}: the dataset has no cluster '{row.id}'. Its ids look like '{next(iter(roster))}'."
            )
        if found.setdefault(row.id, row) is not row:
            raise InputError(f"{row.place}: a second summary for cluster '{row.id}', after {found[row.id].place}.")
    return found
