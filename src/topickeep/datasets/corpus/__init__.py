"""The user's own clusters: a table of records, a folder of such tables, or folders of text files."""

from pathlib import Path

from pydantic import Field

from topickeep.core.errors import InputError
from topickeep.core.notes import note
from topickeep.datasets import PlacedClusters, Split
from topickeep.datasets.corpus.column_choice import NoDocuments
from topickeep.datasets.corpus.folders import FolderReader
from topickeep.datasets.corpus.options import Layout, Tabular
from topickeep.datasets.corpus.splits import split_folder, tables_in
from topickeep.datasets.corpus.tables import read_tables
from topickeep.datasets.corpus.text_files import LINE_SUFFIXES, from_lines, partner_of, source_in
from topickeep.io.files import TABLE_SUFFIXES, suffix
from topickeep.io.files.rows import is_table


class Corpus(Tabular):
    layout: Layout | None = Field(None, description="What a text file holds, where it is not one document.")

    def files(self, path: Path, split: Split) -> list[Path]:
        partner = partner_of(path)
        return [path, partner] if partner else [path]

    def read(self, files: list[Path], split: Split) -> PlacedClusters:
        path = files[0]
        if path.is_dir():
            return self._read_folder(split_folder(path, split), split)
        if is_table(path):
            return read_tables([path], self)
        if self.layout == "line_per_cluster" or (suffix(path) in LINE_SUFFIXES and not self.layout):
            return from_lines(*files)
        if self.layout:
            note("ids: the file's name")
            return iter([FolderReader(self.columns, self.layout).file_as_cluster(path, references=[])])
        raise NoDocuments(
            f"{path}: a corpus is a folder, or a file ending in {', '.join(sorted(TABLE_SUFFIXES))}. "
            "For a text file, set `layout` or --layout to file_per_cluster, line_per_document or line_per_cluster."
        )

    def _read_folder(self, folder: Path, split: Split) -> PlacedClusters:
        source_file = source_in(folder, split)
        if source_file:
            note(f"split: {source_file.name!r}")
            return from_lines(source_file, partner_of(source_file))
        tables = tables_in(folder, split)
        if tables:
            return read_tables(tables, self)
        if self.layout == "line_per_cluster":
            raise InputError(f"{folder}: is a folder, but the `layout` line_per_cluster is for one file.")
        return FolderReader(self.columns, self.layout).read(folder)
